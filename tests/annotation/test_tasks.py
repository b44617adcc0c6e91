"""Skipping, reporting and fixing."""

from annotation.models import Answer, Caption, Question, Rating, Response, Ruling
from annotation.quality.reports import rule
from annotation.quality.review import decide
from tests.crowd import CAPTION, Browser, answer_campaign
from tests.factories import add, campaign_on, coco, file, vqa_files


def test_a_skipped_task_goes_to_someone_else_and_is_not_paid(dataset):
    campaign = answer_campaign(dataset, questions=1, per_item=1)
    worker = Browser(campaign)
    ticket = worker.ticket
    assert "Skipped." in worker.skip()
    assert (worker.skip(ticket=ticket).count("ticket"), worker.enrolment.tally.promised) == (0, 0)
    assert "All done" in Browser(campaign).answer("red")


def test_text_from_another_tab_leaves_a_report_standing_and_is_shown_back(dataset):
    worker = Browser(answer_campaign(dataset))
    ticket = worker.ticket
    worker.skip(report="offensive")
    assert "You had reported it. You had typed: red" in worker.answer("red", ticket=ticket)
    assert Response.objects.get().state == "reported"


def test_a_draft_does_not_bring_a_removed_photo_back(dataset):
    worker = Browser(answer_campaign(dataset))
    rule(worker.task.image, removed=True)
    assert worker.client.get(f"{worker.url}resume/", {"ticket": worker.ticket}).status_code == 204


def test_a_reported_photo_is_never_shown_to_the_reporter_and_to_nobody_after_two_reports(dataset):
    add(dataset, [1], *vqa_files({key: (1, f"Is it {key}?", []) for key in range(3)}))
    answers, captions = campaign_on(dataset, "answer"), campaign_on(dataset, "caption")
    first, second, third = (Browser(answers) for _ in range(3))
    first.skip(report="offensive")
    assert (first.ticket, Ruling.objects.exists()) == (None, False)
    second.skip(report="broken")
    assert Browser(captions).ticket is Browser(answers).ticket is None
    third.answer("yes")
    assert Response.objects.latest("pk").state == "surplus"
    assert not campaign_on(dataset, "caption").slots.exists()

    rule(dataset.images.get().pk, removed=False)
    Browser(answers).skip(report="broken")
    assert Browser(captions).ticket
    assert answers.slots.filter(state="open").count() == 30


def test_fixing_the_last_answer(dataset):
    worker = Browser(answer_campaign(dataset))
    assert "Fix my last one" not in worker.page
    worker.answer("red", "bleu")
    current = worker.task.item
    page = worker.get("fix/")
    assert (">bleu</textarea>" in page, 'value="yes" checked' in page) == (True, True)
    assert "Write numbers in digits" in worker.answer("two")
    assert "Changed." in worker.answer("blue")
    assert list(Answer.objects.order_by("pk").values_list("text", flat=True)) == ["red", "blue"]
    assert (worker.task.item, worker.enrolment.tally.sent) == (current, 2)


def test_fixing_a_rating_and_the_last_caption_of_a_batch(dataset):
    add(dataset, [1], file("c.json", coco({1: ["A dog."]})))
    rater = Browser(
        campaign_on(dataset, "rating", options={"systems": [], "references": True, "criteria": ["creative"]})
    )
    rater.send(creative=2)
    assert 'value="2" checked' in rater.get("fix/")
    rater.send(creative=5)
    assert Rating.objects.get().value == 5

    writer = Browser(campaign := campaign_on(dataset, "caption", batch=1))
    writer.send(text=CAPTION)
    writer.get("fix/")
    writer.send(text=f"{CAPTION} today")
    assert (writer.code, Caption.objects.latest("pk").text) == (campaign.codes["completed"], f"{CAPTION} today")


def test_a_question_can_be_fixed_until_somebody_answers_it(dataset):
    add(dataset, [1])
    questions = campaign_on(dataset, "question")
    answers = campaign_on(dataset, "answer", follows=questions)
    writer = Browser(questions)
    writer.send(text="What colour is the dog's colar?")
    writer.get("fix/")
    assert "Changed." in writer.send(text="What colour is the dog's collar?")
    assert answers.slots.exclude(state="closed").count() == 10
    answerer = Browser(answers)
    assert "collar" in answerer.page
    answerer.answer("red")
    assert "Other workers have worked on it" in writer.get("fix/")
    assert Question.objects.get().answers.count() == 1


def test_a_reviewed_response_is_final(dataset):
    worker = Browser(campaign := answer_campaign(dataset))
    worker.answer("red")
    worker.get("fix/")
    decide(campaign, worker.enrolment.worker_id, campaign.responses.all(), accept=False, reason="No.")
    assert "have looked at it already" in worker.answer("blue")
    assert Response.objects.get().data["text"] == "red"
