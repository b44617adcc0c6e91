"""Every image's scores and the corpus's, from raw text, against the Java tools."""

import json
import random
from collections import defaultdict

import pytest
from pycocoevalcap.meteor.meteor import Meteor

from evaluation import score_captions
from evaluation.files.captions import read_references, read_results
from evaluation.ids import restrict
from evaluation.tokenizer import tokenize_line
from tests.evaluation.awkward import awkward_captions
from tests.evaluation.oracle import coco_2014, official_scores, tokenized
from tests.services import program


@pytest.fixture(scope="module")
def coco():
    return coco_2014("val")


@pytest.fixture(scope="module")
def check():
    program("java")
    meteor = Meteor()

    def check(references, results):
        report = score_captions(references, results)
        corpus, images = official_scores(references, results, meteor)
        assert report.scores == pytest.approx(corpus, abs=1e-9)
        for key, expected in images.items():
            assert [report.items[str(image)][key] for image in results] == pytest.approx(expected, abs=1e-9), key

    return check


def held_out(captions):
    return {key: texts[1:] for key, texts in captions.items()}, {key: texts[0] for key, texts in captions.items()}


def test_all_of_coco_is_tokenized_alike(coco):
    texts = [text for texts in coco.values() for text in texts]
    assert list(map(tokenize_line, texts)) == tokenized(texts)


@pytest.mark.parametrize("glue", [0, 0.3])
def test_awkward_text_is_tokenized_alike(glue):
    texts = awkward_captions(5_000, seed=1, glue=glue)
    assert list(map(tokenize_line, texts)) == tokenized(texts)


def test_coco(check, coco):
    check(*held_out(dict(random.Random(1).sample(sorted(coco.items()), 2_000))))


def test_paragraphs(check, coco):
    rows = random.Random(2).sample(sorted(coco.values()), 600)
    check(*held_out({n: [" ".join(row[k] for row in rows[n::60]) for k in range(3)] for n in range(60)}))


def test_awkward_text(check):
    a, b, c = (awkward_captions(1_000, seed) for seed in range(3))
    check(*held_out({n: [a[n], b[n], c[n] + a[n]] for n in range(1_000)}))


def test_empty_identical_and_repeating_captions(check):
    texts = [
        "",
        ".",
        "a",
        "a a a a a a",
        "dog dogs dog",
        "a dog",
        "A dog.",
        "a man on a horse on a beach",
        "1 1/2 cups",
    ]
    pairs = list(enumerate((ours, theirs) for ours in texts for theirs in texts))
    check({n: [theirs] for n, (_, theirs) in pairs}, {n: ours for n, (ours, _) in pairs})


def test_flickr8k(check, real_data):
    captions = defaultdict(list)
    for line in (real_data / "flickr8k/Flickr8k_text/Flickr8k.token.txt").read_text().splitlines()[:5_000]:
        name, text = line.split("\t")
        captions[name[:-2]].append(text)
    check(*held_out(captions))


def test_model_outputs(check, real_data):
    results = read_results(real_data / "coco_val2017/results/captions_val2017_lstm_results.json")
    references = read_references(real_data / "coco_val2017/annotations/captions_val2017.json")
    check(restrict(references, results, "results"), results)


def test_the_known_answer(coco, real_data):
    rows = json.loads((real_data / "coco_val2017/results/captions_val2014_fakecap_results.json").read_bytes())
    scores = score_captions(coco, {row["image_id"]: row["caption"] for row in rows}, None, subset=True).scores
    bleu = {"Bleu_1": 0.5793995755, "Bleu_2": 0.4043912974, "Bleu_3": 0.2785363857, "Bleu_4": 0.1908290438}
    known = {**bleu, "METEOR": 0.1952546718, "ROUGE_L": 0.3962526936, "CIDEr": 0.5997905185}
    assert {key: scores[key] for key in known} == pytest.approx(known, abs=1e-6)
    assert scores["SPICE-spaCy"] == pytest.approx(0.133, abs=0.005)
