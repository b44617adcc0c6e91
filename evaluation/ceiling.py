"""What people themselves score: each reference is held out in turn, and scored against the others."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import mode

from evaluation.bootstrap import Tally
from evaluation.captions import Captions, CaptionScorer
from evaluation.errors import InputError
from evaluation.ids import checked_references
from evaluation.metrics import STANDARD
from evaluation.report import Report


def caption_ceiling(references: Captions, metrics: Sequence[str] | None = STANDARD) -> Report:
    """There are as many rounds as most images have references, and their statistics are pooled."""
    everything = checked_references(references)
    usable = {key: list(texts) for key, texts in everything.items() if len(texts) > 1}
    if not usable:
        raise InputError("The human ceiling needs images with two or more references.")

    statistics = []
    for turn in range(mode(map(len, usable.values()))):
        others = {key: texts.copy() for key, texts in usable.items()}
        held_out = [texts.pop(turn % len(texts)) for texts in others.values()]
        scorer = CaptionScorer(others, metrics)
        tally = scorer.tally(list(others), held_out)
        statistics.append(tally.statistics)

    report = scorer.report(Tally(sum(statistics[1:], statistics[0]), tally.formula))
    notes = ["People are scored against one reference fewer than a system is, which lowers BLEU, METEOR and ROUGE-L."]
    if single := len(everything) - len(usable):
        notes.append(f"Images with a single reference are left out: {single:,}.")
    return replace(report, signature=f"{report.signature}|results:human", notes=notes + report.notes)
