"""Launching and steering a paid study from its pages."""

import csv
import re
from decimal import Decimal

import pytest

from annotation.models import Campaign, Findings, Response
from tests.crowd import CAPTION, HTMX, Browser, answer_campaign, pid
from tests.factories import new_dataset
from webapp.campaigns import jobs

PAID = {"entry": "prolific", "batch": 2, "rate": "0.10", "reward": "0.15", "currency": "GBP", "hourly_target": "12"}


def launch(lab, flow, headers=None, **fields):
    data = {"name": flow, "instructions": "Look.", "per_item": 1, **fields}
    return lab.owner.post(f"/datasets/{lab.dataset.pk}/launch/{flow}/", data, follow=True, headers=headers).text


def text_of(page):
    return " ".join(re.sub(r"<.*?>", " ", page).split())


@pytest.fixture
def study(lab):
    campaign = answer_campaign(new_dataset("Asked", lab.project), entry="prolific", batch=2, rate=Decimal("0.02"))
    campaign.page = f"/campaigns/{campaign.pk}/"
    return campaign


def test_the_estimate_covers_the_follower_and_launches_nothing(lab):
    page = text_of(launch(lab, "question", HTMX, name="", per_item=3, with_follower="on", seconds=60, **PAID))
    assert "Hours of work 0.8 Cost £4.81" in page
    assert "18 questions at 60 s and £0.10 each, which is £6.00 an hour. 180 answers at 10 s" in page
    assert "below the target, which takes £0.20 each" in page
    assert "4 ratings" not in text_of(launch(lab, "rating", HTMX, criteria="accurate"))
    assert "6 ratings" in text_of(launch(lab, "rating", HTMX, criteria="accurate", references="on"))
    assert not (Campaign.objects.exists() or lab.dataset.systems.exists())


def test_a_prolific_launch_shows_its_link_and_codes_and_passes_its_terms_on(lab):
    page = launch(lab, "question", with_follower="on", **PAID)
    questions, answers = Campaign.objects.order_by("pk")
    assert f"/w/{questions.token}/?PROLIFIC_PID={{{{%PROLIFIC_PID%}}}}&amp;STUDY_ID=" in page
    assert all(code in page for code in questions.codes.values())
    assert (answers.entry, answers.batch, answers.rate, answers.currency) == ("prolific", 8, Decimal("0.025"), "GBP")
    assert len({*questions.codes.values(), *answers.codes.values()}) == 8


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"entry": "prolific"}, "need a completion code"),
        ({"entry": "platform", "batch": 5, "id_parameter": ""}, "Name the parameter"),
        ({"return_link": "javascript:alert(1)"}, "valid URL"),
        ({"rate": "1,250"}, "Is that 1.250 or 1250?"),
        ({"rate": "-1"}, "greater than or equal to 0"),
    ],
)
def test_terms_that_cannot_work_are_refused(lab, fields, message):
    assert message in launch(lab, "caption", **fields)
    assert not Campaign.objects.exists()


def test_pay_can_rise_but_not_fall_once_someone_has_started(lab, study):
    Browser(study, key=pid(1))
    settings = {"name": "Study", "instructions": "Look.", "batch": 2, "entry": "open", "completed": "C1ABC"}
    assert "Workers were promised more" in lab.owner.post(f"{study.page}edit/", settings | {"rate": "0.01"}).text
    for wrong, message in (({"batch": 1}, "can now only grow"), ({"no_consent": "C1ABC"}, "code of its own")):
        assert message in lab.owner.post(f"{study.page}edit/", settings | {"rate": "0.02"} | wrong).text
    page = lab.owner.post(f"{study.page}edit/", settings | {"rate": "0,03"}).text
    assert "cost from $1.20 to $1.80, and cannot be undone" in page
    lab.owner.post(
        f"{study.page}edit/", settings | {"rate": "0,03", "rise": re.search('"rise" value="(.+?)"', page)[1]}
    )
    changed = Campaign.objects.get(pk=study.pk)
    assert (changed.rate, changed.entry, changed.wanted) == (Decimal("0.03"), "prolific", 60)
    assert changed.codes == study.codes | {"completed": "C1ABC"}


def test_the_dashboard_warns_of_low_pay_and_has_a_row_for_each_worker(lab, study):
    workers = [Browser(study, key=pid(n)) for n in range(3)]
    for worker in workers:
        worker.answer("<b>red</b>", "blue")
    page = lab.researcher.get(study.page).text
    assert re.search(r"The median worker earns \$3\.\d\d an hour, below the target of \$15\.00", text_of(page))
    assert all(part in text_of(page) for part in ("6 of 60 answers", "$0.12 so far", "To finish $1.08", "Time left"))
    assert all(str(worker.enrolment.worker) in page and pid(n) not in page for n, worker in enumerate(workers))
    assert lab.researcher.get(f"{study.page}workers/", {"q": pid(1)}).text.count("/workers/") == 2  # a tab and a row


