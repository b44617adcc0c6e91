"""A split with its references: something to learn from, or to be judged on."""

from collections.abc import Callable, Mapping
from functools import cached_property, partial

from evaluation import CaptionScorer, VqaScorer
from evaluation.release import ReleaseFolder
from evaluation.tasks.base import Task
from modeling.models.base import Example
from modeling.releases import check_unchanged

# Task.score fills every column of a leaderboard, which is too slow to repeat after each epoch.
SCORERS: dict[str, Callable[..., CaptionScorer | VqaScorer]] = {
    "captioning": partial(CaptionScorer, metrics=["cider"]),
    "vqa": VqaScorer,
}


class Split:
    def __init__(self, release: ReleaseFolder, task: Task, name: str) -> None:
        check_unchanged(release, name, task.inputs_file, task.references_file)
        self.task = task
        self.items = release.items(task, name)
        self.references = release.references(task, name)
        self.examples = [Example(item.image_id, item.prompt, self.references[item.id]) for item in self.items]

    @cached_property
    def _scorer(self) -> CaptionScorer | VqaScorer:
        return SCORERS[self.task.name](self.references)

    def score(self, outputs: Mapping[int, str]) -> float:
        """The score that ranks the task's leaderboards."""
        return self._scorer.score(outputs).scores[self.task.columns[0].key]
