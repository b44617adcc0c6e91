"""Words and phrases as 64-bit hashes, which can be looked up by the thousand in a memory-mapped array."""

from collections.abc import Iterable

import numpy as np

from evaluation.ragged import GOLDEN, starts_of

WORD_BASE = 0xBF58476D1CE4E5B9


def word_keys(words: Iterable[str]) -> np.ndarray:
    keys = _polynomials(words, WORD_BASE) * GOLDEN
    return keys ^ keys >> np.uint64(31)


def extended(phrases: np.ndarray, words: np.ndarray) -> np.ndarray:
    """The keys of phrases with one more word. The empty phrase is 0."""
    return phrases * GOLDEN + words


def java_hashes(words: Iterable[str]) -> np.ndarray:
    """The official METEOR compares these and not the words, so it takes "an" and "c0" for the same."""
    return _polynomials(words, 31).astype(np.uint32).astype(np.int64)


def _polynomials(words: Iterable[str], base: int) -> np.ndarray:
    """Each word read as a number in this base, modulo 2 ** 64. No word may hold a line break."""
    units = np.frombuffer("\n".join([*words, ""]).encode("utf-16-le", "surrogatepass"), "<u2")
    ends = np.flatnonzero(units == ord("\n"))
    lengths = np.diff(ends, prepend=-1)
    powers = np.uint64(base) ** np.arange(lengths.max(initial=1), dtype=np.uint64)
    powers[-1] = 0  # for the line breaks, which index it with -1
    return np.add.reduceat(units * powers[np.repeat(ends - 1, lengths) - np.arange(len(units))], starts_of(lengths))
