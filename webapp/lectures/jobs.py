"""The model's output, and its score against the class."""

from typing import Any

from annotation import files
from annotation.campaigns.slots import shuffle
from evaluation.errors import InputError
from webapp.explanations.jobs import EXPLAINERS
from webapp.jobs.attempt import Attempt
from webapp.jobs.queue import enqueue
from webapp.leaderboards.boards import boards_of
from webapp.lectures.models import Exercise
from webapp.robot.jobs import loaded

REFERENCES = {"vqa": 10, "captioning": 5}  # as in VQA and COCO. Against hundreds, almost anything would match


def ask_to_work_out(exercise: Exercise) -> None:
    exercise.job = enqueue("lecture", "Work out the score", exercise.project, None, exercise=exercise.pk)
    exercise.save(update_fields=["job"])


def work_out(attempt: Attempt, exercise: int) -> dict[str, Any]:
    if not (row := Exercise.objects.filter(pk=exercise).first()):
        raise InputError("The exercise was deleted.")
    if row.run_id and not row.output:
        row.output = loaded(row.run_id)[1](files.read_stored(row.image.sha256), row.question)[:500]
        with attempt.writing():
            row.save(update_fields=["output"])
    shown = sorted(row.replies.filter(hidden=False), key=lambda reply: shuffle(row.pk, reply.pk))
    if not (row.output and (references := [reply.text for reply in shown[: REFERENCES[row.task]]])):
        return {}
    releases = row.image.dataset.releases.filter(withdrawn_at=None, withheld=False).order_by("-pk")[:1]
    boards = (board for release in releases for board in boards_of(release))
    weights = next(
        (board for board in boards if board.task.name == row.task and board.split == "val"), None
    )  # for CIDEr
    return EXPLAINERS[row.task](row.output, references, weights) | {"drawn": references}
