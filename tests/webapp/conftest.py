import html
import json
from types import SimpleNamespace

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from annotation.releases.make import make_release
from tests.factories import TESTED, add, coco, file, new_dataset, reference, vqa_files
from webapp.challenges.models import Challenge
from webapp.jobs.attempt import Attempt
from webapp.jobs.kinds import LANES, QUEUES
from webapp.leaderboards.models import Entry

CAPTIONS = {
    "train": {1: ["A dog runs on grass."], 2: ["A cat sits on a mat."]},
    "val": {3: ["A red bus on a street.", "A bus drives past."], 4: ["Two kids play tennis.", "Children on a court."]},
    "test": {5: ["A secret zebra grazes."], 6: ["A secret kite flies."]},
}


def do_jobs():
    """What the workers would do, here and now. tests/system has real ones."""
    while attempt := next(filter(None, (Attempt.claim(queue, lane) for queue in QUEUES for lane in LANES)), None):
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


@pytest.fixture
def contest(lab):
    """`lab`, with an open captioning challenge on 40 test images, and ways to enter it."""
    dataset = new_dataset("Contest", lab.project)
    for split, keys in (("train", range(1, 3)), ("test", TESTED)):
        captions = {
            key: [reference(key), f"The secret {key}th thing is there"] if split == "test" else ["A dog."]
            for key in keys
        }
        asked = vqa_files(
            {key: (key, "What colour is it?", ["secret" if split == "test" else "red"] * 10) for key in keys}
        )
        add(dataset, keys, file("c.json", coco(captions)), *asked, split=split)
    lab.hidden = make_release(dataset)

    def new_student(name):
        lab.project.memberships.create(user=(user := User.objects.create_user(name)), role="student")
        (client := Client()).force_login(user)
        return client

    def open_challenge(task="captioning", **fields):
        times = {"phase-opens_at": "2020-01-01T00:00", "phase-closes_at": "2999-01-01T00:00", "phase-is_final": "on"}
        settings = {
            "name": "Cup",
            "on": f"{lab.hidden.pk}:{task}",
            "public_share": 50,
            "team_size": 2,
            "audience": "class",
        }
        lab.owner.post(
            f"/projects/{lab.project.pk}/challenges/new/", settings | times | {"phase-name": "Main"} | fields
        )
        lab.challenge = Challenge.objects.latest("pk")
        lab.phase = lab.challenge.phases.get()
        do_jobs()

    def enter(client, outputs, scored=True):
        """Return the page that follows."""
        upload = SimpleUploadedFile(
            "mine.json", outputs if isinstance(outputs, bytes) else json.dumps(outputs).encode()
        )
        page = client.post(lab.challenge.get_absolute_url(), {"results": upload}, follow=True).text
        if scored:
            do_jobs()
        return html.unescape(page)

    lab.new_student, lab.open_challenge, lab.enter = new_student, open_challenge, enter
    return lab
