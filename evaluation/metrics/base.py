"""What a caption metric is: prepared references, then statistics for each item, then a formula over their sum."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from evaluation.bootstrap import Scores
from evaluation.corpus import Candidates, References


class Metric(ABC):
    signature: str  # the variant that this is

    def __init__(self, references: References) -> None:
        """Prepare the references. `References.prepared` keeps what is slow to make."""
        self.references = references

    @classmethod
    def missing(cls) -> str:
        """What keeps the metric from running here, with the fix. Empty if nothing does."""
        return ""

    @abstractmethod
    def statistics(self, candidates: Candidates) -> np.ndarray:
        """[candidates, columns] of numbers that may be added up."""

    @abstractmethod
    def scores(self, totals: np.ndarray) -> Scores:
        """Scores from [..., columns]: one item's statistics, the corpus's or a bootstrap sample's."""

    def notes(self) -> list[str]:
        """What a reader of the scores should be warned of."""
        return []

    def explain(self, candidate: Candidates) -> dict[str, Any]:
        """Plain data that shows how a single candidate came by its score."""
        return {}


class MeanMetric(Metric):
    """A metric whose corpus score is the mean of the items' scores."""

    keys: tuple[str, ...]

    @abstractmethod
    def values(self, candidates: Candidates) -> np.ndarray:
        """[candidates] or [candidates, keys]. NaN leaves an item out of the mean."""

    def statistics(self, candidates: Candidates) -> np.ndarray:
        values = self.values(candidates)
        return np.column_stack([np.nan_to_num(values), ~np.isnan(values)])

    def scores(self, totals: np.ndarray) -> Scores:
        sums, counts = np.split(totals, 2, axis=-1)
        means = ratio(sums, counts, otherwise=np.nan)
        return {key: means[..., column] for column, key in enumerate(self.keys)}


def ratio(above: np.ndarray, below: np.ndarray, otherwise: float = 0) -> np.ndarray:
    return np.divide(above, below, out=np.full(np.shape(above), otherwise, float), where=below != 0)
