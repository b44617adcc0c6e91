"""What the trainer knows about a model."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from torch import Tensor, nn

Vocabularies = dict[str, list[str]]  # named lists of text, such as words or answers, saved with the run


class Example(NamedTuple):
    """An item of any task, and what people said for it."""

    image_id: int
    prompt: str
    references: list[str]


class Model(nn.Module, ABC):
    """Is made as `Model(settings, vocabularies, feature_shape)`, the last being the shape of one image's features."""

    @staticmethod
    @abstractmethod
    def vocabularies(settings: Any, examples: Sequence[Example]) -> Vocabularies:
        """What it takes from the training split before it is made."""

    @abstractmethod
    def loss(self, features: Tensor, examples: Sequence[Example]) -> Tensor:
        """The mean loss of a batch. `features` has one row for each example."""

    @abstractmethod
    def predict(self, features: Tensor, prompts: Sequence[str]) -> list[str]:
        """An output for each row of `features`."""
