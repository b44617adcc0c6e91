import csv
import io
import json
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from evaluation.errors import InputError
from evaluation.files import captions, vqa

RESULTS = {"1": "un café, noir", "2": "a dog"}
ROWS = [{"image_id": int(key), "caption": text} for key, text in RESULTS.items()]
SHEET = 'image_id,caption\n1,"un café, noir"\n2,a dog\n'

reusing_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.mark.parametrize(
    "content",
    [
        ROWS,
        RESULTS,
        {"annotations": ROWS},
        [{**row, "image_id": float(row["image_id"]), "id": 9} for row in ROWS],
        json.dumps(ROWS, ensure_ascii=False).encode("utf-8-sig"),
        json.dumps(ROWS, indent=2).encode("utf-16"),
        "\r\n\r\n".join(map(json.dumps, ROWS)),
        SHEET,
        SHEET.replace("\n", "\r"),
        SHEET.encode("utf-8-sig"),
        SHEET.encode("cp1252"),
        "image_id\tcaption\r\n1\tun café, noir\r\n2\ta dog".encode("utf-16"),
        "My results;;\n;;\nCaption; Image ID;\nun café, noir;1.0;\n;;\na dog; 2;\n",
        ',image_id,caption\n0,1,"un café, noir"\n1,2,a dog\n',
    ],
)
def test_every_form_gives_the_same_results(write, content):
    assert captions.read_results(write("results", content)) == RESULTS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ([ROWS[0], {"image_id": 2}], "entry 2: `caption` is missing"),
        ([{"image_id": 1, "caption": 5}], r"\$\[0\].caption"),
        ('[\n{"image_id": 1,\n"caption": a}]', "line 3"),
        ('{"image_id": 1, "caption": "a"}\n{"image_id": 2}', "line 2: `caption` is missing"),
        ("image_id,caption\n1,a dog, a cat\n", "line 2: more cells than columns"),
        ('image_id,caption\n1,"a dog\n2,a cat\n', "line 2"),
        ("picture,text\n1,a dog\n", "columns `image_id` and `caption`"),
        ('[{"image_id": 1, "caption": "café"}]'.encode("cp1252"), "as UTF-8"),
        (b'\xef\xbb\xbf[{"image_id": 1, "caption": "caf\xe9"}]', "as UTF-8"),
    ],
)
def test_a_mistake_is_named_with_its_place(write, content, message):
    with pytest.raises(InputError, match=f"mine.txt.*{message}"):
        captions.read_results(write("mine.txt", content))


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read gone\.json"):
        captions.read_results(tmp_path / "gone.json")


def test_vizwiz_captions_that_were_rejected_are_dropped(write):
    rows = [*ROWS, {**ROWS[0], "is_rejected": True}, {**ROWS[1], "is_precanned": True}]
    assert captions.read_references(write("r.json", rows)) == {key: [text] for key, text in RESULTS.items()}


@pytest.mark.parametrize(
    "content",
    [
        {"annotations": [{"question_id": 7, "answers": [{"answer": "2"}, {"answer": "two"}]}]},
        [{"question_id": "7", "answers": [2, "two"]}],
        {"7": ["2", "two"]},
        "question_id,answer\n7,2\n7,two\n",
    ],
)
def test_every_form_gives_the_same_answers(write, content):
    assert vqa.read_annotations(write("annotations", content))[0] == {"7": ["2", "two"]}


@reusing_files
@given(st.lists(st.text("ab é,;\t\"'\n"), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_a_spreadsheet_round_trip(write, texts, delimiter):
    sheet = io.StringIO()
    csv.writer(sheet, delimiter=delimiter, quoting=csv.QUOTE_ALL).writerows(
        [("image_id", "caption"), *enumerate(texts)]
    )
    assert list(captions.read_results(write("results.csv", sheet.getvalue())).values()) == texts


@reusing_files
@given(st.sampled_from([SHEET, json.dumps(ROWS)]), st.integers(0, 80), st.binary(max_size=4))
def test_a_damaged_file_is_read_or_refused(write, text, place, damage):
    content = text.encode()
    with suppress(InputError):
        results = captions.read_results(write("results", content[:place] + damage + content[place + 1 :]))
        assert all(isinstance(text, str) for text in results.values())
