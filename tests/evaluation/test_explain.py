import json

import pytest

from evaluation import explain_answer, explain_caption, score_captions


def test_a_caption_has_the_scores_that_it_has_in_its_split(captions, outputs, caption_files, tmp_path):
    found = explain_caption(outputs[1], captions[1], caption_files[0], tmp_path / "cache")
    assert found["scores"] == pytest.approx(score_captions(captions, outputs, None).items["1"])
    assert json.loads(json.dumps(found, allow_nan=False)) == found


def test_the_working(captions):
    found = explain_caption("Two dogs on a sofa.", ["A bus.", "Two dogs are on the couch.", "A dog"], captions)
    bigrams = found["bleu"]["orders"][1]["ngrams"]
    assert [each["text"] for each in bigrams if each["matched"]] == ["two dogs"]
    weights = {each["text"]: each["idf"] for each in found["cider"]["ngrams"]}
    assert weights["a"] == 0 < weights["sofa"]
    assert found["rouge"]["common_lengths"] == [1, 3, 1]
    assert found["meteor"]["reference"] == 1
    assert {"candidate": [4, 5], "reference": [5, 6], "stage": "synonym"} in found["meteor"]["matches"]
    assert found["spice"]["candidate"]["relations"] == [{"subject": 0, "label": "on", "object": 1, "matched": True}]
    assert [each["label"] for each in found["spice"]["references"]["objects"] if not each["matched"]] == ["bus"]


@pytest.mark.parametrize(("caption", "reference"), [("", "a dog"), ("a dog", ""), ("", "")])
def test_empty_texts_are_explained(caption, reference):
    found = explain_caption(caption, [reference])
    assert found["meteor"]["matches"] == []
    assert json.loads(json.dumps(found, allow_nan=False)) == found


def test_without_the_parser_the_rest_is_explained(no_parser):
    found = explain_caption("a dog", ["a dog"])
    assert "spice" not in found
    assert found["meteor"]["score"] == 1


def test_an_answer():
    found = explain_answer("Two.", ["2", "two", *["3"] * 8])
    assert (found["compared"], found["matches"]) == ("2", 2)
    assert found["answers"][1] == {"text": "two", "compared": "2", "matched": True}
    assert [found["scores"]["accuracy"], found["rules"]["simple"]] == pytest.approx([60, 200 / 3])
    assert json.loads(json.dumps(found)) == found
