"""Drop-ins for pycocoevalcap's classes: change the import, and keep the rest of your script."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from evaluation.captions import Captions, CaptionScorer
from evaluation.corpus import References
from evaluation.errors import InputError
from evaluation.ids import in_order, some
from evaluation.metrics.base import ratio
from evaluation.metrics.spice import metric as spice
from evaluation.metrics.spice.categories import CATEGORIES
from evaluation.sentences import Sentences
from evaluation.tokenizer import tokenize_line


class PTBTokenizer:
    def tokenize(self, captions_for_image: Mapping[Any, Sequence[Mapping[str, Any]]]) -> dict[Any, list[str]]:
        return {key: [tokenize_line(row["caption"]) for row in rows] for key, rows in captions_for_image.items()}


class _Scorer:
    """`gts` has each image's references and `res` a list of its one caption, both already tokenized."""

    metric: str
    key: str

    def method(self) -> str:
        return self.key

    def compute_score(self, gts: Captions, res: Captions) -> tuple[Any, Any]:
        """The corpus's score, and each image's in the order of `gts`."""
        corpus, images = self._scores(gts, res)
        return corpus[self.key], images[self.key]

    def _scores(self, gts: Captions, res: Captions) -> tuple[dict[str, float], dict[str, np.ndarray]]:
        references = References(gts, tokenize=Sentences.of_lines)
        tally = CaptionScorer(references, [self.metric]).tally(list(gts), _single_captions(references, res))
        return tally.scores(), tally.formula(tally.statistics)


class Bleu(_Scorer):
    metric, key = "bleu", "Bleu"

    def __init__(self, n: int = 4) -> None:
        if not 1 <= n <= 4:
            raise InputError(f"BLEU's n runs from 1 to 4, and not to {n}.")
        self.keys = [f"Bleu_{order + 1}" for order in range(n)]

    def compute_score(self, gts: Captions, res: Captions, verbose: int = 0) -> tuple[Any, Any]:
        corpus, images = self._scores(gts, res)
        return [corpus[key] for key in self.keys], [images[key].tolist() for key in self.keys]


class Meteor(_Scorer):
    metric, key = "meteor", "METEOR"

    def compute_score(self, gts: Captions, res: Captions) -> tuple[Any, Any]:
        score, scores = super().compute_score(gts, res)
        return score, scores.tolist()


class Rouge(_Scorer):
    metric, key = "rouge", "ROUGE_L"

    def method(self) -> str:
        return "Rouge"


class Cider(_Scorer):
    metric, key = "cider", "CIDEr"


class Spice(_Scorer):
    metric, key = "spice", spice.NAME

    def compute_score(self, gts: Captions, res: Captions) -> tuple[Any, Any]:
        """Each image gets {"All": {"f", "pr", "re", "tp", "fp", "fn"}, "Object": ...}."""
        references = References(gts, tokenize=Sentences.of_lines)
        metric = spice.Spice(references)
        batches = references.candidates(np.arange(len(gts)), _single_captions(references, res))
        matched, said, wanted = np.concatenate([metric.counts(batch) for batch in batches], axis=1)
        f = spice.f_scores(matched, said, wanted)
        parts = {"f": f, "pr": ratio(matched, said), "re": ratio(matched, wanted)}
        parts |= {"tp": matched, "fp": said - matched, "fn": wanted - matched}
        kinds, rows = ("All", *CATEGORIES), np.stack(list(parts.values()), axis=-1).tolist()
        images = [{kind: dict(zip(parts, row[n], strict=True)) for n, kind in enumerate(kinds)} for row in rows]
        return float(f[:, 0].mean()), images


class _Scores(dict[str, Any]):
    """Lists SPICE-spaCy under its own name, and also gives it to a script that asks for "SPICE"."""

    def __missing__(self, key: str) -> Any:
        if key == "SPICE" and spice.NAME in self:
            return self[spice.NAME]
        raise KeyError(key)


class COCOEvalCap:
    """Takes pycocotools' objects. `evaluate` fills `eval`, `imgToEval` and `evalImgs`."""

    def __init__(self, coco: Any, cocoRes: Any) -> None:
        self.coco, self.cocoRes = coco, cocoRes
        self.params = {"image_id": coco.getImgIds()}
        self.eval = _Scores()
        self.imgToEval: dict[Any, _Scores] = {}
        self.evalImgs: list[_Scores] = []

    def evaluate(self) -> None:
        ids = list(dict.fromkeys(self.params["image_id"]))
        gts, res = (
            PTBTokenizer().tokenize({key: side.imgToAnns.get(key, []) for key in ids})
            for side in (self.coco, self.cocoRes)
        )
        if missing := [str(key) for key in ids if not res[key]]:
            fix = 'To score the others alone, set params["image_id"] = cocoRes.getImgIds()'
            raise InputError(f"There is no result for the images {some(missing)}. {fix}.")
        self.imgToEval = {key: _Scores(image_id=key) for key in ids}
        self.evalImgs = list(self.imgToEval.values())

        bleu = Bleu()
        for key, score, scores in zip(bleu.keys, *bleu.compute_score(gts, res), strict=True):
            self._record(key, score, scores)
        problem = spice.Spice.missing()
        for scorer in (Meteor(), Rouge(), Cider(), *([] if problem else [Spice()])):
            self._record(scorer.key, *scorer.compute_score(gts, res))
        if problem:
            print(problem)

    def _record(self, key: str, score: float, scores: Sequence[Any]) -> None:
        self.eval[key] = score
        for image, value in zip(self.evalImgs, scores, strict=True):
            image[key] = value
        print(f"{key}: {score:.3f}")


def _single_captions(references: References, res: Captions) -> list[str]:
    if bad := [str(key) for key, texts in res.items() if isinstance(texts, str) or len(texts) != 1]:
        raise InputError(f"res: each image needs a list of exactly one caption, and these have not: {some(bad)}.")
    return in_order(references.index, {key: texts[0] for key, texts in res.items()}, "res")
