import pytest
from pycocoevalcap.tokenizer.ptbtokenizer import PTBTokenizer
from pycocotools.coco import COCO

from benchmarks.scoring.official import scorer
from evaluation import compat, score_captions
from evaluation.errors import InputError
from tests.services import program


@pytest.fixture
def coco(write, captions):
    texts = [(key, text) for key, texts in captions.items() for text in texts]
    rows = [{"id": n, "image_id": key, "caption": text} for n, (key, text) in enumerate(texts)]
    return COCO(write("coco.json", {"info": {}, "images": [{"id": key} for key in captions], "annotations": rows}))


def loaded(coco, outputs):
    return coco.loadRes([{"image_id": key, "caption": text} for key, text in outputs.items()])


def test_the_tokenizer(coco):
    program("java")
    assert compat.PTBTokenizer().tokenize(coco.imgToAnns) == PTBTokenizer().tokenize(coco.imgToAnns)


@pytest.mark.parametrize("metric", ["bleu", "meteor", "rouge", "cider"])
def test_compute_score_takes_text_as_it_is(captions, outputs, metric):
    program("java")
    res = {key: [f"The  {text}."] for key, text in outputs.items()}
    official, ours = scorer(metric), getattr(compat, metric.title())()
    (expected, expected_each), (score, each) = official.compute_score(captions, res), ours.compute_score(captions, res)
    assert score == pytest.approx(expected)
    assert list(each) == [pytest.approx(value) for value in expected_each]
    assert (ours.method(), type(each)) == (official.method(), type(expected_each))


def test_coco_eval_cap(coco, captions, outputs):
    evaluator, report = compat.COCOEvalCap(coco, loaded(coco, outputs)), score_captions(captions, outputs, None)
    evaluator.evaluate()
    assert evaluator.eval == pytest.approx({key: score for key, score in report.scores.items() if ":" not in key})
    assert evaluator.eval["SPICE"] == evaluator.eval["SPICE-spaCy"]
    assert [image["image_id"] for image in evaluator.evalImgs] == [1, 2, 3]
    assert evaluator.imgToEval[2]["CIDEr"] == pytest.approx(report.items["2"]["CIDEr"])
    assert evaluator.imgToEval[2]["SPICE"]["All"]["f"] == pytest.approx(report.items["2"]["SPICE-spaCy"])


def test_coco_eval_cap_on_some_images(coco, outputs):
    evaluator = compat.COCOEvalCap(coco, loaded(coco, {3: outputs[3]}))
    with pytest.raises(InputError, match="no result for the images 1, 2"):
        evaluator.evaluate()
    evaluator.params["image_id"] = evaluator.cocoRes.getImgIds()
    evaluator.evaluate()
    assert list(evaluator.imgToEval) == [3]
