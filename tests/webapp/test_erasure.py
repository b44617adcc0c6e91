import json
from decimal import Decimal

import pytest
from django.apps import apps
from django.conf import settings

from annotation import files
from annotation.models import Caption, Release
from annotation.pay.accounts import Books
from annotation.pay.payouts import make_payout
from annotation.quality.curation import set_gold
from annotation.releases import make
from annotation.releases.make import make_release
from evaluation.errors import InputError
from tests.crowd import CAPTION, Browser, assert_consistent, pid
from tests.factories import campaign_on
from tests.webapp.test_access import everything_reachable

THEIRS = "My neighbour's quokka waits by the red bus"
TERMS = {"entry": "prolific", "batch": 2, "rate": Decimal("0.5"), "split": "val", "per_item": 2}


def everywhere():
    """All that the database and the stored files hold."""
    rows = [list(model._base_manager.values()) for model in apps.get_models()]
    stored = [
        path.read_bytes()
        for folder in (settings.MEDIA_ROOT, settings.STUMPER_CACHE)
        for path in folder.rglob("*")
        if path.is_file()
    ]
    return str(rows) + b"".join(stored).decode("latin-1")


def test_erasing_leaves_no_trace_but_the_pay(lab, work):
    captions, questions = campaign_on(lab.dataset, "caption", **TERMS), campaign_on(lab.dataset, "question", **TERMS)
    answers = campaign_on(lab.dataset, "answer", follows=questions, per_item=1)
    leaver, stayer = Browser(captions, key=pid(77)), Browser(captions, key=pid(2))
    for _ in range(2):
        leaver.send(text=THEIRS)
        stayer.send(text=CAPTION)
    Browser(questions, key=pid(77)).send(text="Is that a quokka?")
    Browser(answers).answer("no")
    set_gold(questions, (asked := questions.responses.get()).item, asked.image, "Is that a quokka", practice=True)
    campaign_on(lab.dataset, "rating", options={"systems": [], "references": True, "criteria": ["accurate"]})
    make_payout(captions)
    earlier, lab.release, worker = lab.release, make_release(lab.dataset), leaver.enrolment.worker
    entry = lab.upload("Entry", {3: "a bus", 4: "kids"})
    lab.owner.post(f"/entries/{entry.pk}/explain/3/")
    work()

    authors = json.loads(files.read_stored(lab.release.files["authors.json"]))
    assert [len(authors[kind]) for kind in ("captions", "questions", "answers")] == [4, 1, 1]
    assert authors["questions"][0]["worker"] == worker.pseudonym
    assert not any(pid(77).encode() in files.read_stored(sha256) for sha256 in lab.release.files.values())
    assert all(trace in everywhere() for trace in ("quokka", pid(77)))

    address = f"/workers/{worker.pk}/erase/"
    assert lab.researcher.post(address, {"name": worker.pseudonym}).status_code == 403
    assert all(warning in lab.owner.get(address).text for warning in ("Photos v2 will be withdrawn", "Pay them first"))
    lab.owner.post(address, {"name": worker.pseudonym})
    work()
    assert not any(trace in everywhere() for trace in ("quokka", pid(77)))
    assert_consistent()
    assert (Books.of(captions).paid, captions.slots.filter(state="open").count()) == (2, 2)
    assert [bool(Release.objects.get(pk=each.pk).withdrawn_at) for each in (earlier, lab.release)] == [False, True]
    assert lab.owner.get(f"/releases/{lab.release.pk}/annotations.zip").status_code == 403
    assert "was withdrawn" in everything_reachable(lab.owner, lab.project)[f"/releases/{lab.release.pk}/"]
    assert "Start" in leaver.reload()
    assert Caption.objects.filter(text=CAPTION).count() == make_release(lab.dataset).card["splits"][1]["captions"] - 4


def test_a_release_is_not_published_with_the_text_of_a_worker_erased_meanwhile(lab, monkeypatch):
    Browser(campaign_on(lab.dataset, "caption")).send(text=CAPTION)
    monkeypatch.setattr(make, "_info", lambda _: {"erased": lab.project.workers.update(erased=True)})
    with pytest.raises(InputError, match="is being erased"):
        make_release(lab.dataset)
