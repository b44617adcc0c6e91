"""The files that are scored."""

import json
import random
from collections import Counter
from itertools import count, islice
from pathlib import Path

from tests.evaluation.oracle import coco_2014


def write_captions(folder: Path, images: int) -> list[Path]:
    """One of each image's captions in COCO val2014 is the result, and the others are its references."""
    captions = dict(random.Random(0).sample(sorted(coco_2014("val").items()), images))
    references = [{"image_id": key, "caption": text} for key, texts in captions.items() for text in texts[1:]]
    results = [{"image_id": key, "caption": texts[0]} for key, texts in captions.items()]
    return _write(folder / f"captions-{images}", references, results)


def write_answers(folder: Path, data: Path, questions: int) -> list[Path]:
    """Copies of a sample of VQA v2. Each copy has its own rare answers, so the vocabulary grows as a real one does."""
    sample = json.loads((data / "vqa_v2/no_images/v2_mscoco_train2014_annotations.json").read_bytes())["annotations"]
    times = Counter(each["answer"] for row in sample for each in row["answers"])

    def copied(row: dict, copy: int) -> dict:
        answers = [
            {**each, "answer": f"{each['answer']} v{copy}"} if times[each["answer"]] == 1 else each
            for each in row["answers"]
        ]
        return {**row, "question_id": 100 * row["question_id"] + copy, "answers": answers}

    rows = list(islice((copied(row, copy) for copy in count() for row in sample), questions))
    results = [{"question_id": row["question_id"], "answer": row["answers"][0]["answer"]} for row in rows]
    return _write(folder / "answers", rows, results)


def _write(folder: Path, annotations: list[dict], results: list[dict]) -> list[Path]:
    folder.mkdir()
    paths = [folder / "references.json", folder / "results.json"]
    for path, content in zip(paths, ({"annotations": annotations}, results), strict=True):
        path.write_text(json.dumps(content))
    return paths
