"""What goes wrong for users of the official tools."""

import json

import pytest

from evaluation import score_captions, score_vqa
from evaluation.errors import InputError
from evaluation.tasks import TASKS


@pytest.mark.parametrize("line_break", ["\n", "\r", "\r\n", "\v", "\f", "\u2028", "\u2029"])
def test_a_line_break_is_a_space(captions, outputs, line_break):
    broken = {**outputs, 1: outputs[1].replace(" ", line_break)}
    assert score_captions(captions, broken).items == score_captions(captions, outputs).items


def test_one_image_gets_a_note_and_can_borrow_the_idf(captions, outputs):
    alone = score_captions(captions, {1: outputs[1]}, ["cider"], subset=True)
    assert alone.scores["CIDEr"] == 0
    assert "(IDF) are unreliable" in alone.notes[0]
    borrowed = score_captions(captions, {1: outputs[1]}, ["cider"], subset=True, idf=captions)
    assert borrowed.scores == pytest.approx(score_captions(captions, outputs, ["cider"]).items["1"])
    assert borrowed.signature != alone.signature


def test_missing_results_are_named_unless_the_subset_is_asked_for(captions, outputs):
    del outputs[2]
    with pytest.raises(InputError, match=r"no result for 1 of 3 ids: 2\. .*--subset"):
        score_captions(captions, outputs)
    assert list(score_captions(captions, outputs, subset=True).items) == ["1", "3"]


@pytest.mark.parametrize(("extra", "message"), [(3, "more than once: 3"), (77, "not in the references: 77")])
def test_duplicate_and_unknown_ids_are_named(caption_files, write, extra, message):
    references, results = caption_files
    wrong = write("mine.json", [*json.loads(results.read_text()), {"image_id": extra, "caption": "a cat"}])
    with pytest.raises(InputError, match=f"mine.json: .*{message}"):
        TASKS["captioning"].score(references, wrong)


def test_ids_may_be_strings_on_one_side(captions, outputs):
    as_text = {str(key): text for key, text in outputs.items()}
    assert score_captions(captions, as_text) == score_captions(captions, outputs)


def test_unsorted_ids_keep_their_own_spice(captions, outputs):
    backwards = score_captions(dict(reversed(captions.items())), outputs, ["spice"]).items
    assert backwards == {
        str(key): score_captions({key: captions[key]}, {key: text}, ["spice"]).scores for key, text in outputs.items()
    }
    assert len({scores["SPICE-spaCy"] for scores in backwards.values()}) == 3


@pytest.mark.parametrize(
    ("text", "matches"), [("", False), ("a ||| dog", True), ("a dog on the grass and " * 15, True)]
)
def test_odd_captions_are_scored(captions, outputs, text, matches):
    scores = score_captions(captions, {**outputs, 1: text}, None).items["1"]
    assert [scores[key] > 0 for key in ("Bleu_1", "METEOR", "ROUGE_L", "SPICE-spaCy")] == [matches] * 4


@pytest.mark.parametrize("content", ["", "[]", "{}", "\n", "image_id,caption\n"])
def test_no_results_at_all(caption_files, write, content):
    with pytest.raises(InputError, match=r"mine\.json is empty"):
        TASKS["captioning"].score(caption_files[0], write("mine.json", content))


def test_a_decimal_comma_a_space_in_the_folder_and_nowhere_to_write(stumper, caption_files, tmp_path, write):
    expected = stumper("captions", *caption_files, "--metrics", "meteor", "--json").stdout
    (tmp_path / "my files").mkdir()
    moved = [path.rename(tmp_path / "my files" / path.name) for path in caption_files]
    unwritable = str(write("a file", "") / "home")
    done = stumper("captions", *moved, "--metrics", "meteor", "--json", LC_ALL="de_DE.UTF-8", STUMPER_HOME=unwritable)
    assert json.loads(done.stdout) == json.loads(expected)


@pytest.mark.parametrize("answer", ["Yes", "yes!", "Yes."])
def test_yes_is_yes_unless_the_official_rule_is_named(answer):
    assert score_vqa({1: ["yes"] * 10}, {1: answer}).scores["accuracy"] == 100
    assert score_vqa({1: ["yes"] * 10}, {1: answer}, "official").scores["accuracy"] == 0


def test_answers_need_no_answer_id(write):
    annotations = write("a.json", {"annotations": [{"question_id": 5, "answers": [{"answer": "red"}] * 10}]})
    report = TASKS["vqa"].score(annotations, write("r.json", [{"question_id": 5, "answer": "red"}]))
    assert report.scores["accuracy"] == 100


def test_the_table_says_that_it_multiplies_by_100(stumper, caption_files, captions, outputs):
    cider = score_captions(captions, outputs, ["cider"]).scores["CIDEr"]
    table = stumper("captions", *caption_files, "--metrics", "cider").stdout
    assert cider > 1
    assert f"{100 * cider:.2f}" in table
    assert "x 100" in table
