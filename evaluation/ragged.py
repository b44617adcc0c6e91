"""Lists of unequal length, kept flat so that NumPy can work on all of them at once."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np


def spans(starts: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Unroll `for i: for j in range(starts[i], starts[i] + lengths[i])` into the arrays of i and of j."""
    owner = np.repeat(np.arange(len(lengths)), lengths)
    return owner, np.arange(len(owner)) + (starts - starts_of(lengths))[owner]


def starts_of(lengths: np.ndarray) -> np.ndarray:
    return np.cumsum(lengths) - lengths


def run_starts(ordered: np.ndarray) -> np.ndarray:
    """Where each run of equal values begins."""
    first = np.ones(len(ordered), bool)
    first[1:] = ordered[1:] != ordered[:-1]
    return np.flatnonzero(first)


def pack(high: np.ndarray, low: np.ndarray) -> np.ndarray:
    """Two 32-bit numbers as one key that sorts like the pair. It is negative if either is."""
    return high.astype(np.int64) << 32 | low


def unpack(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return keys >> 32, keys & 0xFFFFFFFF


def find(ordered: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Each key's place in a sorted array, or -1."""
    if not len(ordered):
        return np.full(len(keys), -1)
    places = np.searchsorted(ordered, keys)
    return np.where(ordered.take(places, mode="clip") == keys, places, -1)


def join(ordered: np.ndarray, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """All (i, j) with `keys[i] == ordered[j]`, in order."""
    starts = np.searchsorted(ordered, keys)
    hits = np.flatnonzero(ordered.take(starts, mode="clip") == keys) if len(ordered) else starts[:0]
    owner, places = spans(starts[hits], np.searchsorted(ordered, keys[hits], "right") - starts[hits])
    return hits[owner], places


def order_by(*keys: np.ndarray) -> np.ndarray:
    """A stable sort by the first key, then the second, and so on. The keys must not be negative."""
    sizes = [int(key.max(initial=0)) + 1 for key in keys]
    if math.prod(sizes) >= 1 << 63:
        return np.lexsort(keys[::-1])
    combined = np.zeros(len(keys[0]), np.int64)
    for key, size in zip(keys, sizes, strict=True):
        combined *= size
        combined += key
    return np.argsort(combined, kind="stable")


def ones_for(bits: int, size: int) -> np.ndarray:
    """Ones that can be shifted into masks of so many bits: machine words if they fit, else Python's integers."""
    return np.ones(size, np.int64 if bits < 63 else object)


@dataclass
class Sentences:
    """Sentences as word numbers, end to end."""

    vocabulary: dict[str, int]
    words: np.ndarray
    lengths: np.ndarray

    @classmethod
    def of(cls, sentences: Iterable[Sequence[str]]) -> "Sentences":
        numbers: dict[str, int] = defaultdict(count().__next__)
        lengths: list[int] = []

        def measured(sentence: Sequence[str]) -> Sequence[str]:
            lengths.append(len(sentence))
            return sentence

        words = np.fromiter(map(numbers.__getitem__, chain.from_iterable(map(measured, sentences))), np.int32)
        return cls(dict(numbers), words, np.array(lengths, np.int64))

    def positions(self) -> tuple[np.ndarray, np.ndarray]:
        """For each word, its sentence and its place there."""
        return spans(np.zeros_like(self.lengths), self.lengths)

    def numbers_of(self, words: Iterable[str]) -> np.ndarray:
        """These words' numbers here, or -1."""
        return np.array([self.vocabulary.get(word, -1) for word in words], np.int64)
