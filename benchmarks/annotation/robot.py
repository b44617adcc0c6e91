"""How long a writer waits for the robot: `python -m benchmarks.annotation.robot [sqlite]`.

The robot is `vqa-lstm` on its default backbone, trained on the VQA sample in STUMPER_TEST_DATA.
"""

import json
import os
import statistics
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.annotation.study import new_site
from tests.services import eventually
from tests.visitors import Crowdworker, launch, train

DATA = Path(os.environ["STUMPER_TEST_DATA"]).resolve()
VQA, COCO = DATA / "vqa_v2", DATA / "coco_val2017"
ASKED = 60


def waits(writer: Crowdworker, questions: Iterator[str], count: int) -> list[float | None]:
    """None where the robot gave no answer. Each question is about a new photo."""
    times: list[float | None] = []
    while len(times) < count:
        question, started = next(questions), time.perf_counter()
        answer = writer.ask(question)
        waited = time.perf_counter() - started
        if answer or "Saved." in writer.page:  # or else the form has refused the question
            times.append(waited if answer else None)
        if answer:
            writer.ask(question, fooled="yes")
    return times


def show(what: str, times: list[float | None]) -> None:
    answered = sorted(1000 * each for each in times if each)
    figures = f"median {statistics.median(answered):.0f} ms, longest {answered[-1]:.0f} ms"
    print(f"{what:<36}{figures}, {len(times) - len(answered)} of {len(times)} unanswered", flush=True)


def main(database: str = "postgres") -> None:
    [asked] = VQA.glob("*questions.json")
    questions = iter([row["question"] for row in json.loads(asked.read_text())["questions"]])
    with new_site(database, HF_HUB_OFFLINE="0", OMP_NUM_THREADS=str(os.cpu_count())) as (site, owner, _):
        for arguments in (
            ["import", "vqa", *VQA.glob("*.json"), "--images", VQA / "train2014", "--split", "hash"],
            ["import", "coco", COCO / "annotations/captions_val2017_with_images.json", "--images", COCO / "val2017"],
        ):
            assert site.run(*arguments).returncode == 0
        for dataset in (1, 2):
            owner.post(f"/datasets/{dataset}/release/")
            site.wait_for_jobs()
        robot = train(owner, 1, "vqa-lstm", preset="", epochs=3)
        eventually(lambda: site.sql("SELECT 1 FROM leaderboards_entry"), 900)

        started = time.perf_counter()
        link = launch(owner, 1, "question", robot=robot)
        site.wait_for_jobs()
        print(f"{'Launch, until the robot is loaded':<36}{time.perf_counter() - started:.1f} s")
        writers = [Crowdworker(link) for _ in range(4)]
        show("Idle", waits(writers[0], questions, ASKED))

        training = train(owner, 1, "vqa-lstm", preset="", epochs=1000, patience=0)
        eventually(lambda: "<polyline" in owner.get(f"/runs/{training}/").text)
        show("While a run trains", waits(writers[0], questions, ASKED))
        with ThreadPoolExecutor(len(writers)) as pool:
            together = pool.map(lambda writer: waits(writer, questions, ASKED // 2), writers)
            show("  and four writers ask at once", [each for times in together for each in times])

        images = json.loads((COCO / "annotations/captions_val2017_with_images.json").read_text())["images"]
        for number in range(10):
            rows = [{"image_id": image["id"], "caption": next(questions)} for image in images]
            results = {"results": ("results.json", json.dumps(rows))}
            owner.post("/releases/2/leaderboard/captioning/val/", {"name": number}, files=results)
        times = []
        while site.sql("SELECT 1 FROM jobs_job WHERE kind = 'score' AND ended_at IS NULL"):
            times += waits(writers[0], questions, 1)
        show("  and its worker scores ten files", times)
        assert site.sql("SELECT state FROM jobs_job WHERE kind = 'train' ORDER BY id") == [("done",), ("running",)]


if __name__ == "__main__":
    main(*sys.argv[1:])
