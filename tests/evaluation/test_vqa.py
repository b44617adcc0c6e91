import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation import VqaScorer, score_vqa
from evaluation.answers import normalize_answer
from evaluation.errors import InputError
from evaluation.files.vqa import read_annotations
from evaluation.tasks import TASKS
from evaluation.vqa.labels import Labels
from tests.evaluation.vqa_oracle import accuracy, official_vqa

PIECES = ["yes", "Yes", "two", "2", "a", "the", "dont", "don't", "1,000", "1.5", " ", " ", "\t", *".,-/?!'"]
ANSWERS = st.lists(st.sampled_from(PIECES), max_size=4).map("".join)


def score(answer, answers, rule="normalized"):
    return score_vqa({1: answers}, {1: answer}, rule).scores["accuracy"]


@pytest.mark.parametrize(
    ("text", "normal"),
    [
        ("The Two dogs.", "2 dogs"),
        ("1,000", "1000"),
        ("black/white", "black white"),
        ("t-shirt - red", "tshirt red"),
        ("1.5 ft.", "1.5 ft"),
        ("10:30", "10:30"),
        ("dont", "don't"),
        ("Im", "im"),
        ("somebody'd", "somebodyd"),
        ("." * 33, "."),
    ],
)
def test_normalizing(text, normal):
    assert normalize_answer(text) == normal


@pytest.mark.parametrize(("matches", "usual", "simple"), [(0, 0, 0), (1, 30, 100 / 3), (3, 90, 100), (4, 100, 100)])
def test_credit(matches, usual, simple):
    answers = ["cat"] * matches + ["dog"] * (10 - matches)
    assert [score("cat", answers), score("cat", answers, "simple")] == pytest.approx([usual, simple])


@pytest.mark.parametrize(
    ("answer", "answers", "expected"),
    [
        ("Yes", ["yes"] * 10, [100, 0, 100]),
        ("Yes", ["yes"] * 9 + ["no"], [100, 100, 100]),
        ("two", ["2"] * 10, [100, 0, 100]),
        ("none", ["none"] * 10, [0, 100, 100]),
        ("the cat", ["the cat"] * 10, [0, 100, 100]),
        ("hot,dog", ["hot dog"] * 9 + ["food"], [100, 100, 0]),
    ],
)
def test_where_the_rules_differ(answer, answers, expected):
    assert [score(answer, answers, rule) for rule in ("official-2017", "official", "mmf")] == expected


@given(st.lists(ANSWERS, min_size=1, max_size=4), st.randoms())
def test_the_official_rule_on_awkward_answers(pool, choose):
    answer, *answers = choose.choices(pool, k=11)
    assert score(answer, answers, "official") == pytest.approx(100 * accuracy(answer, answers))


def test_the_official_rule_on_real_answers(real_data):
    path = real_data / "vqa_v2/no_images/v2_mscoco_train2014_annotations.json"
    rows, choose = json.loads(path.read_bytes())["annotations"], random.Random(0)
    results = [
        {**row, "answer": choose.choice([str, str.title])(choose.choice(row["answers"])["answer"])} for row in rows
    ]
    answers, labels = read_annotations(path)
    report = score_vqa(answers, {row["question_id"]: row["answer"] for row in results}, "official", labels=labels)
    assert report.scores == official_vqa(rows, results)


@given(st.lists(ANSWERS, min_size=2, max_size=10))
def test_the_human_ceiling_scores_each_person_against_the_others(answers):
    each = [score(answer, answers[:n] + answers[n + 1 :], "simple") for n, answer in enumerate(answers)]
    assert VqaScorer({1: answers}).human_ceiling().scores["accuracy"] == pytest.approx(sum(each) / len(each))


def test_multiple_choice(write):
    annotations = write("a.json", [{"question_id": 1, "answers": ["red"] * 10}])
    asked = {"question_id": 1, "question": "What color is the bus?", "multiple_choices": ["red", "blue"]}
    answers, labels = read_annotations(annotations, write("q.json", {"questions": [asked]}))
    report = score_vqa(answers, {1: "Red"}, labels=labels)
    assert report.scores == {"accuracy": 100, "question_type:what color is the": 100}
    assert "multiple-choice" in report.signature
    with pytest.raises(InputError, match="answers to 1 are not among"):
        score_vqa(answers, {1: "green"}, labels=labels)


def test_answerability():
    answers = dict.fromkeys("abcd", ["x"] * 10)
    scorer = VqaScorer(answers, labels=Labels(answerable={"a": False, "b": True, "c": False, "d": True}))
    scores = scorer.score(dict.fromkeys("abcd", "x"), answerable={"a": 0.1, "b": 0.2, "c": 0.6, "d": 0.9}).scores
    assert [scores["unanswerable_ap"], scores["unanswerable_f1"]] == pytest.approx([100 * (1 + 2 / 3) / 2, 50])


def test_vizwiz(real_data, write, stumper):
    path = real_data / "vizwiz/VizWiz_VQA_v2_val.json"
    rows = json.loads(path.read_bytes())
    results = [{"image": row["image"], "answer": "unanswerable", "answerable": row["answerable"]} for row in rows]
    scores = json.loads(stumper("vqa", path, write("r.json", results), "--json").stdout)["scores"]
    expected = [accuracy("unanswerable", [each["answer"] for each in row["answers"]]) for row in rows]
    assert scores["accuracy"] == pytest.approx(100 * sum(expected) / len(rows))
    assert scores["unanswerable_ap"] == scores["unanswerable_f1"] == 100


def test_a_task_prepares_answers_once(write, tmp_path, monkeypatch):
    annotations = write("a.json", [{"question_id": 1, "answer_type": "other", "answers": ["red"] * 2 + ["tan"] * 8}])
    results = write("r.json", [{"question_id": 1, "answer": "Red"}])
    first = TASKS["vqa"].score(annotations, results, tmp_path / "cache")
    assert first.scores == pytest.approx({"accuracy": 60, "answer_type:other": 60})
    monkeypatch.setattr("evaluation.vqa.given.read_annotations", lambda *_: pytest.fail("prepared again"))
    assert TASKS["vqa"].score(annotations, results, tmp_path / "cache") == first


def test_too_few_answers_get_a_note():
    assert "fewer than 4 answers" in score_vqa({1: ["red"] * 3}, {1: "red"}).notes[0]
