import re

import pytest
from django.test import Client

from annotation import files
from annotation.models import Identity, Worker
from annotation.people.enrolments import set_blocked
from annotation.people.identities import issue_codes
from tests.crowd import Browser, answer_campaign, pid
from tests.factories import campaign_on

RETURN = "https://app.prolific.com/submissions/complete?cc="


@pytest.fixture
def study(dataset):
    return answer_campaign(dataset, entry="prolific", batch=2, rate="0.25", consent="You may <b>leave</b>.")


def test_from_prolific_through_consent_and_instructions_to_the_code(study, client):
    url = f"/w/{study.token}/"
    page = client.get(url, {"PROLIFIC_PID": pid(1), "STUDY_ID": "s", "SESSION_ID": "t"}).text
    assert "You may &lt;b&gt;leave&lt;/b&gt;." in page
    assert f'value="{pid(1)}"' in page
    assert not Worker.objects.exists()
    page = client.post(f"{url}start/", {"key": pid(1)}, follow=True).text
    assert ('class="example good"' in page, 'class="example bad"' in page, "ticket" in page) == (True, True, False)

    worker = Browser(study, client, pid(1))
    assert "1 of 2 done" in worker.answer("red")
    assert "Earned <strong>$0.25" in worker.page
    assert "You have earned <strong>$0.50" in worker.answer("blue")
    assert worker.code == study.codes["completed"]
    assert f'href="{RETURN}{worker.code}"' in worker.page
    assert not study.slots.filter(state="leased").exists()
    assert files.read_stored(worker.enrolment.consent) == study.consent.encode()


def test_the_code_is_there_again_on_another_device(study):
    Browser(study, key=pid(10)).answer("red", "blue")
    again = Browser(study, key=f" {pid(10).upper()}@email.prolific.com ")
    assert (again.code, Worker.objects.count()) == (study.codes["completed"], 1)


def test_declining_gives_its_own_code_and_stores_nothing(study, client):
    page = client.post(f"/w/{study.token}/start/", {"key": pid(1), "decline": ""}).text
    assert RETURN + study.codes["no_consent"] in page
    assert study.codes["completed"] not in page
    assert not Worker.objects.exists()


@pytest.mark.parametrize("key", ["", "{{%PROLIFIC_PID%}}", "=1+1", f"{pid(1)},9.99"])
def test_a_wrong_id_is_asked_for_again(study, key):
    assert "Prolific ID" in Browser(study, key=key).find(r'role="alert">(.*?)<')
    assert not Worker.objects.exists()


def test_an_unfilled_placeholder_is_not_taken_for_an_id(study, client):
    assert 'name="key" value=""' in client.get(f"/w/{study.token}/", {"PROLIFIC_PID": "{{%PROLIFIC_PID%}}"}).text


def test_a_link_for_someone_else_does_not_open_the_last_persons_work(study):
    worker = Browser(study, key=pid(1))
    assert "ticket" in worker.get(PROLIFIC_PID=pid(1))
    assert "I agree" in worker.get(PROLIFIC_PID=pid(2))


def test_a_participant_is_one_worker_in_every_campaign(study):
    other = campaign_on(study.dataset, "caption", entry="prolific", batch=1)
    assert Browser(study, key=pid(1)).enrolment.worker == Browser(other, key=pid(1)).enrolment.worker


def test_whoever_runs_out_of_tasks_gets_a_code(dataset):
    study = answer_campaign(dataset, questions=2, per_item=1, entry="prolific", batch=10)
    first, second = Browser(study, key=pid(1)), Browser(study, key=pid(2))
    first.post("finish/")
    assert first.code is None  # not while there is a task
    assert "Stop waiting, and get my code" in first.answer("red")
    first.post("finish/")
    second.answer("red")
    assert first.code == second.code == study.codes["completed"]
    assert Browser(study, key=pid(3)).code == study.codes["screened_out"]


def test_old_tickets_earn_nothing_beyond_the_batch(study):
    worker = Browser(study, key=pid(1))
    kept = worker.ticket
    worker.skip()
    worker.answer("red", "blue")
    assert "was not saved" in worker.answer("green", ticket=kept)
    assert (worker.enrolment.tally.sent, worker.code) == (2, study.codes["completed"])


def test_another_platform_credits_only_those_who_complete(dataset, client):
    link = "https://panel.example.org/credit?study=7&who={id}"
    study = answer_campaign(dataset, entry="platform", id_parameter="who", return_link=link, batch=1, consent="Yes?")
    assert 'value="A17"' in client.get(f"/w/{study.token}/", {"who": "A17"}).text
    assert "panel.example.org" not in client.post(f"/w/{study.token}/start/", {"key": "A17", "decline": ""}).text
    assert 'href="https://panel.example.org/credit?study=7&amp;who=A17"' in Browser(study, key="A17").answer("red")


def test_personal_codes(dataset):
    study = answer_campaign(dataset, entry="code")
    assert [issue_codes(dataset.project, names) for names in (["Seat 1", "Seat 2"], ["seat 1"])] == [2, 0]
    code = Identity.objects.get(name="Seat 2").key
    assert "That code is not known" in Browser(study, key="ABCDEFGHJK").page
    laptop, phone = Browser(study, key=code), Browser(study, key=f"{code[:5]}-{code[5:]}".lower())
    assert laptop.enrolment == phone.enrolment
    assert laptop.enrolment.worker.identity.name == "Seat 2"


def test_a_blocked_worker_gets_no_task_anywhere_and_keeps_an_earned_code(study):
    done, working = Browser(study, key=pid(1)), Browser(study, key=pid(2))
    done.answer("red", "blue")
    for worker in (done, working):
        set_blocked(worker.enrolment.worker, True)
    assert not study.slots.filter(state="leased").exists()
    working.answer("red")
    done.reload()
    assert (done.code, working.code) == (study.codes["completed"], study.codes["screened_out"])
    assert working.enrolment.tally.sent == 0
    assert Browser(campaign_on(study.dataset, "caption", entry="prolific", batch=1), Client(), pid(2)).ticket is None
    set_blocked(working.enrolment.worker, False)
    assert "ticket" in working.reload()


def test_consent_is_asked_again_if_its_text_changed_meanwhile(study, client):
    version = re.search(r'name="version" value="(\w+)"', client.get(f"/w/{study.token}/").text)[1]
    study.consent = "We keep everything."
    study.save()
    assert "has just changed" in client.post(f"/w/{study.token}/start/", {"key": pid(1), "version": version}).text
    assert not Worker.objects.exists()


def test_declining_on_another_device_does_not_hide_an_earned_code(study, client):
    Browser(study, key=pid(1)).answer("red", "blue")
    page = client.post(f"/w/{study.token}/start/", {"key": pid(1), "decline": ""}, follow=True).text
    assert study.codes["completed"] in page


def test_skipping_to_the_end_does_not_complete_a_batch(study):
    worker = Browser(study, key=pid(1))
    worker.answer("red")
    while worker.ticket:
        worker.skip()
    assert worker.code == study.codes["screened_out"]
