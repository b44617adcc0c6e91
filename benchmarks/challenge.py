"""Time a challenge: `python -m benchmarks.challenge [sqlite]`. STUMPER_TEST_DATA must name the public data.

The references are COCO's val2017, on stand-in photos. Each file has 5,000 captions, of Flickr8k's, in a new order.
One file at a time is scored whole. At the deadline, a phase scores a public part of 1,000 of each file's captions.
"""

import json
import os
import re
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from benchmarks.annotation.study import new_site
from benchmarks.site import show, stumper, timed
from tests.services import eventually
from tests.visitors import PASSWORD, Visitor, train

DATA = Path(os.environ["STUMPER_TEST_DATA"]).resolve()
REFERENCES = DATA / "coco_val2017/annotations/captions_val2017.json"
CAPTIONS = [
    line.split("\t")[1] for line in (DATA / "flickr8k/Flickr8k_text/Flickr8k.token.txt").read_text().splitlines()
]
AT_THE_DEADLINE, STUDENTS, PHONES = 200, 40, 300
UNSCORED = "SELECT 1 FROM jobs_job WHERE kind IN ({}) AND ended_at IS NULL"


def set_up(site, owner) -> list[int]:
    images, trained = json.loads(REFERENCES.read_text())["images"], range(10**6, 10**6 + 1000)
    rows = [{"image_id": key, "caption": text} for key in trained for text in Random(key).sample(CAPTIONS, 5)]
    listed = [{"id": key, "file_name": f"{key}.jpg"} for key in trained]
    (site.folder / "train.json").write_text(json.dumps({"images": listed, "annotations": rows}))
    photos = iter(sorted((DATA / "flickr8k/Flicker8k_Dataset").iterdir()))
    for split, file, members in (("test", REFERENCES, images), ("train", "train.json", listed)):
        (site.folder / split).mkdir()
        for image in members:
            (site.folder / split / image["file_name"]).write_bytes(next(photos).read_bytes())
        assert site.run("import", "coco", file, "--images", split, "--split", split).returncode == 0
    owner.post("/datasets/1/release/")
    site.wait_for_jobs()
    return [image["id"] for image in images]


def open_challenge(site, owner, public_share: int, final: bool) -> str:
    phase = {
        "phase-name": "Main",
        "phase-opens_at": "2020-01-01T00:00",
        "phase-closes_at": "2999-01-01T00:00",
        "phase-is_final": "on" * final,
    }
    settings = {"name": "Cup", "on": "1:captioning", "public_share": public_share, "team_size": 1, "audience": "class"}
    started, address = time.perf_counter(), owner.post("/projects/1/challenges/new/", settings | phase).url
    wait_for(site, "submission", "submission-rest", "ceiling")
    show(
        f"Open with {public_share}% public, until the references are prepared", f"{time.perf_counter() - started:.0f} s"
    )
    return address


def wait_for(site, *kinds: str) -> None:
    eventually(lambda: not site.sql(UNSCORED.format(", ".join(map(repr, kinds)))) or time.sleep(0.1), 7200)
    assert not site.sql("SELECT message FROM jobs_job WHERE state = 'failed'")


def results(images: list[int], seed: int) -> str:
    return json.dumps(dict(zip(images, Random(seed).sample(CAPTIONS, len(images)), strict=True)))


def upload(student: Visitor, challenge: str, images: list[int], seed: int) -> str:
    return student.post(challenge, files={"results": ("results.json", results(images, seed))}).url


def one_by_one(site, student: Visitor, challenge: str, images: list[int]) -> None:
    rows, spices = [], []
    for seed in range(3):
        started, page = time.perf_counter(), upload(student, challenge, images, seed)
        eventually(lambda page=page: "On the public part" in student.get(page).text)
        rows.append(time.perf_counter() - started)
        wait_for(site, "submission-rest")
        spices.append(time.perf_counter() - started)
    show("Upload to a row with all n-gram metrics: median, worst", f"{statistics.median(rows):.2f}, {max(rows):.2f} s")
    show("  and to SPICE", f"{statistics.median(spices):.1f} s")

    token = re.search(r'value="(stumper_\S+)"', student.post("/tokens/", {"name": "Benchmark"}).text)[1]
    (site.folder / "results.json").write_text(results(images, 3))
    with timed("Command: submit, through the API, until it prints the scores"):
        stumper(site, "submit", challenge, "results.json", "--token", token)
    wait_for(site, "submission-rest")


def lecture(site, owner) -> None:
    link = re.search(
        r'value="(\S+/live/\w+/)"', owner.post("/images/5001/exercise/", {"question": "What is it?"}).text
    )[1]

    def reply(_: int) -> float:
        phone, started = Visitor(link), time.perf_counter()
        phone.get(""), phone.get("photo/")
        assert "Watch the screen" in phone.post("", {"text": "a dog"}).text
        return time.perf_counter() - started

    with ThreadPoolExecutor(PHONES) as hall:
        waits = list(hall.map(reply, range(PHONES)))
    show(
        f"{PHONES} phones at once open, load the photo and send: median, worst",
        f"{statistics.median(waits):.2f}, {max(waits):.2f} s",
    )


def main(database: str = "postgres") -> None:
    with new_site(database) as (site, owner, _):
        images = set_up(site, owner)
        lecture(site, owner)
        link = re.search(r'value="(\S+/join/\S+)"', owner.post("/projects/1/class/settings/", {"code": "new"}).text)[1]
        students = [Visitor(site.url) for _ in range(STUDENTS)]
        for n, student in enumerate(students):
            student.get(link)
            student.post(
                link, {"known_as": f"Seat {n}", "username": f"seat{n}", "password1": PASSWORD, "password2": PASSWORD}
            )
        challenge = open_challenge(site, owner, 100, final=True)
        one_by_one(site, students[0], challenge, images)

        challenge = open_challenge(site, owner, 20, final=False)
        run = train(owner, 1, "show-tell", epochs=1000)
        eventually(lambda: "<polyline" in owner.get(f"/runs/{run}/").text)
        started = time.perf_counter()
        with ThreadPoolExecutor(STUDENTS) as pool:
            list(pool.map(lambda n: upload(students[n % STUDENTS], challenge, images, 10 + n), range(AT_THE_DEADLINE)))
        show(
            f"Beside training, {AT_THE_DEADLINE} files are checked and taken", f"{time.perf_counter() - started:.0f} s"
        )
        wait_for(site, "submission")
        show("  all have their row", f"{time.perf_counter() - started:.0f} s")
        show("  the training job is", site.sql("SELECT state FROM jobs_job WHERE kind = 'train'")[0][0])
        board = statistics.median(students[0].get("/phases/2/").elapsed.total_seconds() for _ in range(9))
        show(f"  the leaderboard of {STUDENTS} teams loads in", f"{1000 * board:.0f} ms")
        wait_for(site, "submission-rest")
        show("  all have SPICE", f"{time.perf_counter() - started:.0f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
