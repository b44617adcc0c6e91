"""One trainer for every model and task."""

from modeling.training.job import train

__all__ = ["train"]
