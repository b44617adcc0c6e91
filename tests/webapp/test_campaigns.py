import csv

from annotation.models import Campaign, Response, Worker
from tests.crowd import Browser


def launch(lab, flow, **fields):
    data = {"name": flow, "instructions": "Look <b>closely</b>.\n- Twice", "per_item": 1, **fields}
    return lab.owner.post(f"/datasets/{lab.dataset.pk}/launch/{flow}/", data, follow=True)


def test_launch_preview_pause_and_edit(lab, work):
    page = launch(lab, "caption", split="train", per_item=2).text
    campaign = Campaign.objects.get()
    assert f'value="http://127.0.0.1:8000/w/{campaign.token}/"' in page
    assert "Only this computer can open" in page
    work()
    address = f"/campaigns/{campaign.pk}/"
    assert "0 of 4 captions" in lab.owner.get(address).text

    assert "<p>Look &lt;b&gt;closely&lt;/b&gt;.</p>" in lab.owner.get(f"{address}preview/").text
    assert "at least 8 words" in lab.owner.post(f"{address}preview/", {"text": "Short"}).text
    assert "would have been accepted" in lab.owner.post(f"{address}preview/", {"text": "a b c d e f g h"}).text
    assert (Worker.objects.count(), Response.objects.count(), campaign.slots.filter(state="open").count()) == (0, 0, 4)

    lab.owner.post(f"{address}pause/")
    lab.owner.post(f"{address}edit/", {"name": "Renamed", "instructions": "Be brief."})
    worker = Browser(campaign)
    assert "This study is paused" in worker.page
    lab.owner.post(f"{address}resume/")
    assert "Be brief." in worker.reload()
    assert worker.ticket


def test_a_link_that_others_can_reach_has_no_warning(lab, settings):
    settings.STUMPER_URL = "https://lab.example.org"
    page = launch(lab, "caption").text
    assert 'value="https://lab.example.org/w/' in page
    assert "Only this computer" not in page


def test_a_follower_that_is_launched_later_gets_earlier_and_later_questions(lab, work):
    launch(lab, "question")
    work()
    questions = Campaign.objects.get()
    worker = Browser(questions)
    worker.send(text="Is the grass wet?")
    launch(lab, "answer", follows=questions.pk, per_item=10)
    worker.send(text="Whose mat is that?")
    work()
    assert questions.followers.get().slots.count() == 20


def test_a_follower_can_be_previewed_before_it_has_questions(lab):
    launch(lab, "question", with_follower="on")
    follower = Campaign.objects.get(flow="answer")
    assert "question will stand here" in lab.owner.get(f"/campaigns/{follower.pk}/preview/").text


def test_a_rating_campaign_needs_captions(lab):
    assert "Choose some captions to rate." in launch(lab, "rating", criteria="accurate").text
    assert not Campaign.objects.exists()


def test_each_metrics_agreement_with_a_rating_campaign(lab, work):
    good = lab.upload("Good", {3: "a red bus on a street", 4: "two kids play tennis"})
    bad = lab.upload("Bad", {3: "purple pizza", 4: "purple pizza"})
    for entry in (good, bad):
        lab.owner.post(f"/entries/{entry.pk}/rate/")
    launch(lab, "rating", criteria="accurate", systems=list(lab.dataset.systems.values_list("pk", flat=True)))
    work()
    worker = Browser(campaign := Campaign.objects.get())
    while worker.ticket:
        worker.send(accurate=1 if "pizza" in worker.page else 6)

    waiting = lab.owner.post(f"/campaigns/{campaign.pk}/agreement/").url
    work()
    address = lab.owner.get(waiting).url
    assert "4 ratings of 4 captions" in lab.owner.get(address).text
    rows = {row["Metric"]: row for row in csv.DictReader(lab.owner.get(f"{address}?format=csv").text.splitlines())}
    assert rows["CIDEr"]["Kendall tau-c"] == rows["METEOR"]["Kendall tau-c"] == "100.00"
