import pytest

from annotation.findings.crowd import find
from annotation.findings.stumps import verdict
from annotation.models import Question, Response
from annotation.robot import Reply
from tests.crowd import Browser
from tests.factories import add, campaign_on


class LastWordRobots:
    """Robot 1 answers with a question's last word. Any other is down. tests/system has a trained one."""

    def wake(self, campaign):
        pass

    def ask(self, campaign, image, question):
        return Reply("Echo", question.split()[-1].strip("?")) if campaign.robot == 1 else None


@pytest.fixture
def questions(dataset, settings):
    settings.STUMPER_ROBOT = f"{__name__}.LastWordRobots"
    add(dataset, [1, 2, 3])
    return campaign_on(dataset, "question", per_item=1, robot=1)


def ask(writer, text, **fields):
    return writer.send(path="ask/", text=text, exchange=writer.find(r'name="exchange" value="(.+?)"') or "", **fields)


def test_the_writer_hears_the_answer_may_try_again_and_gives_a_verdict(questions):
    writer = Browser(questions)
    assert "The robot says <strong>red</strong>" in ask(writer, "Is the ball red")
    assert "Say whether you fooled" in ask(writer, "Is the ball red")
    page = ask(writer, "Whose hat is blue?", fooled="yes")  # the verdict was on the other question
    assert ("<strong>blue</strong>" in page, "checked" in page, Response.objects.exists()) == (True, False, False)
    assert "Saved." in ask(writer, "Whose hat is blue?", fooled="yes")
    robot = {"robot": 1, "robot_name": "Echo", "robot_answer": "blue"}
    assert Response.objects.get().data == {"text": "Whose hat is blue?", **robot, "tries": 2, "fooled": "yes"}


def test_a_writer_cannot_put_words_in_the_robots_mouth(questions):
    writer = Browser(questions)
    ask(writer, "Is the ball red")
    forged = "x" + writer.find(r'name="exchange" value="(.+?)"')
    writer.send(text="Is the ball red", exchange=forged, fooled="yes")
    assert Response.objects.get().data == {"text": "Is the ball red?"}


def test_with_the_robot_down_the_question_is_kept(questions):
    questions.robot = 2
    questions.save()
    writer = Browser(questions)
    assert "Saved. The robot is away" in ask(writer, "Is the ball red")
    assert (Question.objects.get().text, bool(writer.ticket)) == ("Is the ball red?", True)
    assert find(questions).data["unheard"] == 1


def test_the_answers_settle_the_stump_rate(questions):
    answers, writer = campaign_on(questions.dataset, "answer", per_item=4, follows=questions), Browser(questions)
    for text in ("What shade is that red", "Which hat looks blue", "How many are green"):
        ask(writer, text)
        ask(writer, text, fooled="yes")
    for n in range(4):
        Browser(answers).answer(*["Red.", "the left one", "3"][: 2 if n == 3 else 3])
    [found] = find(questions).data["rounds"]
    assert [found[key] for key in ("questions", "claimed", "settled", "stumped", "right", "rate")] == [
        3,
        100,
        2,
        1,
        1,
        50,
    ]
    assert (round(found["low"], 1), round(found["high"], 1)) == (9.5, 90.5)


@pytest.mark.parametrize(
    ("said", "expected"),
    [("2 2 3 3 3 3 3 3 3 3", "right"), ("2 3 3 3 4 5 6 7 8 9", "stumped"), ("2 3 3 4 4 5 6 7 8 9", "unclear")],
)
def test_a_stump_needs_people_to_agree(said, expected):
    assert verdict("Two", said.split()) == expected
