"""The kinds of job. Their code is named by import path, because that code adds jobs itself."""

from typing import NamedTuple

DEFAULT, GPU, INTERACTIVE = QUEUES = ("default", "gpu", "interactive")


class Kind(NamedTuple):
    queue: str
    function: str  # takes an Attempt and the job's arguments, and returns its result
    cleanup: str = ""  # takes the job's arguments, once the job has ended in whatever way


KINDS = {
    "import": Kind(DEFAULT, "webapp.datasets.jobs:import_uploads", "webapp.datasets.uploads:discard"),
    "undo": Kind(DEFAULT, "webapp.datasets.removal:undo_import"),
    "delete": Kind(DEFAULT, "webapp.datasets.removal:delete_dataset"),
    "slots": Kind(DEFAULT, "webapp.campaigns.jobs:make_slots"),
    "release": Kind(DEFAULT, "webapp.releases.jobs:release"),
    "train": Kind(GPU, "webapp.runs.jobs:train", "webapp.runs.jobs:discard_working_folder"),
    "predict": Kind(GPU, "webapp.runs.jobs:predict"),
    "score": Kind(INTERACTIVE, "webapp.leaderboards.jobs:score"),
    "explain": Kind(INTERACTIVE, "webapp.explanations.jobs:explain"),
    "agreement": Kind(DEFAULT, "webapp.campaigns.agreement:measure"),
}
