"""How training and prediction say where they are."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Progress:
    fraction: float  # of the whole job
    message: str
    step: int | None = None
    train_loss: float | None = None  # the mean since the last report
    val_loss: float | None = None
    val_score: float | None = None  # the task's first column, as Task.score gives it
    samples: list[tuple[int, int, str, str]] = field(default_factory=list)  # item id, image id, prompt, output


Report = Callable[[Progress], None]
Tick = Callable[[float, str], None]  # the fraction of one stage that is done, and a message


class Every:
    """Is due once in so many seconds."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.next = time.monotonic() + seconds

    def due(self) -> bool:
        if time.monotonic() < self.next:
            return False
        self.next = time.monotonic() + self.seconds
        return True


def stage(report: Report, start: float, end: float) -> Tick:
    """Passes on, once a second, the progress of a stage that takes the job from `start` to `end`."""
    second = Every(1)

    def tick(fraction: float, message: str) -> None:
        if second.due():
            report(Progress(start + fraction * (end - start), message))

    return tick
