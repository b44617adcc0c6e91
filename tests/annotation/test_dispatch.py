from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import IntegrityError, connections, transaction
from django.test import Client
from django.utils import timezone

from annotation.campaigns.launch import fill_slots
from annotation.models import Caption, Question, Response, Worker
from tests.crowd import CAPTION, HTMX, Browser, answer_campaign, expire_leases
from tests.factories import add, campaign_on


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


def test_a_second_tab_shows_the_same_task_and_its_text_is_offered_as_a_fix(campaign):
    worker = Browser(campaign)
    other_tab = Browser(campaign, worker.client)
    assert (Worker.objects.count(), other_tab.ticket) == (1, worker.ticket)
    worker.send(text=CAPTION)
    page = other_tab.send(text=f"{CAPTION} again")
    assert f"You have sent “{CAPTION}”" in page
    assert f">{CAPTION} again</textarea>" in page
    assert Caption.objects.get().text == CAPTION
    assert "Changed." in other_tab.send(text=f"{CAPTION} again")
    assert Caption.objects.get().text == f"{CAPTION} again"


def test_a_tab_that_is_far_behind_gets_its_text_back(campaign):
    worker = Browser(campaign)
    stale = worker.ticket
    for _ in range(2):
        worker.send(text=CAPTION)
    assert f"You had typed: {CAPTION} again" in worker.send(stale, text=f"{CAPTION} again")


@pytest.mark.django_db(transaction=True)
def test_tabs_that_open_at_once_share_one_task(campaign):
    cookies = Browser(campaign).client.cookies
    campaign.slots.update(state="open", worker=None, leased_until=None)

    def open_tab(_):
        client = Client()
        client.cookies = cookies
        ticket = Browser(campaign, client).ticket
        connections.close_all()
        return ticket

    with ThreadPoolExecutor(6) as pool:
        [ticket] = set(pool.map(open_tab, range(6)))
    assert ticket


def test_the_next_photo_comes_with_the_task(dataset):
    worker = Browser(answer_campaign(dataset))
    for _ in range(5):
        upcoming = worker.find(r'<img src="(\S+)" alt="" fetchpriority')
        assert worker.client.get(upcoming).status_code == 200
        worker.answer("red")
        assert worker.photo_url == upcoming


def test_a_slot_that_is_only_someones_next_goes_to_a_worker_who_has_none(campaign):
    first, second, third = (Browser(campaign) for _ in range(3))
    assert first.task.item != second.task.item
    assert "Nothing for you right now" in third.page
    assert "Nothing for you right now" in first.send(text=CAPTION)
    assert "All done" in second.send(text=CAPTION)
    assert Caption.objects.count() == 2


def test_late_work_counts_while_there_is_room_and_is_kept_when_there_is_none(campaign):
    slow, slower = Browser(campaign), Browser(campaign)
    expire_leases()
    newcomer = Browser(campaign)
    newcomer.send(text=CAPTION)
    newcomer.skip()
    for worker in (slower, slow):
        assert "Saved." in worker.send(text=CAPTION)
    assert list(Response.objects.order_by("-pk").values_list("state", flat=True)[:2]) == ["surplus", "accepted"]
    assert slow.enrolment.tally.payable == 1


def test_a_task_can_be_resumed_after_its_lease_has_gone_but_not_once_it_is_done(campaign):
    worker = Browser(campaign)
    ticket = worker.ticket
    expire_leases()
    Browser(campaign)
    worker.reload()
    assert worker.ticket != ticket
    worker.get("resume/", ticket=ticket)
    assert worker.ticket == ticket
    worker.send(text=CAPTION)
    assert worker.client.get(f"{worker.url}resume/", {"ticket": ticket}).status_code == 204


def test_a_pause_hands_out_nothing_and_still_takes_the_task_in_hand(campaign):
    worker = Browser(campaign)
    campaign.paused = True
    campaign.save()
    assert "This study is paused" in worker.send(text=CAPTION)
    assert (Caption.objects.count(), campaign.slots.filter(state="leased").count()) == (1, 0)
    assert worker.client.get(worker.url, {"showing": "paused"}, headers=HTMX).status_code == 204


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
    assert Client().post(worker.url, {"ticket": worker.ticket, "text": CAPTION}, headers=HTMX).status_code == 403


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
    spare = campaign.slots.filter(pk=campaign.slots.filter(state="open").first().pk)
    with pytest.raises(IntegrityError), transaction.atomic():
        spare.update(state="leased", worker=Worker.objects.get(), leased_until=timezone.now())


def test_a_cycle_takes_ten_statements(dataset, django_assert_max_num_queries):
    worker = Browser(answer_campaign(dataset, rate="0.05", batch=50))
    for _ in range(3):
        with django_assert_max_num_queries(10):  # two of them open and close the transaction
            assert "Saved." in worker.answer("yes", seconds=0)
