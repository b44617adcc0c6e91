"""Annotations as plain values: what a release is written from."""

from collections.abc import Iterable, Iterator
from typing import Any, Protocol

from msgspec import Struct

SPLITS = ("train", "val", "test")
UNLISTED = "other"  # the split of images that a dataset's own split lists leave out


class ImageRecord(Struct):
    id: int
    file_name: str
    width: int
    height: int
    sha256: str
    split: str
    extra: dict[str, Any] = {}  # imported fields that Stumper only carries, such as COCO's `license`


class CaptionRecord(Struct):
    id: int
    image_id: int
    caption: str


class AnswerRecord(Struct):
    answer: str
    answer_confidence: str
    answer_id: int


class QuestionRecord(Struct):
    """A question with its answers. The three labels are empty unless an imported file gave them."""

    id: int
    image_id: int
    question: str
    answers: list[AnswerRecord]
    question_type: str = ""
    answer_type: str = ""
    multiple_choice_answer: str = ""
    multiple_choices: list[str] = []


class SplitRecords(Protocol):
    """One split of a dataset. The methods stream their rows, in order of id, and may be called again."""

    name: str
    info: dict[str, Any]
    licenses: list[dict[str, Any]]

    def images(self) -> Iterable[ImageRecord]: ...
    def captions(self) -> Iterator[CaptionRecord]: ...
    def questions(self) -> Iterator[QuestionRecord]: ...
