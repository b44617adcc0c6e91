import re

import pytest
from django.core.exceptions import ValidationError

from annotation.models import Answer, Question
from annotation.people.enrolments import resume
from annotation.quality.curation import add_from_references, remove_gold, set_gold
from annotation.quality.review import decide
from tests.crowd import CAPTION, Browser, answer_campaign
from tests.factories import add, campaign_on, coco, file, vqa_files


def with_gold(dataset, hidden=0, practice=0, **fields):
    campaign = answer_campaign(dataset, questions=24, **fields)
    for n, question in enumerate(Question.objects.order_by("pk")[: hidden + practice]):
        set_gold(campaign, question.pk, question.image, "red, dark red", n >= hidden, "Look at the ball.")
    campaign.refresh_from_db()
    return campaign


def test_one_task_in_each_run_is_gold_and_nothing_in_the_page_says_which(dataset):
    campaign, places, shapes = with_gold(dataset, hidden=5, gold_every=4), set(), set()
    for worker in (Browser(campaign) for _ in range(3)):
        worker.answer("red")
        turns = []
        for turn in range(1, 16):
            upcoming = worker.find(r'<img src="(\S+)" alt="" fetchpriority')
            turns += [turn] * bool(worker.task.gold)
            shapes.add(re.sub(r"\b\d\d?\b", "", re.sub(r"[\w]{40,}", lambda found: f"x{len(found[0])}", worker.page)))
            worker.answer("Red.")
            assert worker.photo_url == upcoming
        assert [turn // 4 for turn in turns][-3:] == [1, 2, 3]
        places.add(tuple(turns))
    assert (len(shapes), len(places) > 1) == (1, True)
    assert not Answer.objects.filter(question__in=campaign.gold.values("item")).exists()


def test_failing_gold_pauses_a_worker_until_a_researcher_resumes_them(dataset):
    campaign = with_gold(dataset, hidden=8, gold_every=2, batch=20)
    careful, careless = Browser(campaign), Browser(campaign)
    careful.answer(*["the dark red"] * 10)
    while careless.ticket:
        careless.answer("blue")
    assert (careless.code, careless.enrolment.marks["gold_failed"]) == (campaign.codes["failed_checks"], 3)
    assert (careful.enrolment.marks["gold_passed"], careful.enrolment.outcome) == (5, "")
    assert careless.enrolment.marks["due"] == careless.enrolment.marks["accepted"] > 0

    resume(campaign, careless.enrolment.worker_id)
    careless.reload()
    careless.answer(*["blue"] * 3)
    assert careless.ticket


def test_changing_or_removing_gold_grades_earlier_responses_anew(dataset):
    campaign = with_gold(dataset, hidden=1, gold_every=2)
    worker, gold = Browser(campaign), campaign.gold.get()
    worker.answer("crimson", "crimson")
    set_gold(campaign, gold.item, gold.image, "red, crimson", practice=False)
    assert (worker.enrolment.tally.gold_seen, worker.enrolment.marks["gold_passed"]) == (1, 1)
    remove_gold(gold)
    assert worker.enrolment.tally.gold_seen == 0
    assert not campaign.slots.filter(state="closed").exists()


def test_practice_gives_feedback_and_can_screen_out(dataset):
    campaign = with_gold(dataset, practice=2, practice_threshold=50, batch=1, rate="0.1")
    good, bad = Browser(campaign), Browser(campaign)
    assert "<strong>Practice</strong>" in good.page
    assert "That is right" in good.answer("red")
    good.reload()
    page = good.answer("blue")
    assert all(text in page for text in ("Not quite", "red, dark red", "Look at the ball."))
    assert "0 of 1 done" in good.reload()

    bad.answer("blue")
    bad.reload()
    assert "You have earned <strong>$0.10" in bad.skip()
    assert bad.code == campaign.codes["screened_out"]
    assert not Answer.objects.exists()


def test_gold_from_references_is_plain_and_never_from_the_test_split(dataset):
    said = {1: ["2"] * 9 + ["two"], 2: ["yes"] * 10, 3: ["red"] * 6 + ["pink"] * 4, 4: []}
    add(dataset, [1], *vqa_files({key: (1, f"What is {key}?", answers) for key, answers in said.items()}))
    add(dataset, [2], *vqa_files({5: (2, "What is it?", ["secret"] * 10)}), split="test")
    campaign = campaign_on(dataset, "answer", options={"only_unanswered": True})
    assert [add_from_references(campaign, 5, practice=False) for _ in range(2)] == [1, 0]
    assert campaign.gold.get().expected == "2"
    hidden = Question.objects.get(public_id=5)
    with pytest.raises(ValidationError, match="test split"):
        set_gold(campaign, hidden.pk, hidden.image, "secret", practice=True)


def test_a_gold_caption_must_name_something_in_the_photo(dataset):
    add(dataset, [1], file("c.json", coco({1: ["A dog runs.", "Two dogs play.", "The dog.", "A dog.", "A wet dog."]})))
    campaign = campaign_on(dataset, "caption")
    add_from_references(campaign, 1, practice=True)
    assert "That is right" in Browser(campaign).send(text=CAPTION.replace("dog runs", "pair of dogs run"))
    assert "Not quite" in Browser(campaign).send(text="This is a very nice picture that I like a lot")


def test_a_gold_rating_is_a_range(dataset):
    add(dataset, [1], file("c.json", coco({1: ["A dog."]})))
    campaign = campaign_on(dataset, "rating", options={"systems": [], "references": True, "criteria": ["accurate"]})
    slot = campaign.slots.first()
    for wrong, message in (("low", "accurate 1-3"), ("accurate 1-9", "accurate 1-3"), ("creative 2", "Nobody rates")):
        with pytest.raises(ValidationError, match=message):
            set_gold(campaign, slot.item, slot.image, wrong, practice=True)
    assert set_gold(campaign, slot.item, slot.image, "Accurate: 6 to 4", practice=True).expected == "accurate 4-6"
    assert ["That is right" in Browser(campaign).send(accurate=value) for value in (3, 4)] == [False, True]


def test_gold_and_practice_cannot_be_dodged(dataset):
    campaign = with_gold(dataset, hidden=8, practice=1, gold_every=2, practice_threshold=100)
    reporter, skipper = Browser(campaign), Browser(campaign)
    reporter.skip(report="broken")
    skipper.answer("red")
    skipper.reload()
    while skipper.ticket:
        skipper.skip()
    assert (reporter.enrolment.outcome, skipper.enrolment.outcome) == ("screened_out", "failed_checks")


def test_nobody_gets_their_own_question_as_gold(dataset):
    add(dataset, [1])
    writer = Browser(questions := campaign_on(dataset, "question"))
    answers = campaign_on(dataset, "answer", follows=questions)
    writer.send(text="Is the dog wet?")
    set_gold(answers, Question.objects.get().pk, dataset.images.get(), "yes", practice=True)
    assert [bool(Browser(answers, client).ticket) for client in (writer.client, None)] == [False, True]


def test_what_moves_into_the_test_split_leaves_practice_and_rating_for_good(dataset):
    add(dataset, [1], file("c.json", coco({1: ["A dog."]})))
    captions = campaign_on(dataset, "caption")
    set_gold(captions, dataset.images.get().pk, dataset.images.get(), "dog", practice=True)
    ratings = campaign_on(dataset, "rating", options={"systems": [], "references": True, "criteria": ["accurate"]})
    practiser, rater = Browser(captions), Browser(ratings)
    practiser.send(text=CAPTION)
    rater.send(accurate=6)
    add(dataset, [], file("moved.txt", "1.jpg#0\tA dog."), split="test")
    decide(ratings, rater.enrolment.worker_id, ratings.responses.all(), accept=False)
    assert ("All done" in practiser.reload(), Browser(ratings).ticket) == (True, None)
    assert "0 done" in Browser(captions).page
