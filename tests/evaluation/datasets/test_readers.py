import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.datasets import read_dataset_file
from evaluation.datasets.contents import split_named_in
from evaluation.errors import InputError
from evaluation.question_types import OPENINGS, question_type


@pytest.mark.parametrize(
    "text",
    [
        "a.jpg#0\tA dog, running .\nb.jpg#0\tA café .\n",
        "a.jpg#0\tA dog, running .\r\n\r\nb.jpg#0\tA café .",
        'image,caption\na.jpg,"A dog, running ."\nb.jpg,A café .\n',
        "My captions;;\nimage;caption;\na.jpg;A dog, running .;\n;;\nb.jpg;A café .;\n",
        'Note,Caption,Photo\nseen,"A dog, running .",a.jpg\n,A café .,b.jpg\n',
        "a.jpg#0\tA dog, running .\tchecked\nb.jpg#0\tA café .\t\n",
        "image_name| comment_number| comment\na.jpg| 0| A dog, running .\nb.jpg| 0| A café .\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_flickr_captions_as_people_save_them(text, encoding):
    contents = read_dataset_file("captions.txt", text.encode(encoding))
    assert [(row.image_id, row.caption) for row in contents.captions] == [
        ("a.jpg", "A dog, running ."),
        ("b.jpg", "A café ."),
    ]
    assert contents.unread_lines == []


@pytest.mark.parametrize(
    ("name", "split"),
    [
        ("captions_val2017.json", "val"),
        ("Flickr_8k.devImages.txt", "val"),
        ("FLICKR_8K.TRAINIMAGES.TXT", "train"),
        ("image_info_test-dev2017.json", "test"),
        ("trainval.txt", ""),
        ("contest.json", ""),
        ("train_and_test.txt", ""),
    ],
)
def test_the_split_in_a_name(name, split):
    assert split_named_in(name) == split


keys = st.sampled_from(
    [
        "images",
        "annotations",
        "questions",
        "answers",
        "sentences",
        "caption",
        "image_id",
        "id",
        "question_id",
        "question",
        "file_name",
        "filename",
        "split",
        "raw",
        "answer",
        "info",
        "license",
        "licenses",
        "data_subtype",
    ]
)
leaves = st.none() | st.integers(-1, 3) | st.sampled_from(["", "1", "a.jpg", "train", "\0"])
documents = st.recursive(leaves, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=4))


@given(st.binary() | st.dictionaries(keys, documents).map(lambda value: json.dumps(value).encode()))
def test_any_file_is_read_or_refused_by_name(data):
    try:
        contents = read_dataset_file("some.file", data)
        list(contents.answer_sets)
    except InputError as error:
        assert str(error).startswith("some.file")
    else:
        assert contents.name == "some.file"


def test_question_types_are_the_official_ones(real_data):
    folder = real_data / "vqa_v2"
    assert set((folder / "mscoco_question_types.txt").read_text().splitlines()) == OPENINGS | {"none of the above"}
    questions = json.loads(next(folder.glob("*questions.json")).read_text())["questions"]
    annotations = json.loads(next(folder.glob("*annotations.json")).read_text())["annotations"]
    official = {row["question_id"]: row["question_type"] for row in annotations}
    agreed = sum(question_type(row["question"]) == official[row["question_id"]] for row in questions)
    assert agreed / len(questions) > 0.99
