import pytest

from annotation.candidates import add_system
from annotation.flows.rating import as_sentence
from annotation.models import Answer, Caption, Question, Rating, Response
from tests.crowd import Browser
from tests.factories import add, campaign_on, coco, file, vqa_files

CAPTION = "A brown dog runs across a wide green field"


def rating_campaign(dataset, systems=(), **fields):
    options = {"systems": [system.pk for system in systems], "references": True, "criteria": ["accurate", "creative"]}
    return campaign_on(dataset, "rating", options=options, **fields)


@pytest.mark.parametrize(
    ("flow", "text", "message"),
    [
        ("caption", "A dog runs", "Use at least 8 words. You have 3."),
        ("caption", "A dog . . . . . . runs", "You have 3."),
        ("caption", "there is a brown dog running across a field", "Do not open with"),
        ("caption", "word " * 100, "Keep it to 400."),
        ("question", "Is it a dog? Is it brown?", "Ask one question only."),
        ("question", "Why?", "Ask a whole question"),
        ("question", "what colour is this dog in the photo", "The robot already knows “What colour is the dog?”"),
        ("answer", "Yes, it is", "Write just “yes”."),
        ("answer", "no it is not", "Write just “no”."),
        ("answer", "Three", "Write numbers in digits."),
        ("answer", "twenty two", "Write numbers in digits."),
        ("question", "What is it and where is it?", "Ask one question only."),
        ("answer", "I think that it is probably some kind of dog", "not a sentence"),
        ("answer", "?", "Give an answer."),
    ],
)
def test_a_failed_check_explains_itself_and_keeps_the_text(dataset, flow, text, message):
    add(dataset, [1], *vqa_files({1: (1, "What colour is the dog?", [])}))
    page = Browser(campaign_on(dataset, flow)).send(text=text, confidence="yes")
    assert message in page
    assert f">{text}</textarea>" in page
    assert not Response.objects.exists()


@pytest.mark.parametrize("text", ["no parking", "No.", "one way", "yesterday", "0", "寿司"])
def test_answers_that_only_look_wrong_are_taken(dataset, text):
    add(dataset, [1], *vqa_files({1: (1, "What does the sign say?", [])}))
    Browser(campaign_on(dataset, "answer")).send(text=text, confidence="no")
    assert Answer.objects.values_list("text", "confidence").get() == (text.lower().rstrip("."), "no")


def test_a_caption_is_stored_with_its_origin(dataset):
    add(dataset, [1])
    campaign = campaign_on(dataset, "caption")
    assert "Thank you for your 1 caption." in Browser(campaign).send(text=f"  {CAPTION}\n")
    caption = Caption.objects.get()
    assert (caption.text, caption.source.campaign, caption.response.campaign) == (CAPTION, campaign, campaign)


def test_questions_come_one_after_another_and_flow_on_to_others(dataset):
    add(dataset, [1])
    questions = campaign_on(dataset, "question")
    answers = campaign_on(dataset, "answer", follows=questions)
    first, second, answerer = Browser(questions), Browser(questions), Browser(answers)
    assert second.ticket is answerer.ticket is None
    assert "Nothing for you right now" in second.page

    first.send(text="Is the <b>dog</b> wet")
    assert Question.objects.get().text == "Is the <b>dog</b> wet?"
    assert "<li>Is the &lt;b&gt;dog&lt;/b&gt; wet?</li>" in second.reload()
    assert "Is the &lt;b&gt;dog" in answerer.reload()
    assert answers.slots.count() == 10
    assert Browser(answers, first.client).ticket is None
    second.send(text="Whose ball is that?")
    assert "Whose ball is that?" in Browser(answers, first.client).page


def test_a_question_may_quote_a_question(dataset):
    add(dataset, [1])
    Browser(campaign_on(dataset, "question")).send(text='Does the sign say "Why?" in red?')
    assert Question.objects.get().text == 'Does the sign say "Why?" in red?'


def test_a_worker_may_not_reuse_a_question(dataset):
    add(dataset, [1, 2])
    worker = Browser(campaign_on(dataset, "question"))
    worker.send(text="What time of day is it?")
    assert "You asked “What time of day is it?” before." in worker.send(text="what time of day is it here")


def test_only_unanswered_leaves_out_what_is_answered_or_being_answered(dataset):
    add(dataset, [1], *vqa_files({1: (1, "Is it red?", ["no"]), 2: (1, "Is it big?", [])}))
    sizes = [campaign_on(dataset, "answer", options={"only_unanswered": only}).slots.count() for only in (1, 1, 0)]
    assert sizes == [10, 0, 20]


def test_ratings_are_blind_and_never_make_a_reference(dataset):
    add(dataset, [1])
    campaign = rating_campaign(dataset, [add_system(dataset, "Secret model", {"1.jpg": "a dog runs ."})])
    worker = Browser(campaign)
    assert "<blockquote>A dog runs.</blockquote>" in worker.page
    assert "Secret" not in worker.page
    page = worker.send(accurate=5, creative=7)
    assert 'value="5" checked' in page
    worker.send(accurate=5, creative=1)
    assert dict(Rating.objects.values_list("criterion", "value")) == {"accurate": 5, "creative": 1}
    assert not Caption.objects.exists()


def test_nobody_rates_their_own_caption_or_a_test_reference(dataset):
    add(dataset, [1])
    writer = Browser(campaign_on(dataset, "caption"))
    writer.send(text=CAPTION)
    add(dataset, [2], file("c.json", coco({2: ["A hidden reference."]})), split="test")
    campaign = rating_campaign(dataset)
    assert Browser(campaign, writer.client).ticket is None
    assert CAPTION in Browser(campaign).page
    assert campaign.slots.count() == 3


def test_ratings_are_shuffled(dataset):
    add(dataset, range(20), file("c.json", coco({key: ["A dog."] for key in range(20)})))
    items = list(rating_campaign(dataset, per_item=1).slots.order_by("rank").values_list("item", flat=True))
    assert len(items) == 20
    assert items != sorted(items)


def test_a_models_caption_looks_like_a_persons():
    assert as_sentence(" a man 's dog , running .") == as_sentence("A man's dog, running") == "A man's dog, running."
