import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation import CaptionScorer, caption_ceiling, score_captions
from evaluation.errors import InputError
from evaluation.metrics import STANDARD
from evaluation.tasks import TASKS

WORDS = st.sampled_from(["a", "the", "dog", "dogs", "puppy", "runs", "running", "on", "grass", "man", "guy", "."])
SENTENCES = st.lists(WORDS, max_size=9).map(" ".join)
IMAGES = st.lists(st.tuples(SENTENCES, st.lists(SENTENCES, min_size=1, max_size=3)), min_size=1, max_size=4)


@given(IMAGES)
def test_scores_are_bounded_and_ignore_the_order_of_images(images):
    results, references = (dict(enumerate(side)) for side in zip(*images, strict=True))
    report = score_captions(references, results)
    assert all(0 <= score <= (10 if key == "CIDEr" else 1) + 1e-9 for key, score in report.scores.items())
    assert score_captions(dict(reversed(references.items())), results).scores == pytest.approx(report.scores)


@given(st.lists(st.text(max_size=20), min_size=2, max_size=4))
def test_any_text_is_scored(texts):
    scores = score_captions({1: texts[1:]}, {1: texts[0]}, None).scores
    assert np.isfinite(list(scores.values())).all()
    assert "SPICE-spaCy" in scores


def test_a_training_loop_scores_any_images_any_number_of_times(captions, outputs):
    scorer = CaptionScorer(captions, STANDARD)
    items, rewards = scorer.score(outputs).items, scorer.score_each([3, 1, 3], [outputs[3], outputs[1], outputs[3]])
    for key, values in rewards.items():
        assert values == pytest.approx([items[image][key] for image in "313"])


def test_empty_results_get_a_note(captions, outputs):
    assert score_captions(captions, {**outputs, 2: " "}, ["bleu"]).notes == ["Empty results: 1 of 3."]


def test_batches_do_not_change_scores(captions, outputs, monkeypatch):
    whole = score_captions(captions, outputs, None)
    monkeypatch.setattr("evaluation.corpus.BATCH_SIZE", 1)
    assert score_captions(captions, outputs, None) == whole


def test_a_task_prepares_references_once(caption_files, tmp_path, monkeypatch):
    first = TASKS["captioning"].score(*caption_files, tmp_path / "cache")
    assert any((tmp_path / "cache").iterdir())
    assert {column.key for column in TASKS["captioning"].columns} <= first.scores.keys()
    monkeypatch.setattr("evaluation.cache._write", lambda *_: pytest.fail("prepared again"))
    assert TASKS["captioning"].score(*caption_files, tmp_path / "cache") == first


def test_a_damaged_cache_is_made_again(captions, outputs, tmp_path):
    first = score_captions(captions, outputs, cache=tmp_path)
    files = list(tmp_path.rglob("*.v*"))
    for path in files:
        path.write_bytes(path.read_bytes()[:-9])
    assert files
    assert score_captions(captions, outputs, cache=tmp_path) == first


def test_changed_references_have_their_own_cache_and_signature(captions, outputs, tmp_path):
    first = score_captions(captions, outputs, cache=tmp_path)
    captions[1][0] = outputs[1]
    second = score_captions(captions, outputs, cache=tmp_path)
    assert second == score_captions(captions, outputs)
    assert second.signature != first.signature


@pytest.mark.parametrize(
    ("references", "results", "metrics", "message"),
    [
        ({1: "a dog"}, {1: "a dog"}, STANDARD, "needs a list"),
        ({1: []}, {1: "a dog"}, STANDARD, "needs a list"),
        ({1: ["a dog"]}, {1: ["a dog"]}, STANDARD, "must be one text"),
        ({1: ["a dog"]}, {1: "a" * 6_000}, STANDARD, "5,000 characters"),
        ({1: ["a " * 2_000]}, {1: "a " * 2_000}, STANDARD, "repeat too many words"),
        ({1: ["a dog"]}, {1: "a dog"}, ["blue"], "no metric called 'blue'"),
        ({1: ["a dog"]}, {1: "a dog"}, [], "at least one metric"),
    ],
)
def test_bad_input_is_named(references, results, metrics, message):
    with pytest.raises(InputError, match=message):
        score_captions(references, results, metrics)


def test_the_human_ceiling_holds_out_each_reference_in_turn(captions):
    rounds = [
        score_captions(
            {key: texts[:n] + texts[n + 1 :] for key, texts in captions.items()},
            {key: texts[n] for key, texts in captions.items()},
        ).scores["CIDEr"]
        for n in range(3)
    ]
    ceiling = caption_ceiling({**captions, 4: ["All alone."]})
    assert ceiling.scores["CIDEr"] == pytest.approx(np.mean(rounds))
    assert "left out: 1" in ceiling.notes[1]
    with pytest.raises(InputError, match="two or more"):
        caption_ceiling({4: ["All alone."]})
