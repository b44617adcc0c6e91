"""Explaining needs METEOR's tables and the parser, which only the interactive worker keeps loaded."""

from collections.abc import Callable
from typing import Any

from django.conf import settings

import evaluation
from annotation.models import Release
from evaluation.tasks import TASKS
from webapp.jobs.attempt import Attempt
from webapp.leaderboards.boards import Board

Explainer = Callable[[str, list[str], Board | None], dict[str, Any]]


def _caption(output: str, references: list[str], board: Board | None) -> dict[str, Any]:
    return evaluation.explain_caption(output, references, board.references if board else None, settings.STUMPER_CACHE)


def _answer(output: str, references: list[str], board: Board | None) -> dict[str, Any]:
    return evaluation.explain_answer(output, references)


EXPLAINERS: dict[str, Explainer] = {"captioning": _caption, "vqa": _answer}  # each has a template of the same name


def explain(
    attempt: Attempt, task: str, output: str, references: list[str], release: int | None, split: str, **shown: object
) -> dict[str, Any]:
    board = Board(Release.objects.get(pk=release), TASKS[task], split) if release else None
    return EXPLAINERS[task](output, references, board)
