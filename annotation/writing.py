"""Transactions that take their turn."""

import fcntl
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from django.db import connection, transaction


@contextmanager
def in_turn() -> Iterator[None]:
    """SQLite's writers sleep and try again, so one can be passed over for seconds. A file lock queues them."""
    with ExitStack() as stack:
        if connection.vendor == "sqlite":
            fcntl.flock(stack.enter_context(Path(f"{connection.settings_dict['NAME']}-turn").open("a")), fcntl.LOCK_EX)
        with transaction.atomic():
            yield
