"""Lists of unequal length, kept flat so that NumPy can work on all of them at once."""

import math

import numpy as np

GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # multiplying by it scatters a number over all 64 bits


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


class Lookup:
    """Finds keys in a sorted array, which may hold each many times.

    Most keys are not there, and a binary search is a slow way to learn that. A table of hashes rules them out first.
    """

    def __init__(self, ordered: np.ndarray) -> None:
        self.ordered, self.bits = ordered, len(ordered).bit_length() + 3
        self.present = np.zeros(1 << self.bits, bool)
        self.present[self._hashes(ordered)] = True

    def join(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """All (i, j) with `keys[i] == ordered[j]`. Those of one i are in order."""
        likely = np.flatnonzero(self.present[self._hashes(keys)])
        likely = likely[np.argsort(keys[likely])]  # searching in order is kinder to the processor's cache
        starts, stops = (np.searchsorted(self.ordered, keys[likely], side) for side in ("left", "right"))
        owner, places = spans(starts, stops - starts)
        return likely[owner], places

    def _hashes(self, keys: np.ndarray) -> np.ndarray:
        return (keys.view(np.uint64) * GOLDEN >> np.uint64(64 - self.bits)).view(np.int64)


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
