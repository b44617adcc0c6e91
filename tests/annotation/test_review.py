import pytest

from annotation.models import Answer, Question, Response
from annotation.quality.review import decide, undo
from annotation.releases.make import make_release
from tests.crowd import CAPTION, Browser, answer_campaign
from tests.factories import add, campaign_on


def decide_all(worker, accept):
    campaign = worker.enrolment.campaign
    return decide(campaign, worker.enrolment.worker_id, campaign.responses.all(), accept=accept, reason="Off topic.")


def test_flags_queue_a_response_and_never_reject_it(dataset):
    add(dataset, range(5))
    worker = Browser(campaign_on(dataset, "caption"))
    worker.send(text=CAPTION)
    worker.send(text="Two children build a tall sandcastle on the beach", seconds=1)
    worker.send(text="An old man reads a newspaper on a bench", pasted="1")
    worker.send(text=CAPTION.replace("wide", "the wide"))
    rows = Response.objects.order_by("pk").values_list("flags", "review", "state")
    assert list(rows) == [(flag, flag and "due", "accepted") for flag in ("", "fast", "pasted", "repeat")]


def test_only_a_long_streak_of_one_answer_is_a_repeat(dataset):
    Browser(answer_campaign(dataset, questions=9)).answer(*["yes"] * 8, "no")
    assert list(Response.objects.order_by("pk").values_list("flags", flat=True)) == [""] * 7 + ["repeat", ""]


def test_a_rejection_reopens_the_slot_for_others_and_tells_the_worker_why(dataset):
    campaign = answer_campaign(dataset, questions=1, per_item=1)
    worker = Browser(campaign)
    worker.answer("red")
    assert str(decide_all(worker, accept=False)) == f"Rejected a response of {worker.enrolment.worker}"
    assert decide_all(worker, accept=False) is None
    assert not Answer.objects.exists()
    assert "The researchers rejected 1: Off topic." in worker.reload()
    Browser(campaign).answer("blue")
    assert Answer.objects.get().text == "blue"


@pytest.mark.parametrize(("refilled", "states"), [(False, ["accepted"] * 2), (True, ["surplus", "accepted"])])
def test_undoing_a_rejection_never_over_collects(dataset, refilled, states):
    campaign = answer_campaign(dataset, questions=2, per_item=1)
    worker = Browser(campaign)
    worker.answer("red", "red")
    decision = decide_all(worker, accept=False)
    if refilled:
        other = Browser(campaign)
        other.answer("blue")
        other.skip()
    assert (undo(decision), undo(decision)) == (refilled, 0)
    assert list(worker.enrolment.worker.responses.order_by("pk").values_list("state", flat=True)) == states
    assert (Answer.objects.count(), worker.enrolment.tally.payable) == (2, 2)


def test_held_responses_reach_followers_and_releases_only_once_accepted(dataset):
    add(dataset, [1])
    questions = campaign_on(dataset, "question", per_item=2, needs_review=True)
    answers = campaign_on(dataset, "answer", per_item=2, follows=questions, needs_review=True)
    writer = Browser(questions)
    writer.send(text="Is the dog wet?")
    assert "<li>Is the dog wet?</li>" in Browser(questions).page
    assert "Nothing for you right now" in Browser(answers).page
    decide_all(writer, accept=True)

    answerers = [Browser(answers), Browser(answers)]
    for answerer, released in zip(answerers, (0, 2), strict=True):
        answerer.answer("yes")
        assert make_release(dataset).card["splits"][0]["answers"] == 0
        decide_all(answerer, accept=True)
        assert make_release(dataset).card["splits"][0]["answers"] == released


def test_rejecting_a_question_stops_its_answers_and_undoing_brings_all_back(dataset):
    add(dataset, [1])
    questions = campaign_on(dataset, "question", per_item=1)
    answers = campaign_on(dataset, "answer", per_item=3, follows=questions)
    writer = Browser(questions)
    writer.send(text="Is the dog wet?")
    answerer = Browser(answers)
    answerer.answer("yes")
    decision = decide_all(writer, accept=False)
    assert (Question.objects.count(), Browser(answers).ticket, answerer.enrolment.tally.payable) == (0, None, 1)
    undo(decision)
    assert Question.objects.get().answers.count() == 1
    assert answers.slots.filter(state="open").count() == 2


def test_an_undo_leaves_a_later_decision_alone(dataset):
    worker = Browser(answer_campaign(dataset, needs_review=True))
    worker.answer("red")
    accepted = decide_all(worker, accept=True)
    decide_all(worker, accept=False)
    undo(accepted)
    assert Response.objects.get().state == "rejected"
