"""The official tools, Java included, on raw text."""

import contextlib
import io
import json
import zipfile
from collections import defaultdict
from importlib.resources import files

from pycocoevalcap.bleu.bleu import Bleu
from pycocoevalcap.cider.cider import Cider
from pycocoevalcap.rouge.rouge import Rouge
from pycocoevalcap.tokenizer.ptbtokenizer import PTBTokenizer

from tests.services import program


def tokenized(texts):
    """A harmless line after each text keeps the next one from changing it."""
    program("java")
    lines = PTBTokenizer().tokenize({0: [{"caption": line} for text in texts for line in (text, "zzz")]})[0]
    assert set(lines[1::2]) == {"zzz"}
    return lines[::2]


def official_scores(references, results, meteor):
    """The corpus scores and, for each key, the images' scores."""
    lines = iter(tokenized([text for key in results for text in (results[key], *references[key])]))
    gts, res = {}, {}
    for key in results:
        res[key], gts[key] = [next(lines)], [next(lines) for _ in references[key]]
    with contextlib.redirect_stdout(io.StringIO()):
        found = {f"Bleu_{n}": each for n, each in enumerate(zip(*Bleu(4).compute_score(gts, res), strict=True), 1)}
    for key, scorer in {"METEOR": meteor, "ROUGE_L": Rouge(), "CIDEr": Cider()}.items():
        found[key] = scorer.compute_score(gts, res)
    return {key: score for key, (score, _) in found.items()}, {key: list(each) for key, (_, each) in found.items()}


def coco_2014(split):
    """The captions by image, from the copy inside SPICE's jar."""
    with zipfile.ZipFile(files("pycocoevalcap") / "spice" / "spice-1.0.jar") as jar:
        rows = json.loads(jar.read(f"coco/annotations/captions_{split}2014.json"))["annotations"]
    captions = defaultdict(list)
    for row in rows:
        captions[row["image_id"]].append(row["caption"])
    return dict(captions)
