import csv
import json
import subprocess
import sys

import pytest

from evaluation import score_captions


def printed(done):
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture
def answer_files(write):
    annotations = write("answers.csv", "question_id,answer\n" + "1,yes\n" * 10 + "2,red\n" * 10)
    return annotations, write("said.json", {1: "Yes", 2: "blue"})


def test_captions_as_json(stumper, caption_files, captions, outputs):
    found, report = (
        printed(stumper("captions", *caption_files, "--json", "--per-item")),
        score_captions(captions, outputs, None),
    )
    assert found["scores"] == pytest.approx(report.scores)
    assert found["items"]["2"] == pytest.approx(report.items["2"])
    assert found["signature"] == report.signature
    assert found["intervals"].keys() == found["scores"].keys()


def test_a_csv_table_is_alone_on_standard_output(stumper, caption_files):
    done = stumper("captions", *caption_files, "--metrics", "rouge", "--per-item", "--format", "csv")
    assert [row[0] for row in csv.reader(done.stdout.splitlines())] == ["Id", "1", "2", "3"]
    assert "Signature: " in done.stderr


def test_vqa(stumper, answer_files):
    found = printed(stumper("vqa", *answer_files, "--json"))
    assert found["scores"] == {"accuracy": 50}
    assert "items" not in found
    assert printed(stumper("vqa", *answer_files, "--rule", "official", "--json"))["scores"] == {"accuracy": 0}


def test_bad_input_is_one_message_and_status_2(stumper, caption_files, write):
    done = stumper("captions", caption_files[0], write("mine.json", {1: "a dog"}))
    assert (done.returncode, done.stdout) == (2, "")
    [message] = done.stderr.splitlines()
    assert "mine.json has no result for 2 of 3 ids: 2, 3" in message


def test_compare(stumper, caption_files, answer_files, write):
    worse = write("worse.json", dict.fromkeys([1, 2, 3], "nothing"))
    table = stumper("compare", *caption_files, worse, "--metrics", "rouge", "--format", "csv").stdout
    [row] = csv.DictReader(table.splitlines())
    assert float(row["Difference"]) == -float(row["First"]) < 0
    found = printed(stumper("compare", *answer_files, write("better.json", {1: "yes", 2: "red"}), "--vqa", "--json"))
    assert found["comparisons"]["accuracy"]["difference"] == 50


def test_agreement(stumper, caption_files, write):
    ratings = write("ratings.csv", "image_id;caption;rating\n1;a brown dog runs;4,5\n2;a bus;1\n3;a bus;2\n")
    table = stumper("agreement", caption_files[0], ratings, "--metrics", "rouge", "--format", "csv").stdout
    assert next(csv.DictReader(table.splitlines()))["Kendall tau-c"] == "100.00"


def test_human(stumper, answer_files, caption_files):
    assert printed(stumper("human", answer_files[0], "--vqa", "--json"))["scores"] == {"accuracy": 100}
    assert "results:human" in stumper("human", caption_files[0], "--metrics", "bleu").stdout


def test_explain(stumper):
    assert (
        printed(stumper("explain", "a dog", "a cat", "one dog", "--metrics", "bleu"))["bleu"]["orders"][0]["matched"]
        == 2
    )


def test_setup_has_nothing_to_do_the_second_time(stumper):
    assert stumper("setup").returncode == 0
    done = stumper("setup")
    assert (done.stdout.count("is ready"), done.stderr) == (2, "")


def test_scoring_loads_no_django(stumper, caption_files):
    done = stumper("captions", *caption_files, "--metrics", "bleu,meteor,rouge,cider", PYTHONPROFILEIMPORTTIME="1")
    modules = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "numpy" in modules
    assert not modules & {"django", "torch", "spacy"}


def test_importing_the_library_loads_nothing_heavy():
    code = "import sys, evaluation, evaluation.tasks, evaluation.tables; print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not modules & {"django", "torch", "spacy", "numba", "numpy", "scipy"}
