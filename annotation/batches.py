from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

BATCH_SIZE = 1000  # rows in one write: few enough that annotators never notice the lock on SQLite


def batches(rows: Iterable[T], size: int = BATCH_SIZE) -> Iterator[list[T]]:
    remaining = iter(rows)
    while batch := list(islice(remaining, size)):
        yield batch
