"""SPICE as a metric. The official one has another parser, so this one has another name."""

from collections import Counter
from itertools import chain, compress
from typing import Any

import numpy as np

from evaluation.corpus import Candidates, References
from evaluation.metrics.base import MeanMetric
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
        self.tuples = references.prepared(f"spice-{MODEL}", list[list[Tuple]], lambda each: parse(each.lines))

    def graph(self, image: int) -> Graph:
        """All of an image's references make one."""
        start = self.references.starts[image]
        return Graph(chain.from_iterable(self.tuples[start : start + self.references.counts[image]]))

    def values(self, candidates: Candidates) -> np.ndarray:
        pairs = zip(parse(candidates.lines), candidates.images, strict=True)
        return np.array([_f_scores(Graph(tuples), self.graph(image)) for tuples, image in pairs])

    def explain(self, candidate: Candidates) -> dict[str, Any]:
        ours, theirs = Graph(parse(candidate.lines)[0]), self.graph(candidate.images[0])
        matched = sum(ours.found_in(theirs))
        return {
            "candidate": ours.drawn_against(theirs),
            "references": theirs.drawn_against(ours),
            "precision": matched / max(1, len(ours.facts)),
            "recall": matched / max(1, len(theirs.facts)),
        }


def _f_scores(ours: Graph, theirs: Graph) -> list[float]:
    """Of all facts, and of each category. One that the references lack has no score."""
    matched = list(compress(ours.facts, ours.found_in(theirs)))
    scores = [2 * len(matched) / max(1, len(ours.facts) + len(theirs.facts))]
    said, wanted = _census(ours.facts), _census(theirs.facts)
    hits = _census(matched)
    return scores + [2 * hits[kind] / (said[kind] + wanted[kind]) if wanted[kind] else np.nan for kind in CATEGORIES]


def _census(facts: list[Fact]) -> Counter[str]:
    return Counter(chain.from_iterable(map(categories, facts)))
