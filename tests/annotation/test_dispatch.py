from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import timedelta

import pytest
from django.db import IntegrityError, connections, transaction
from django.test import Client
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotation.campaigns.dispatch import next_slot
from annotation.campaigns.launch import fill_slots
from annotation.campaigns.responses import submit
from annotation.campaigns.tickets import Ticket
from annotation.models import Answer, Caption, Question, Response, Slot, Worker
from tests.factories import Browser, add, campaign_on, new_dataset, vqa_files

CAPTION = "A brown dog runs across a wide green field"


def expire_leases():
    Slot.objects.filter(state="leased").update(leased_until=timezone.now() - timedelta(seconds=1))


@pytest.fixture
def campaign(dataset):
    add(dataset, [1, 2])
    return campaign_on(dataset, "caption", per_item=1)


def test_a_form_sent_twice_is_stored_once(campaign):
    worker = Browser(campaign)
    ticket = worker.ticket
    for _ in range(2):
        assert "Saved." in worker.send(ticket, text=CAPTION)
    assert (Response.objects.count(), Caption.objects.count()) == (1, 1)
    assert campaign.slots.filter(state="leased").count() == 1


def test_a_question_sent_twice_is_not_called_a_repeat(dataset):
    add(dataset, [1])
    worker = Browser(campaign_on(dataset, "question"))
    ticket = worker.ticket
    assert ["Saved." in worker.send(ticket, text="Is the dog wet?") for _ in range(2)] == [True, True]
    assert Question.objects.count() == 1


def test_a_second_tab_shows_the_same_task_and_the_first_text_stands(campaign):
    worker = Browser(campaign)
    other_tab = Browser(campaign, worker.client)
    assert (Worker.objects.count(), campaign.slots.filter(state="leased").count()) == (1, 1)
    worker.send(text=CAPTION)
    assert "we kept your first" in other_tab.send(text=f"{CAPTION} again")
    assert Caption.objects.get().text == CAPTION


def test_the_last_slot_is_shown_when_a_second_tab_takes_it_midway(campaign, monkeypatch):
    Browser(campaign)
    worker = campaign.dataset.project.workers.create()
    monkeypatch.setattr(
        "annotation.campaigns.dispatch.reopen_abandoned", lambda _: next_slot(campaign, worker, after=-1)
    )
    assert next_slot(campaign, worker) == campaign.slots.get(worker=worker)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("undone", [False, True])
def test_the_last_slot_is_shown_when_a_second_tab_is_still_taking_it(campaign, undone):
    Browser(campaign)
    worker = campaign.dataset.project.workers.create()
    with ThreadPoolExecutor(1) as other_tab:
        with transaction.atomic():
            last = next_slot(campaign, worker)
            shown = other_tab.submit(next_slot, campaign, worker)
            wait([shown], timeout=0.3)
            transaction.set_rollback(undone)
        other_tab.submit(connections.close_all)
    assert shown.result() == last == campaign.slots.get(worker=worker)


def test_late_work_counts_while_there_is_room_and_is_kept_when_there_is_none(campaign):
    slow, slower = Browser(campaign), Browser(campaign)
    expire_leases()
    Browser(campaign)  # it takes the first image, and reopens the second
    assert "others finished that one" in slow.send(text=CAPTION)
    expire_leases()
    Browser(campaign)
    slower.send(text=CAPTION)
    assert list(Response.objects.order_by("pk").values_list("state", flat=True)) == ["surplus", "accepted"]
    assert Caption.objects.count() == 1


def test_a_pause_hands_out_nothing_and_still_takes_the_task_in_hand(campaign):
    worker = Browser(campaign)
    campaign.paused = True
    campaign.save()
    assert "This study is paused" in worker.send(text=CAPTION)
    assert (Caption.objects.count(), campaign.slots.filter(state="leased").count()) == (1, 0)


def test_opening_the_link_takes_no_slot(campaign, client):
    assert "Start" in client.get(f"/w/{campaign.token}/").text
    assert not Worker.objects.exists()


def test_the_form_works_without_javascript(campaign):
    worker = Browser(campaign)
    response = worker.client.post(worker.url, {"ticket": worker.ticket, "text": CAPTION}, follow=True)
    assert response.redirect_chain == [(worker.url, 302)]
    assert Caption.objects.count() == 1


def test_a_task_and_its_photo_are_one_workers_only(campaign):
    worker, other = Browser(campaign), Browser(campaign)
    statuses = [client.get(worker.photo_url).status_code for client in (worker.client, other.client, Client())]
    assert statuses == [200, 404, 404]
    assert other.client.post(other.url, {"ticket": worker.ticket, "text": CAPTION}).status_code == 404


def test_an_image_limit_holds_when_images_are_added(dataset):
    add(dataset, range(3))
    add(dataset, [9], split="test")
    campaign = campaign_on(dataset, "caption", image_limit=5, split="train")
    add(dataset, range(10, 20))
    assert [fill_slots(campaign), fill_slots(campaign)] == [2, 0]
    assert Counter(campaign.slots.values_list("image__split", flat=True)) == {"train": 25}


def test_the_database_itself_refuses_a_second_slot_of_an_item(dataset):
    add(dataset, [1])
    campaign = campaign_on(dataset, "caption")
    Browser(campaign).send(text=CAPTION)
    with pytest.raises(IntegrityError), transaction.atomic():
        campaign.slots.filter(number=4).update(state="leased", worker=Worker.objects.get(), leased_until=timezone.now())


def test_a_cycle_takes_few_queries(dataset, django_assert_max_num_queries):
    add(dataset, [1], *vqa_files({key: (1, "Is it?", []) for key in range(3)}))
    worker = Browser(campaign_on(dataset, "answer"))
    with django_assert_max_num_queries(13):  # four of them open and close transactions
        worker.send(text="yes", confidence="yes")


steps = st.lists(st.tuples(st.sampled_from(["take", "send", "expire"]), st.integers(0, 3)), max_size=30)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(steps)
def test_any_order_of_events_ends_with_exactly_the_answers_wanted(db, steps):
    with transaction.atomic():
        add(dataset := new_dataset(), [1], *vqa_files({key: (1, "Is it?", []) for key in range(3)}))
        campaign = campaign_on(dataset, "answer", per_item=2)
        workers, tickets = [dataset.project.workers.create() for _ in range(4)], {}
        drain = [(action, who) for who in range(4) for action in ["expire", *["take", "send"] * 3]]
        for action, who in steps + drain:
            if action == "expire":
                expire_leases()
            elif action == "take" and (slot := next_slot(campaign, workers[who])):
                tickets[who] = Ticket.issue(slot)
            elif action != "take" and who in tickets:
                submit(campaign, workers[who], tickets[who], {"text": "yes", "confidence": "yes"})
        given_by = set(Answer.objects.values_list("question", "response__worker"))
        total = Answer.objects.count()
        transaction.set_rollback(True)
    assert total == 6
    assert list(Counter(question for question, _ in given_by).values()) == [2, 2, 2]
