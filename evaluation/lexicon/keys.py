"""Words and phrases as 64-bit hashes, which can be looked up by the thousand in a memory-mapped array."""

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np

ODD = np.uint64(0x9E3779B97F4A7C15)


def word_keys(words: Iterable[str]) -> np.ndarray:
    return np.frombuffer(b"".join([blake2b(word.encode(), digest_size=8).digest() for word in words]), "<u8")


def extended(phrases: np.ndarray, words: np.ndarray) -> np.ndarray:
    """The keys of phrases with one more word. The empty phrase is 0."""
    return phrases * ODD + words
