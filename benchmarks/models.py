"""Train each model with its defaults on real data, through the real commands, and print its scores and times.

    STUMPER_TEST_DATA=DIR python -m benchmarks.models [--only captions|vqa] [--split val] [--cache DIR]

Captions are scored by pycocoevalcap, whose tokenizer needs Java.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pycocoevalcap.bleu.bleu import Bleu
from pycocoevalcap.cider.cider import Cider
from pycocoevalcap.tokenizer.ptbtokenizer import PTBTokenizer

from evaluation.release import ReleaseFolder
from evaluation.tasks import TASKS
from modeling.features.cache import FeatureCache
from modeling.hardware import describe_hardware
from modeling.registry import MODELS


@contextmanager
def timed(what: str) -> Iterator[None]:
    started, used = time.perf_counter(), sum(os.times()[:4])  # this process and its children
    yield
    print(f"{what}: {time.perf_counter() - started:.0f} s, {sum(os.times()[:4]) - used:.0f} CPU s", flush=True)


@dataclass(frozen=True)
class Bench:
    data: Path
    scratch: Path
    cache: Path
    split: str

    def stumper(self, *arguments: str | Path) -> None:
        environment = os.environ | {"STUMPER_HOME": str(self.scratch / "home"), "DATABASE_URL": ""}
        subprocess.run([Path(sys.executable).with_name("stumper"), *arguments], env=environment, check=True)

    def release(self, name: str, model: str, *sources: str | Path) -> ReleaseFolder:
        """Import and export a dataset, and extract the features that `model` reads by default."""
        self.stumper("import", name, *sources)
        self.stumper("export", name, "--out", self.scratch / name)
        spec, release = MODELS[model], ReleaseFolder.open(self.scratch / name)
        task = TASKS[spec.task]
        images = {item.image_id for split in ("train", "val", self.split) for item in release.items(task, split)}
        features = FeatureCache(self.cache, spec.resolve({}).backbone, release, images)
        with timed(f"Features for {len(features.missing()):,} new images of {len(images):,}"):
            features.load(lambda *_: None)
        return release

    def results(self, name: str, model: str, release: ReleaseFolder, *options: str) -> Path:
        run, results, cache = self.scratch / name, self.scratch / f"{name}.json", f"--cache={self.cache}"
        with timed(f"Training {name}"):
            self.stumper("train", model, release.path, "--out", run, cache, *options)
        with timed(f"Predicting with {name}"):
            self.stumper("predict", run, release.path, "--split", self.split, "--out", results, cache)
        return results


def captions(bench: Bench) -> None:
    task, text = TASKS["captioning"], bench.data / "flickr8k/Flickr8k_text"
    files = [text / "Flickr8k.token.txt", *sorted(text.glob("Flickr_8k.*Images.txt"))]
    release = bench.release("flickr8k", "show-tell", *files, "--images", bench.data / "flickr8k/Flicker8k_Dataset")
    outputs = task.read_results(bench.results("show-tell", "show-tell", release))

    references, candidates = (
        PTBTokenizer().tokenize({str(i): [{"caption": caption} for caption in row] for i, row in texts.items()})
        for texts in (release.references(task, bench.split), {int(i): [text] for i, text in outputs.items()})
    )
    bleu, _ = Bleu().compute_score(references, candidates, verbose=0)
    cider, _ = Cider().compute_score(references, candidates)
    print(f"show-tell on {bench.split}: BLEU-1..4", "/".join(f"{100 * b:.1f}" for b in bleu), f"CIDEr {cider:.3f}")


def vqa(bench: Bench) -> None:
    task, folder = TASKS["vqa"], bench.data / "vqa_v2"
    sources: list[str | Path] = [*sorted(folder.glob("v2_*.json")), "--images", folder / "train2014"]
    release = bench.release("vqa", "vqa-lstm", *sources, "--split", "hash")
    annotations = release.references_path(task, bench.split)

    given = Counter(answer for answers in release.references(task, "train").values() for answer in answers)
    baselines = {}
    for answer, _ in given.most_common(2):  # "yes" and "no" are nearly tied
        baselines[f"always '{answer}'"] = path = bench.scratch / f"always-{answer}.json"
        task.write_results(path, {item.id: answer for item in release.items(task, bench.split)})
    baselines["the question alone"] = bench.results("question-only", "vqa-lstm", release, "--set", "inputs=question")
    whole = bench.results("vqa-lstm", "vqa-lstm", release)
    for name, baseline in baselines.items():
        print(f"On {bench.split}, {name} (first) against vqa-lstm (second):", flush=True)
        bench.stumper("score", "compare", "--vqa", annotations, baseline, whole)


def main() -> None:
    parts = {"captions": captions, "vqa": vqa}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--split", choices=["val", "test"], default="test", help="choose settings on val only")
    parser.add_argument("--cache", type=Path, help="keep features here; by default they are extracted afresh")
    options = parser.parse_args()
    if not (data := os.environ.get("STUMPER_TEST_DATA")):
        parser.error("set STUMPER_TEST_DATA to the folder that holds flickr8k and vqa_v2")

    print(json.dumps(describe_hardware()), flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(data), Path(scratch), options.cache or Path(scratch, "cache"), options.split)
        for name in [options.only] if options.only else parts:
            parts[name](bench)


if __name__ == "__main__":
    main()
