import re

import pytest

from evaluation import score_captions
from evaluation.errors import InputError
from evaluation.metrics.spice.graph import Graph
from evaluation.metrics.spice.parser import parse
from evaluation.tasks import TASKS
from evaluation.tokenizer import tokenize_line


def facts(tuples):
    return {tuple(concept.label for concept in fact) for fact in Graph(tuples).facts}


@pytest.mark.parametrize(
    ("caption", "expected"),
    [
        ("a young girl standing on a tennis court", "girl young, court tennis, girl stand_on court"),
        ("two dogs chase a ball", "dog two, dog chase ball"),
        ("the sky is blue", "sky blue"),
        ("a black and white cat", "cat black, cat white"),
        ("a man is holding his hat", "man hold hat, man have hat"),
        ("the kite is flown by a child", "child fly kite"),
        ("lots of bananas on a table", "banana lots, banana on table"),
        ("a bus is in front of a building", "bus in_front_of building"),
        ("a bench next to a tree", "bench next_to tree"),
        ("a woman is wearing a hat and a scarf", "woman wear hat, woman wear scarf"),
        ("a tree with green leaves", "tree with leaf, leaf green"),
        ("cone on the road", "cone on road"),
    ],
)
def test_tuples(caption, expected):
    wanted = [tuple(word.replace("_", " ") for word in each.split()) for each in expected.split(", ")]
    assert facts(parse([caption])[0]) == facts(wanted)


def test_synonyms_merge():
    merged = facts([("sofa", "big"), ("couch", "large"), ("cat", "on", "couch")])
    assert merged == {("couch/sofa",), ("cat",), ("couch/sofa", "big/large"), ("cat", "on", "couch/sofa")}


def test_a_fact_must_match_in_every_place():
    ours = Graph([("cat", "on", "sofa"), ("sofa", "on", "cat"), ("cat", "red")])
    assert ours.found_in(Graph([("cat", "on", "couch"), ("couch", "red")])) == [True, True, True, False, False]


def test_sub_scores():
    scores = score_captions({1: ["two brown dogs on a couch"]}, {1: "two black dogs on a sofa"}, ["spice"]).scores
    parts = {"": 0.8, ":Object": 1, ":Attribute": 0.5, ":Relation": 1, ":Cardinality": 1, ":Color": 0}
    assert scores == pytest.approx({f"SPICE-spaCy{part}": value for part, value in parts.items()})


def test_tuples_are_close_to_the_official_parsers(real_data):
    def with_ends(tuples):
        return {*tuples, *((word,) for each in tuples for word in each[::2])}

    rows = [
        line.split("\t") for line in (real_data / "spice_oracle/SPICE_parsing_outputs.txt").read_text().splitlines()
    ]
    shared = total = 0
    for (_, graph), ours in zip(rows, parse([tokenize_line(text) for text, _ in rows]), strict=True):
        theirs = with_ends(
            [tuple(each.replace(" , is ,", " ,").split(" , ")) for each in re.findall(r"\( (.*?) \)", graph)]
        )
        shared, total = shared + len(theirs & with_ends(ours)), total + len(theirs) + len(with_ends(ours))
    assert 2 * shared / total > 0.8


def test_without_the_parser_a_task_leaves_the_column_out(no_parser, caption_files):
    report = TASKS["captioning"].score(*caption_files)
    assert "METEOR" in report.scores
    assert "SPICE-spaCy" not in report.scores
    assert "stumper score setup" in report.notes[-1]


def test_without_the_parser_asking_for_spice_gives_the_fix(no_parser, captions, outputs):
    with pytest.raises(InputError, match="stumper score setup"):
        score_captions(captions, outputs, ["spice"])
