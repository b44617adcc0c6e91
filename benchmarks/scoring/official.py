"""The official side, as a program: `python -m benchmarks.scoring.official METRICS REFERENCES RESULTS`."""

import json
import sys
from collections import defaultdict
from contextlib import redirect_stdout
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

KEYS = {"bleu": "Bleu_4", "meteor": "METEOR", "rouge": "ROUGE_L", "cider": "CIDEr"}


def scorer(metric: str) -> Any:
    return resolve_name(f"pycocoevalcap.{metric}.{metric}:{metric.title()}")()


def by_image(rows: list[dict]) -> dict[int, list[dict]]:
    images = defaultdict(list)
    for row in rows:
        images[row["image_id"]].append(row)
    return images


def scores(metrics: str, annotations: list[dict], results: list[dict]) -> dict[str, float]:
    if metrics == "vqa":
        from tests.evaluation.vqa_oracle import official_vqa

        return official_vqa(annotations, results)
    from pycocoevalcap.tokenizer.ptbtokenizer import PTBTokenizer

    gts, res = (PTBTokenizer().tokenize(by_image(rows)) for rows in (annotations, results))
    found = {metric: scorer(metric).compute_score(gts, res)[0] for metric in metrics.split(",")}
    return {KEYS[metric]: score[-1] if metric == "bleu" else score for metric, score in found.items()}


if __name__ == "__main__":
    references, outputs = (json.loads(Path(name).read_bytes()) for name in sys.argv[2:])
    with redirect_stdout(sys.stderr):
        found = scores(sys.argv[1], references["annotations"], outputs)
    print(json.dumps({"scores": found}))
