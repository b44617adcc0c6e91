"""BLEU 1-4 (Papineni et al. 2002), as the COCO tools compute it."""

from typing import Any

import numpy as np

from evaluation.bootstrap import Scores
from evaluation.corpus import Candidates, References
from evaluation.metrics.base import Metric
from evaluation.metrics.ngrams import ORDERS, Matcher, Overlap
from evaluation.ragged import pack, unpack

TINY, SMALL = 1e-15, 1e-9  # the official guards against zero, which decide the order of captions with no long match


class Bleu(Metric):
    signature = "bleu(n=4,length=closest)"

    def __init__(self, references: References) -> None:
        super().__init__(references)
        self.matcher = Matcher(references)

    def statistics(self, candidates: Candidates) -> np.ndarray:
        """Matches of each order, n-grams of each order, and the length of the closest reference."""
        ngrams, overlaps = self.matcher.match(candidates)
        length = ngrams.sentences.lengths
        matches = [np.bincount(each.counts.sentence, _clipped(each), len(candidates)) for each in overlaps]
        totals = [np.maximum(0, length - n) for n in range(ORDERS)]

        theirs = self.matcher.ngrams.sentences.lengths[candidates.pair_reference]
        by_distance_then_length = pack(np.abs(theirs - length[candidates.pair_candidate]), theirs)
        _, closest = unpack(-candidates.best(-by_distance_then_length))
        return np.column_stack([*matches, *totals, closest]).astype(float)

    def scores(self, totals: np.ndarray) -> Scores:
        precisions = (totals[..., :ORDERS] + TINY) / (totals[..., ORDERS:-1] + SMALL)
        means = np.cumprod(precisions, axis=-1) ** (1 / np.arange(1, ORDERS + 1))
        return {f"Bleu_{n + 1}": means[..., n] * _brevity_penalty(totals) for n in range(ORDERS)}

    def explain(self, candidate: Candidates) -> dict[str, Any]:
        ngrams, overlaps = self.matcher.match(candidate)
        [totals] = self.statistics(candidate)
        orders = []
        for n, (texts, overlap) in enumerate(zip(ngrams.spelled(), overlaps, strict=True)):
            rows = zip(texts, overlap.counts.count.tolist(), _clipped(overlap).tolist(), strict=True)
            grams = [{"text": text, "count": count, "matched": matched} for text, count, matched in rows]
            orders.append({"n": n + 1, "matched": int(totals[n]), "total": int(totals[ORDERS + n]), "ngrams": grams})
        lengths = {"length": int(totals[ORDERS]), "reference_length": int(totals[-1])}
        return {"orders": orders, **lengths, "brevity_penalty": float(_brevity_penalty(totals))}


def _clipped(overlap: Overlap) -> np.ndarray:
    """An n-gram counts at most as often as any one reference has it."""
    most = np.zeros_like(overlap.counts.count)
    np.maximum.at(most, overlap.row, overlap.reference_count)
    return np.minimum(overlap.counts.count, most)


def _brevity_penalty(totals: np.ndarray) -> np.ndarray:
    ratio = (totals[..., ORDERS] + TINY) / (totals[..., -1] + SMALL)
    return np.exp(1 - 1 / np.minimum(ratio, 1))
