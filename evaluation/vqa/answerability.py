"""VizWiz's second task (Gurari et al. 2018): telling which questions the photo cannot answer."""

import numpy as np

from evaluation.bootstrap import interval, resamples
from evaluation.metrics.base import ratio
from evaluation.ragged import run_starts

THRESHOLD = 0.5


def answerability(
    answerable: np.ndarray, confidence: np.ndarray
) -> tuple[dict[str, float], dict[str, tuple[float, float]]]:
    """Scores and intervals, from a system's confidence in "answerable". The positive class is "unanswerable"."""
    order = np.argsort(confidence, kind="stable")
    positive, confidence = ~answerable[order], confidence[order]
    ties = run_starts(confidence)

    def scores(weights: np.ndarray) -> np.ndarray:  # [samples, questions] -> [2, samples]
        hits = np.add.reduceat(weights * positive, ties, axis=1)
        precision = ratio(hits.cumsum(axis=1), np.add.reduceat(weights, ties, axis=1).cumsum(axis=1))
        average_precision = ratio((hits * precision).sum(axis=1), weights @ positive)
        flagged = confidence < THRESHOLD
        f1 = ratio(2 * weights @ (flagged & positive), weights @ flagged + weights @ positive)
        return 100 * np.array([average_precision, f1])

    keys = ("unanswerable_ap", "unanswerable_f1")
    samples = np.hstack([scores(weights) for weights in resamples(len(order))])
    values = scores(np.ones((1, len(order))))[:, 0].tolist()
    return dict(zip(keys, values, strict=True)), dict(zip(keys, map(interval, samples), strict=True))
