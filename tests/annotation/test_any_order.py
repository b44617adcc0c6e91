"""Whatever workers and reviewers do, in whatever order, the counts stay right and the campaign can be finished."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from django.db import connections, transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotation.models import Answer, Question
from annotation.people.erasure import erase
from annotation.quality.reports import rule
from annotation.quality.review import decide, undo
from tests.crowd import Browser, assert_consistent, expire_leases
from tests.factories import add, campaign_on, new_dataset

ACTIONS = ["send"] * 4 + ["skip", "report", "fix", "reload", "expire", "accept", "reject", "reject", "undo", "erase"]
steps = st.lists(st.tuples(st.sampled_from(ACTIONS), st.integers(0, 3), st.integers(0, 5)), min_size=8, max_size=25)


def send(worker, number):
    worker.send(text=f"Why q{number}a q{number}b", confidence="yes")


def act(worker, action, pick, number):
    enrolment = worker.enrolment
    campaign = enrolment.campaign
    if enrolment.worker.erased:
        return
    match action:
        case "send" if worker.ticket:
            send(worker, number)
        case "skip" | "report" if worker.ticket:
            worker.skip(report="broken" * (action == "report"))
        case "fix" if "This is your last" in worker.get("fix/"):
            send(worker, number)
        case "expire":
            expire_leases()
        case "accept" | "reject":
            theirs = campaign.responses.filter(worker=enrolment.worker).order_by("pk")
            chosen = theirs.filter(pk__in=list(theirs.values_list("pk", flat=True))[pick % 3 :: 2])
            decide(campaign, enrolment.worker_id, chosen, accept=action == "accept", reason="No.")
        case "undo" if decision := campaign.decisions.last():
            undo(decision)
        case "erase" if pick == 0:
            erase(enrolment.worker)
        case _:
            worker.reload()


@pytest.mark.parametrize("needs_review", [False, True])
@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(steps)
def test_a_chain_ends_with_exactly_the_questions_and_answers_wanted(db, needs_review, steps):
    with transaction.atomic():
        add(dataset := new_dataset(), [1, 2])
        questions = campaign_on(dataset, "question", per_item=2, needs_review=needs_review)
        answers = campaign_on(dataset, "answer", per_item=2, follows=questions, needs_review=needs_review)
        workers = [Browser(campaign) for campaign in (questions, questions, answers, answers)]
        for number, (action, who, pick) in enumerate(steps):
            act(workers[who], action, pick, number)
            assert_consistent()

        for image in dataset.images.all():
            rule(image.pk, removed=False)
        for campaign in (questions, answers):
            for newcomer in range(2):
                expire_leases()
                worker = Browser(campaign)
                while worker.ticket:
                    send(worker, 100 * (newcomer + 1) + worker.enrolment.turn)
            for enrolment in campaign.enrolments.all():
                decide(campaign, enrolment.worker_id, campaign.responses.filter(state="pending"), accept=True)
        assert_consistent()
        asked = Counter(Question.objects.values_list("image", flat=True))
        answered = Counter(Answer.objects.filter(question__accepted=True).values_list("question", flat=True))
        transaction.set_rollback(True)
    assert (list(asked.values()), list(answered.values())) == ([2, 2], [2, 2, 2, 2])


@pytest.mark.django_db(transaction=True)
def test_workers_reporters_and_reviewers_at_once_never_deadlock():
    add(dataset := new_dataset(), range(12))
    questions = campaign_on(dataset, "question")
    answers = campaign_on(dataset, "answer", per_item=3, follows=questions)
    workers = [Browser(campaign) for campaign in (questions, answers) * 3]

    def keep_busy(seed):
        rng = Random(seed)
        try:
            for number in range(40):
                act(workers[seed], rng.choice(ACTIONS[:-1]), rng.randrange(6), 100 * seed + number)
        finally:
            connections.close_all()

    with ThreadPoolExecutor(len(workers)) as pool:
        list(pool.map(keep_busy, range(len(workers))))
    assert_consistent()
    assert questions.responses.count() > 10
    assert not answers.slots.filter(state="open", item__in=Question.with_staged.filter(accepted=False)).exists()
