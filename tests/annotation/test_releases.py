import json
from operator import itemgetter

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pycocotools.coco import COCO

from annotation.imports import import_files
from annotation.imports.inputs import files_at
from annotation.releases import folders
from annotation.releases.make import make_release
from evaluation.errors import InputError
from tests.crowd import Browser
from tests.factories import add, campaign_on, coco, file, new_dataset, vqa_files


def read(release, path):
    with folders.opened(release, images=False) as folder:
        return json.loads((folder.path / path).read_text("ascii"))


def import_paths(dataset, *paths):
    return import_files(dataset, [file for path in paths for file in files_at(path)])


def by(key, rows):
    return sorted(rows, key=itemgetter(key))


def test_coco_survives_import_and_export(dataset, real_data, tmp_path):
    source = real_data / "coco_val2017/annotations/captions_val2017_with_images.json"
    import_paths(dataset, source, real_data / "coco_val2017/val2017")
    folders.export(make_release(dataset), tmp_path)
    before, after = COCO(source), COCO(tmp_path / "val/captions.json")
    assert after.anns == before.anns
    unmeasured = {"width": 0, "height": 0}  # the sample's photos are smaller than its file says
    assert {key: image | unmeasured for key, image in after.imgs.items()} == {
        key: image | unmeasured for key, image in before.imgs.items()
    }
    assert all((tmp_path / "images" / image["file_name"]).is_file() for image in after.imgs.values())
    assert after.loadRes([{"image_id": next(iter(after.imgs)), "caption": "a dog"}]).anns


def test_vqa_survives_import_and_export(dataset, real_data):
    folder = real_data / "vqa_v2"
    sources = {"questions": next(folder.glob("*questions.json")), "annotations": next(folder.glob("*annotations.json"))}
    import_paths(dataset, *sources.values(), folder / "train2014")
    release = make_release(dataset)
    for name, source in sources.items():
        before, after = json.loads(source.read_text()), read(release, f"train/{name}.json")
        assert by("question_id", after[name]) == by("question_id", before[name])
        assert after.keys() >= before.keys()


text = st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1).filter(str.strip)


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(st.dictionaries(st.integers(0, 10**12), st.lists(text, min_size=1, max_size=3), min_size=1, max_size=3))
def test_any_ids_and_text_survive(db, captions):
    with transaction.atomic():
        add(dataset := new_dataset(), captions, file("c.json", coco(captions)))
        exported = read(make_release(dataset), "train/captions.json")["annotations"]
        transaction.set_rollback(True)
    assert by("id", exported) == by("id", coco(captions)["annotations"])


def test_a_release_can_be_imported_elsewhere(dataset, tmp_path):
    add(dataset, [1], file("c.json", coco({1: ["A dog."]})), *vqa_files({5: (1, "Is it?", ["yes", "no"])}))
    add(dataset, [2], file("c.json", coco({2: ["A cat."]})), split="test")
    folders.export(first := make_release(dataset), tmp_path)
    import_paths(copy := new_dataset(), tmp_path / "images", *sorted(tmp_path.glob("*/*.json")))
    second = make_release(copy)
    assert second.items == first.items
    for path in ("test/captions.json", "train/captions.json", "train/annotations.json"):
        assert read(second, path)["annotations"] == read(first, path)["annotations"]


def test_a_release_never_changes_and_ids_stay(dataset):
    add(dataset, [1], file("c.json", coco({1: ["A dog."]})))
    add(dataset, ["new"])
    campaign = campaign_on(dataset, "caption", per_item=1)
    worker = Browser(campaign)
    worker.send(text="A brown dog runs across a wide green field")
    first = make_release(dataset)
    assert make_release(dataset) == first
    before = read(first, "train/captions.json")["annotations"]

    worker.send(text="A small cat sleeps on a soft red chair")
    second = make_release(dataset)
    after = read(second, "train/captions.json")["annotations"]
    assert (second.number, len(before), len({row["id"] for row in after})) == (2, 2, 3)
    assert second.content_hash != first.content_hash
    assert read(first, "train/captions.json")["annotations"] == before == after[:2]


def test_collected_answers_get_the_official_labels_and_unfinished_questions_wait(dataset):
    add(dataset, [1], *vqa_files({1: (1, "How many people are in the bus?", []), 2: (1, "Is it red?", [])}))
    campaign = campaign_on(dataset, "answer", per_item=3)
    for answer in ("2", "Many.", "2"):
        worker = Browser(campaign)
        while worker.ticket:
            skips = answer == "Many." and "Is it red?" in worker.page
            worker.send(path="pass/" * skips, text=answer, confidence="maybe")
    release = make_release(dataset)
    assert release.card["unanswered"] == 1
    assert read(release, "train/annotations.json")["annotations"] == [
        {
            "question_id": 1,
            "image_id": 1,
            "question_type": "how many people are in",
            "answer_type": "number",
            "multiple_choice_answer": "2",
            "answers": [
                {"answer": answer, "answer_confidence": "maybe", "answer_id": n}
                for n, answer in enumerate(["2", "many", "2"], 1)
            ],
        }
    ]


def test_an_empty_dataset_and_a_used_folder_are_refused(dataset, tmp_path):
    with pytest.raises(InputError, match="is empty"):
        make_release(dataset)
    add(dataset, [1])
    (tmp_path / "thesis.tex").write_text("mine")
    with pytest.raises(InputError, match="exists already"):
        folders.export(make_release(dataset), tmp_path)
