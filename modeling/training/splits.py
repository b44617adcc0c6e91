"""A split with its references: something to learn from, or to be judged on."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

from evaluation.release import ReleaseFolder
from evaluation.tasks.base import Task
from modeling.models.base import Example


class Split:
    def __init__(self, release: ReleaseFolder, task: Task, name: str) -> None:
        self.task = task
        self.items = release.items(task, name)
        self.references_path = release.references_path(task, name)
        references = task.references(self.references_path)
        self.examples = [Example(item.image_id, item.prompt, references[item.id]) for item in self.items]

    def score(self, outputs: Mapping[int, str]) -> float:
        """The score that ranks the task's leaderboards."""
        with tempfile.TemporaryDirectory() as folder:
            results = Path(folder) / "results.json"
            self.task.write_results(results, outputs)
            return self.task.score(self.references_path, results).scores[self.task.columns[0].key]
