"""What runs and leaderboards know about a task."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from evaluation.records import SplitRecords

if TYPE_CHECKING:
    from evaluation.bootstrap import Tally
    from evaluation.report import Report


class Item(NamedTuple):
    """One thing to predict, as it is shown: a photo and, for some tasks, a line of text."""

    id: int
    image_id: int
    prompt: str = ""


class Column(NamedTuple):
    """A score in a table."""

    key: str
    label: str
    scale: float = 1


class Scorer(Protocol):
    @property
    def signature(self) -> str: ...

    def tally_all(self, results: Mapping[Any, str]) -> "Tally":
        """A row for each item, in the references' order."""


class Task(ABC):
    name: str
    title: str
    inputs_file: str
    references_file: str
    id_field: str  # a results file is a list of {id_field: ..., output_field: ...}
    output_field: str
    columns: tuple[Column, ...]  # the first one ranks a leaderboard
    outputs_are_captions: bool = False  # and so people can rate them

    @abstractmethod
    def write(self, split: SplitRecords, folder: Path) -> int:
        """Write the split's inputs and references, unless it has no items. Return their number."""

    @abstractmethod
    def items(self, inputs: Path) -> list[Item]:
        """The items of an inputs file that `write` made."""

    @abstractmethod
    def references(self, references: Path) -> dict[int, list[str]]:
        """What people said for each item, from a references file that `write` made."""

    @abstractmethod
    def read_results(self, results: Path) -> dict[str, str]:
        """Each item's output in a user's results file, by its id as text. Raises InputError."""

    @abstractmethod
    def score(self, references: Path, results: Path, cache: Path | None = None) -> "Report":
        """Score a user's results file on every column. `cache` is a folder for prepared references."""

    @abstractmethod
    def judge(self, references: Mapping[int, list[str]]) -> Callable[[Mapping[int, str]], "Report"]:
        """A scorer of the first column alone, which is quick enough to use after every epoch."""

    @abstractmethod
    def scorer(self, references: Mapping[int, list[str]], slow: bool, cache: Path | None = None) -> Scorer | None:
        """Of the columns that take moments, or of those that are `slow`. None if there are no such."""

    @abstractmethod
    def ceiling(self, references: Mapping[int, list[str]]) -> "Report":
        """What people themselves score. Raises InputError if the references are too few to say."""

    def groups(self, references: Path) -> dict[str, dict[str, list[int]]]:
        """The ways to break a score down. In each, a label's items."""
        return {}

    def write_results(self, path: Path, outputs: Mapping[int, str]) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps([{self.id_field: key, self.output_field: text} for key, text in outputs.items()]))
