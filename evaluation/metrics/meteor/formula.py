"""From an alignment's statistics to its score."""

import numpy as np

from evaluation.metrics.base import ratio

ALPHA, BETA, GAMMA = 0.85, 0.2, 0.6
STAGE_NAMES = ("exact", "stem", "synonym", "paraphrase", "paraphrase")
STAGE_WEIGHTS, FULL = np.array([5, 3, 4, 3, 3]), 5  # in fifths, so that sums are exact

# The columns of the statistics. The first four are weighted, and MATCHED counts the words of both sides.
OUR_MATCHES, THEIR_MATCHES, OUR_WORDS, THEIR_WORDS, MATCHED, CHUNKS = range(6)


def parts(totals: np.ndarray) -> dict[str, np.ndarray]:
    precision = ratio(totals[..., OUR_MATCHES], FULL * totals[..., OUR_WORDS])
    recall = ratio(totals[..., THEIR_MATCHES], FULL * totals[..., THEIR_WORDS])
    f_mean = ratio(precision * recall, ALPHA * precision + (1 - ALPHA) * recall)
    penalty = GAMMA * ratio(2 * totals[..., CHUNKS], totals[..., MATCHED]) ** BETA
    return {"precision": precision, "recall": recall, "penalty": penalty, "score": f_mean * (1 - penalty)}


def score(totals: np.ndarray) -> np.ndarray:
    return parts(totals)["score"]
