"""A progress bar, shown only on a terminal."""

from collections.abc import Iterator
from contextlib import contextmanager

import rich.console
import rich.markup
import rich.progress

from annotation.progress import Progress

console = rich.console.Console(stderr=True, highlight=False)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    with rich.progress.Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        job = bar.add_task("Starting", total=1)
        yield lambda fraction, message: bar.update(job, completed=fraction, description=rich.markup.escape(message))
