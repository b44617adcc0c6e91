"""How long work says where it is. The caller decides what to do with that, and may raise to stop the work."""

from collections.abc import Callable

Progress = Callable[[float, str], None]  # the fraction done, and what is happening


def quiet(fraction: float, message: str) -> None:
    pass


def portion(progress: Progress, start: float, end: float) -> Progress:
    """Progress for a step that takes up this part of the whole."""
    return lambda fraction, message: progress(start + fraction * (end - start), message)
