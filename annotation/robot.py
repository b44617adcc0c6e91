"""The robot that question writers try to stump. The site supplies it, under the setting STUMPER_ROBOT."""

from typing import NamedTuple, Protocol

from django.conf import settings
from django.utils.module_loading import import_string

from annotation.models import Campaign


class Reply(NamedTuple):
    robot: str  # its name
    answer: str


class Robots(Protocol):
    """Each call is for a campaign's `robot`, and is made outside any transaction."""

    def wake(self, campaign: Campaign) -> None:
        """A question is coming. Do not wait."""

    def ask(self, campaign: Campaign, image: int, question: str) -> Reply | None:
        """None, within a few seconds, if the robot is down."""


def robots() -> Robots:
    return import_string(settings.STUMPER_ROBOT)()
