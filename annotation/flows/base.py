"""What a campaign needs to know about the work that it hands out."""

import re
from abc import ABC, abstractmethod
from typing import Any

from django import forms
from django.db.models import BigIntegerField, F, Model, QuerySet, Value
from django.http import QueryDict

from annotation.models import Campaign, Dataset, Image, Response, Worker


class ResponseForm(forms.Form):
    """Checks one worker's response to one item. A preview has no worker."""

    def __init__(self, data: QueryDict | None, *, campaign: Campaign, item: Any, worker: Worker | None) -> None:
        super().__init__(data)
        self.campaign, self.item, self.worker = campaign, item, worker


class OptionsForm(forms.Form):
    """A flow's own part of the launch form. Its cleaned data becomes the campaign's `options`."""

    def __init__(self, data: QueryDict | None, *, dataset: Dataset, initial: dict[str, Any] | None = None) -> None:
        super().__init__(data, initial=initial)
        self.dataset = dataset


class Line(forms.CharField):
    """Text on one line, with single spaces."""

    def __init__(self, *, missing: str, max_length: int) -> None:
        too_long = "That is %(show_value)d characters long. Keep it to %(limit_value)d."
        super().__init__(max_length=max_length, error_messages={"required": missing, "max_length": too_long})

    def to_python(self, value: Any) -> str:
        return " ".join(str(super().to_python(value)).split())


def words(text: str) -> list[str]:
    return re.findall(r"\w+(?:['\u2019-]\w+)*", text.casefold())


class Flow(ABC):
    """By default a flow works on images. One that works on something else overrides `model`, `items` and `example`."""

    name: str  # it also names the template, annotation/flows/<name>.html
    title: str
    summary: str  # for the researcher who is choosing a flow
    noun: str  # what one response is called
    item_noun: str = "image"
    instructions: str  # a paragraph, then a rule on each line that starts with "- "
    per_item: int
    form: type[ResponseForm]
    options_form: type[OptionsForm] = OptionsForm
    model: Any = Image
    one_at_a_time = False  # an item's next slot opens when the one before it is filled
    shuffled = False
    feeds = ""  # the flow whose items this one makes

    def items(self, campaign: Campaign, images: QuerySet[Image]) -> QuerySet[Any, tuple[int, int, int | None]]:
        """Each item's primary key, its image's, and that of the worker who wrote it."""
        return images.values_list("pk", F("pk") + 0, Value(None, BigIntegerField()))

    def example(self, image: Image) -> Model:
        """An unsaved item, for previewing a campaign that has none yet."""
        return image

    def load(self, item: int) -> Any:
        return self.model.objects.get(pk=item)

    @abstractmethod
    def save(self, response: Response) -> Model | None:
        """Turn an accepted response into annotations. Return the new item, if this flow feeds another."""

    def describe(self, data: dict[str, Any]) -> str:
        """A response in one line, for the researcher."""
        return data["text"]


def origin(response: Response) -> dict[str, Any]:
    """The fields that say where an annotation came from."""
    return {"source_id": response.campaign.source_id, "response": response}
