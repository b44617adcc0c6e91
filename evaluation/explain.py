"""How one caption or answer came by its score, as plain data that JSON can hold."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from evaluation.captions import Captions, CaptionScorer
from evaluation.corpus import References
from evaluation.files.captions import read_references
from evaluation.tokenizer import tokenize
from evaluation.vqa.rules import DEFAULT_RULE, RULES
from evaluation.vqa.scorer import VqaScorer

ITEM = "this item"


def explain_caption(
    candidate: str,
    references: Sequence[str],
    corpus: Path | Captions | None = None,
    cache: Path | None = None,
    metrics: Sequence[str] | None = None,
) -> dict[str, Any]:
    """Score one caption, and show the working. Raises InputError.

    `corpus` is the split's references, or their file. CIDEr takes its weights from it, and without it scores 0 with a
    note. `cache` keeps what is prepared from the corpus.

        scores      {key: value}, as in a report's items
        notes       [text]
        signature   text
        candidate   [token]
        references  [[token]]
        bleu        {orders: [{n, matched, total, ngrams: [{text, count, matched}]}], length, reference_length,
                     brevity_penalty}
        meteor      {reference: index of the best, candidate_words, reference_words, chunks, precision, recall,
                     penalty, score, matches: [{candidate: [start, stop], reference: [start, stop], stage}]},
                    where a stage is exact, stem, synonym or paraphrase
        rouge       {common_lengths: [one for each reference], precision, recall}
        cider       {ngrams: [{n, text, idf, references: how many have it}], images: in the corpus,
                     similarities: [for each reference, [one for each n]]}
        spice       {candidate: graph, references: graph, precision, recall}; absent if its parser is missing

    A graph is {objects: [{label, matched, attributes: [{label, matched}]}], relations: [{subject, label, object,
    matched}]}, where `subject` and `object` are indexes into `objects`.
    """
    corpus = read_references(corpus) if isinstance(corpus, Path) else corpus
    own = References({ITEM: references}, idf=References(corpus, cache) if corpus else None)
    scorer = CaptionScorer(own, metrics)
    scores = scorer.tally([ITEM], [candidate], "The caption").scores()
    [batch] = own.candidates(np.zeros(1, int), [candidate])
    return {
        "scores": scores,
        "notes": scorer.notes,
        "signature": scorer.signature,
        "candidate": tokenize(candidate),
        "references": [tokenize(text) for text in references],
        **{name: metric.explain(batch) for name, metric in scorer.metrics.items()},
    }


def explain_answer(answer: str, answers: Sequence[str], rule: str = DEFAULT_RULE) -> dict[str, Any]:
    """Score one answer against people's, and show the working. Raises InputError.

    scores    {accuracy: 0 to 100}
    notes     [text]
    compared  the answer as the rule compares it
    answers   [{text, compared, matched}], one for each person
    matches   how many people gave it
    rules     {name: accuracy}: what every rule makes of it
    """
    results = {ITEM: answer}
    scorer = VqaScorer({ITEM: answers}, rule)
    report, hits = scorer.score(results, "The answer"), scorer.hits(results).tolist()
    applied = (scorer.unanimous[0] and scorer.rule.unanimous) or scorer.rule
    return {
        "scores": report.scores,
        "notes": report.notes,
        "compared": applied.prediction(answer),
        "answers": [
            {"text": text, "compared": applied.reference(text), "matched": hit}
            for text, hit in zip(answers, hits, strict=True)
        ],
        "matches": sum(hits),
        "rules": {name: VqaScorer({ITEM: answers}, name).score(results).scores["accuracy"] for name in RULES},
    }
