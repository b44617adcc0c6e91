import json
from types import SimpleNamespace

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from annotation.releases.make import make_release
from tests.factories import add, coco, file, new_dataset, vqa_files
from webapp.jobs.attempt import Attempt
from webapp.jobs.kinds import QUEUES
from webapp.leaderboards.models import Entry

LANES = [(queue, urgent) for queue in QUEUES for urgent in (False, True)]
CAPTIONS = {
    "train": {1: ["A dog runs on grass."], 2: ["A cat sits on a mat."]},
    "val": {3: ["A red bus on a street.", "A bus drives past."], 4: ["Two kids play tennis.", "Children on a court."]},
    "test": {5: ["A secret zebra grazes."], 6: ["A secret kite flies."]},
}


def do_jobs():
    """What the workers would do, here and now. tests/system has real ones."""
    while attempt := next(filter(None, (Attempt.claim(queue, urgent) for queue, urgent in LANES)), None):
        attempt.perform()


@pytest.fixture
def work():
    return do_jobs


@pytest.fixture
def lab(db):
    """A project with a release, and a signed-in client for each kind of person."""
    dataset = new_dataset()
    for split, captions in CAPTIONS.items():
        answers = ["secret" if split == "test" else "red"] * 10
        questions = vqa_files({image * 10: (image, "What colour is it?", answers) for image in captions})
        add(dataset, captions, file("c.json", coco(captions)), *questions, split=split)
    lab = SimpleNamespace(project=dataset.project, dataset=dataset, release=make_release(dataset))
    for role in ("owner", "researcher", "student", "outsider"):
        user, client = User.objects.create_user(role), Client()
        client.force_login(user)
        project = new_dataset().project if role == "outsider" else lab.project
        project.memberships.create(user=user, role="owner" if role == "outsider" else role)
        setattr(lab, role, client)

    def board(split="val", task="captioning"):
        return f"/releases/{lab.release.pk}/leaderboard/{task}/{split}/"

    def upload(name, outputs, split="val", task="captioning", client=lab.owner):
        """Return the entry, if it was scored."""
        fields = ("image_id", "caption") if task == "captioning" else ("question_id", "answer")
        rows = json.dumps([dict(zip(fields, row, strict=True)) for row in outputs.items()])
        lab.response = client.post(
            board(split, task), {"name": name, "results": SimpleUploadedFile("mine.json", rows.encode())}
        )
        do_jobs()
        return Entry.objects.filter(name=name).first()

    lab.board, lab.upload = board, upload
    return lab
