"""SPICE as a metric. The official one has another parser, so this one has another name."""

from itertools import chain, compress
from typing import Any

import numpy as np

from evaluation.corpus import Candidates, References
from evaluation.metrics.base import MeanMetric, ratio
from evaluation.metrics.spice.categories import CATEGORIES, categories
from evaluation.metrics.spice.graph import Fact, Graph
from evaluation.metrics.spice.model import MISSING, MODEL, find_model
from evaluation.metrics.spice.parser import parse
from evaluation.metrics.spice.tuples import Tuple

NAME = "SPICE-spaCy"


class Spice(MeanMetric):
    keys = (NAME, *(f"{NAME}:{category}" for category in CATEGORIES))
    signature = f"spice-spacy({MODEL})"

    @classmethod
    def missing(cls) -> str:
        return "" if find_model() else MISSING

    def __init__(self, references: References) -> None:
        super().__init__(references)
        self.tuples = references.prepared(f"spice-{MODEL}", list[list[Tuple]], lambda each: parse(each.tokens.lines()))

    def graph(self, image: int) -> Graph:
        """All of an image's references make one."""
        start = self.references.starts[image]
        return Graph(chain.from_iterable(self.tuples[start : start + self.references.counts[image]]))

    def counts(self, candidates: Candidates) -> np.ndarray:
        """[3, candidates, keys]: the facts that match, those of the candidate and those of the references."""
        rows = []
        for tuples, image in zip(parse(candidates.tokens.lines()), candidates.images, strict=True):
            ours, theirs = Graph(tuples), self.graph(image)
            matched = list(compress(ours.facts, ours.found_in(theirs)))
            rows.append([_census(facts) for facts in (matched, ours.facts, theirs.facts)])
        return np.array(rows).swapaxes(0, 1)

    def values(self, candidates: Candidates) -> np.ndarray:
        return f_scores(*self.counts(candidates))

    def explain(self, candidate: Candidates) -> dict[str, Any]:
        ours, theirs = Graph(parse(candidate.tokens.lines())[0]), self.graph(candidate.images[0])
        matched = sum(ours.found_in(theirs))
        return {
            "candidate": ours.drawn_against(theirs),
            "references": theirs.drawn_against(ours),
            "precision": matched / max(1, len(ours.facts)),
            "recall": matched / max(1, len(theirs.facts)),
        }


def f_scores(matched: np.ndarray, said: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """A category that the references lack has no score."""
    scores = ratio(2 * matched, said + wanted)
    scores[:, 1:][wanted[:, 1:] == 0] = np.nan
    return scores


def _census(facts: list[Fact]) -> list[int]:
    kinds = [kind for fact in facts for kind in categories(fact)]
    return [len(facts), *map(kinds.count, CATEGORIES)]