def test_a_large_campaigns_findings_come_from_a_job(lab, study, work, monkeypatch):
    monkeypatch.setattr(jobs, "FOUND_ON_THE_PAGE", 0)
    worker = Browser(study, key=pid(1))
    worker.answer("magenta")
    assert ["being worked out" in lab.owner.get(study.page).text for _ in range(2)] == [True, True]
    assert lab.project.jobs.count() == 1
    work()
    worker.answer("blue")
    page = lab.owner.get(study.page).text
    assert ("magenta" in page, "Newer ones are on their way" in page, Findings.objects.count()) == (True, True, 1)


@pytest.mark.parametrize("address", ["", "review/?view=all", "workers/", "pay/", "gold/"])
def test_more_workers_take_no_more_queries(lab, study, address, django_assert_max_num_queries):
    for n in range(10):
        Browser(study, key=pid(n)).answer("red", "blue")
    lab.owner.get(study.page)
    with django_assert_max_num_queries(14):
        assert lab.owner.get(study.page + address).status_code == 200


def test_reviewing_by_worker_with_undo_and_block(lab, study):
    Browser(study, key=pid(1)).answer("red", "blue", seconds=0)
    Browser(study, key=pid(2)).answer("pink", seconds=0)
    first = Response.objects.earliest("pk").pk

    def act(action, client=lab.researcher, **fields):
        fields |= {"action": action, "response": first}
        return text_of(client.post(f"{study.page}review/", fields, headers=HTMX).text)

    assert "Give a reason" in act("reject")
    assert "To review 1 All 3 Rejected 2" in act("reject-worker", reason="Spam.")
    assert "nothing to undo" in act("undo", lab.owner, decision=study.decisions.get().pk)
    assert "To review 3 All 3 Rejected 0" in act("undo", decision=study.decisions.get().pk)
    assert "Accepted 2 responses" in act("accept-worker")
    assert "is blocked from the project" in act("block")


def test_payout_files_close_once_paid(lab, study):
    Browser(study, key=pid(1)).answer("red", "blue")
    assert "$0.04 is due to 1 worker" in lab.owner.get(f"{study.page}pay/").text
    lab.owner.post(f"{study.page}pay/")
    lab.owner.post(f"/payouts/{study.payouts.get().pk}/discard/")
    pages = [lab.owner.post(f"{study.page}pay/", follow=True).text for _ in range(2)]
    assert ["Nothing is owed" in page for page in pages] == [False, True]
    payout = f"/payouts/{study.payouts.get().pk}/"
    assert [lab.owner.get(f"{payout}{name}/").text for name in ("approvals", "bonuses")] == [
        f"{pid(1)}\n",
        f"{pid(1)},0.04\n",
    ]
    assert lab.owner.post(f"{payout}discard/").status_code == 403
    lab.owner.post(f"{payout}paid/")
    assert lab.owner.get(f"{payout}bonuses/").status_code == 403
    assert f"{pid(1)},0.04,USD" in lab.owner.get(f"{payout}record/").text


def test_spreadsheets_keep_text_as_text_and_responses_name_nobody(lab, work):
    launch(lab, "caption", entry="code")
    work()
    page = f"/campaigns/{(campaign := Campaign.objects.get()).pk}/"
    assert "Made 2 codes." in lab.owner.post(f"{page}codes/", {"names": "=Seat 1\n\n Seat 2 \r\n"}, follow=True).text
    first, _ = csv.DictReader(lab.owner.get(f"{page}codes/?format=csv").text.splitlines())
    assert (first["Name"], first["Link"][-16:]) == ("'=Seat 1", f"?code={first['Code']}")

    worker = Browser(campaign, key=first["Code"])
    worker.send(text=f"=1+1, {CAPTION}")
    text = lab.owner.get(f"{page}responses.csv").getvalue().decode()
    [row] = csv.DictReader(text.splitlines())
    assert (row["text"], row["worker"]) == (f"'=1+1, {CAPTION}", str(worker.enrolment.worker))
    assert "Seat" not in text


def test_gold_from_a_reviewed_response_and_reported_photos(lab, study):
    worker = Browser(study, key=pid(1))
    worker.answer("The Red.")
    worker.skip(report="offensive")
    good, reported = Response.objects.order_by("pk")
    address = f"{study.page}gold/{good.item}/"
    assert 'name="expected" value="red"' in lab.owner.get(address, {"like": good.pk}).text
    assert (
        "1 gold item covers a worker's first 10 tasks" in lab.owner.post(address, {"expected": "red"}, follow=True).text
    )
    assert f"gold/{good.item}/" not in lab.owner.get(f"{study.page}gold/choose/").text

    assert "1 offensive" in lab.owner.get(f"{study.page}reports/").text
    lab.owner.post(f"{study.page}reports/", {"image": reported.image_id, "remove": ""})
    assert "1 of 41 answers" in lab.owner.get(study.page).text
