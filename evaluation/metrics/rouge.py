"""ROUGE-L (Lin 2004): an F-score of the longest common subsequence."""

from typing import Any

import numpy as np

from evaluation.corpus import Candidates
from evaluation.metrics.base import MeanMetric, ratio
from evaluation.ragged import find, ones_for, pack

BETA = 1.2


class Rouge(MeanMetric):
    keys = ("ROUGE_L",)
    signature = f"rouge-l(beta={BETA})"

    def values(self, candidates: Candidates) -> np.ndarray:
        precision, recall = self._precision_and_recall(candidates)
        return ratio((1 + BETA**2) * precision * recall, recall + BETA**2 * precision)

    def explain(self, candidate: Candidates) -> dict[str, Any]:
        precision, recall = self._precision_and_recall(candidate)
        common = self._common_lengths(candidate)
        return {"common_lengths": common.tolist(), "precision": precision.item(), "recall": recall.item()}

    def _precision_and_recall(self, candidates: Candidates) -> tuple[np.ndarray, np.ndarray]:
        """The two may come from different references."""
        common = self._common_lengths(candidates)
        recall = common / self.references.tokens.lengths[candidates.pair_reference]
        return candidates.best(common) / candidates.tokens.lengths, candidates.best(recall)

    def _common_lengths(self, candidates: Candidates) -> np.ndarray:
        """The bit-parallel algorithm (Hyyrö 2004) on all pairs at once. A bit is a word of the candidate."""
        ours, theirs = candidates.tokens, self.references.tokens
        sentence, position = ours.positions()
        words = theirs.numbers_of(ours.vocabulary)[ours.words]
        keys, key = np.unique(pack(sentence, words.clip(0)), return_inverse=True)
        bits = (ones_for(ours.lengths.max(), len(words)) << position) * (words >= 0)
        places = np.zeros(len(keys) + 1, bits.dtype)  # where a candidate has a word; the last is for "nowhere"
        np.add.at(places, key, bits)

        owner, reference = candidates.pair_candidate, candidates.pair_reference
        starts, lengths = theirs.starts[reference], theirs.lengths[reference]
        full = (np.ones(len(owner), bits.dtype) << ours.lengths[owner]) - 1
        rows, going = full.copy(), np.arange(len(owner))
        for step in range(lengths.max()):
            going = going[lengths[going] > step]
            row = rows[going]
            matches = row & places[find(keys, pack(owner[going], theirs.words[starts[going] + step]))]
            rows[going] = ((row + matches) | (row - matches)) & full[going]
        return np.bitwise_count(full ^ rows).astype(np.int64)
