"""Each row runs both sides as new processes on the same files, and checks that their scores agree."""

import argparse
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.scoring.inputs import write_answers, write_captions
from benchmarks.scoring.measure import Cost, measure, median
from evaluation.metrics import STANDARD
from evaluation.metrics.spice.metric import Spice
from evaluation.tables import Cell, render_table

FOUR = ",".join(STANDARD)
IMAGES, MANY_IMAGES, QUESTIONS, MOST_MEGABYTES = 5_000, 40_000, 214_000, 400
SAME = 1e-4  # the official tokenizer lets a caption change its neighbour, which moves a score this little
HEADER = ["Case", "Official CPU s", "MB", "Stumper CPU s", "MB", "Times", "Target", "Met"]

Row = list[Cell]


class Bench:
    def __init__(self, folder: Path, repeats: int) -> None:
        self.folder, self.repeats = folder, repeats

    def script(self, side: str, metrics: str, files: list[Path]) -> Cost:
        command: list[str | Path] = [sys.executable, "-m", f"benchmarks.scoring.{side}", metrics, *files]
        return median([measure(command, self.folder) for _ in range(self.repeats)])

    def stumper(self, *arguments: str | Path) -> tuple[Cost, Cost]:
        """With references that it has not seen, and then with them prepared."""
        command = [Path(sys.executable).with_name("stumper"), "score", *arguments, "--json"]
        homes = [Path(tempfile.mkdtemp(dir=self.folder)) for _ in range(self.repeats)]
        new, prepared = (median([measure(command, home) for home in homes]) for _ in range(2))
        return new, prepared

    def captions(self) -> Iterator[Row]:
        files = write_captions(self.folder, IMAGES)
        self.script("library", FOUR, files)  # builds METEOR's index, if this install has none
        official, (new, prepared) = (
            self.script("official", FOUR, files),
            self.stumper("captions", *files, "--metrics", FOUR),
        )
        yield race("Four metrics, new references", official, new, 20, MOST_MEGABYTES)
        yield race("Four metrics, prepared references", official, prepared, 50)
        for metric in STANDARD:
            official = self.script("official", metric, files)
            yield race(f"{metric} alone", official, self.stumper("captions", *files, "--metrics", metric)[0], 5)
            yield race(f"{metric} alone, from a script", official, self.script("library", metric, files), 5)

        many, _ = self.stumper("captions", *write_captions(self.folder, MANY_IMAGES), "--metrics", FOUR)
        growth = MANY_IMAGES / IMAGES
        linear = many.seconds <= growth * new.seconds and many.megabytes <= growth * new.megabytes
        yield row(f"Four metrics, {MANY_IMAGES:,} images", many, target="linear", met=linear)

        if not Spice.missing():
            new, prepared = self.stumper("captions", *files, "--metrics", "spice")
            yield row("spice alone, new references", new)
            yield row("spice alone, prepared references", prepared)

    def vqa(self) -> Iterator[Row]:
        if not (data := os.environ.get("STUMPER_TEST_DATA")):
            print("Set STUMPER_TEST_DATA to time VQA accuracy too.", file=sys.stderr)
            return
        files = write_answers(self.folder, Path(data), QUESTIONS)
        ours, _ = self.stumper("vqa", *files, "--rule", "official")
        yield race(f"VQA, {QUESTIONS:,} questions", self.script("official", "vqa", files), ours, 5)


def race(case: str, official: Cost, ours: Cost, times: int, megabytes: float = float("inf")) -> Row:
    if wrong := [key for key, score in official.scores.items() if abs(score - ours.scores[key]) > SAME]:
        sys.exit(f"{case}: the two sides disagree on {', '.join(wrong)}.")
    return row(
        case, ours, official, str(times), official.seconds >= times * ours.seconds and ours.megabytes <= megabytes
    )


def row(case: str, ours: Cost, official: Cost | None = None, target: str = "", met: bool = False) -> Row:
    print(f"Timed: {case}", file=sys.stderr)
    theirs = [official.seconds, round(official.megabytes)] if official else [None, None]
    times = official.seconds / ours.seconds if official else None
    return [case, *theirs, ours.seconds, round(ours.megabytes), times, target, target and ("yes" if met else "no")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3, help="runs of each case, of which the median counts")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), parser.parse_args().repeats)
        print(render_table(HEADER, [*bench.captions(), *bench.vqa()], "markdown", digits=2))


if __name__ == "__main__":
    main()
