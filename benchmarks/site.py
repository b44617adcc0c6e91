"""Time the site as its users meet it: `python -m benchmarks.site`. STUMPER_TEST_DATA must name the public data."""

import json
import os
import statistics
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.live import compose_site, embedded_site
from tests.services import eventually, running_postgres, running_redis
from tests.visitors import Visitor, launch

DATA = Path(os.environ["STUMPER_TEST_DATA"]).resolve()
FLICKR = DATA / "flickr8k"
QUESTIONS = 10_000


def show(what: str, figure: str) -> None:
    print(f"  {what:<68}{figure}", flush=True)


@contextmanager
def timed(what: str):
    start = time.perf_counter()
    yield
    show(what, f"{time.perf_counter() - start:.2f} s")


def stumper(site, *arguments) -> None:
    result = site.run(*arguments)
    assert result.returncode == 0, result.stderr


def upload(site, owner, dataset: str, files: dict[str, bytes]) -> None:
    fields = {"name": dataset, "split": "train"}
    owner.post("/projects/1/import/", fields, files=[("files", pair) for pair in files.items()])
    site.wait_for_jobs()


def collecting(site, owner) -> None:
    """Setting up the job on which other tools were measured: 10,000 questions, ten answers each."""
    photo = next((FLICKR / "Flicker8k_Dataset").iterdir()).read_bytes()
    asked = [{"question_id": n, "image_id": 1, "question": f"What colour is object {n}?"} for n in range(QUESTIONS)]
    files = {"1.jpg": photo, "questions.json": json.dumps({"questions": asked}).encode()}
    with timed("Page: import 10,000 questions"):
        upload(site, owner, "asked", files)
    with timed("Page: launch a campaign of 100,000 answers"):
        launch(owner, 1, "answer")
        site.wait_for_jobs()

    answered = [{"question_id": n, "answers": [{"answer": "red"}] * 10} for n in range(QUESTIONS)]
    with timed("Page: import them with 100,000 answers"):
        upload(site, owner, "answered", files | {"answers.json": json.dumps({"annotations": answered}).encode()})
    with timed("Page: release and download 100,000 answers"):
        owner.post("/datasets/2/release/")
        site.wait_for_jobs()
        owner.get("/releases/1/annotations.zip")


def researching(site, owner) -> None:
    text = FLICKR / "Flickr8k_text"
    files = [text / "Flickr8k.token.txt", *text.glob("Flickr_8k.*Images.txt")]
    with timed("Command: import Flickr8k, 8,091 photos"):
        stumper(site, "import", "flickr", *files, "--images", FLICKR / "Flicker8k_Dataset")
    with timed("Command: export it"):
        stumper(site, "export", "flickr", "--out", "release")

    captions = json.loads((site.folder / "release/val/captions.json").read_text())
    others = json.loads((site.folder / "release/train/captions.json").read_text())["annotations"]
    board = "/releases/2/leaderboard/captioning/val/"
    for number, which in enumerate(("first", "second")):
        texts = [row["caption"] for row in others[number::5]]
        rows = [{"image_id": image["id"], "caption": texts[n]} for n, image in enumerate(captions["images"])]
        with timed(f"Page: 1,000 captions to a row with all metrics, {which} file"):
            owner.post(board, {"name": which}, files={"results": ("results.json", json.dumps(rows))})
            site.wait_for_jobs()

    pages = ["/projects/1/", "/datasets/3/?page=100", "/datasets/3/?q=tennis", "/images/4000/", "/campaigns/1/"]
    for address in [*pages, board, "/entries/1/", "/entries/1/?q=tennis"]:
        median = statistics.median(owner.get(address).elapsed.total_seconds() for _ in range(9))
        show(f"GET {address}", f"{median * 1000:.0f} ms")


def measure(site) -> None:
    owner = Visitor(site.url)
    owner.join(site.first_link())
    time.sleep(3)
    show("Idle memory, without Postgres and Redis", f"{sum(p.memory_full_info().pss for p in site.family()) >> 20} MiB")
    collecting(site, owner)
    researching(site, owner)


def starting(folder: Path) -> None:
    for what in ("a new home", "the same home again"):
        start = time.perf_counter()
        with embedded_site(folder) as site:
            Visitor(site.url).get("/sign-in/")
            show(f"Command: serve, to the first page, in {what}", f"{time.perf_counter() - start:.2f} s")
    start = time.perf_counter()
    with embedded_site(folder, "--demo") as site:
        eventually(lambda: site.sql("SELECT 1 FROM leaderboards_entry WHERE run_id IS NOT NULL"))
        show("Command: serve --demo, to a trained model's row", f"{time.perf_counter() - start:.0f} s")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(tempfile.mkdtemp(dir=scratch)) for _ in range(3)]
        print("SQLite and the file broker")
        starting(folders[0])
        with embedded_site(folders[1]) as site:
            measure(site)
        print("Postgres and Redis")
        with (
            running_postgres() as postgres,
            running_redis() as broker,
            compose_site(folders[2], postgres.new_database(), broker) as site,
        ):
            measure(site)


if __name__ == "__main__":
    main()
