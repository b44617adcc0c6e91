"""Real Celery workers, and what can go wrong around them."""

import json
import re

import psutil

from tests.factories import coco, photo
from tests.live import compose_site, embedded_site
from tests.services import eventually, free_port, running_redis
from tests.visitors import Visitor, train


def with_a_dataset(site):
    captions = {key: ["A dog runs.", "A cat sits."] for key in range(200)}
    for key in captions:
        (site.folder / f"{key}.jpg").write_bytes(photo())
    (site.folder / "train.json").write_text(json.dumps(coco(captions)))
    assert site.run("import", "pets", "train.json", *(f"{key}.jpg" for key in captions)).returncode == 0
    owner = Visitor(site.url)
    owner.join(site.first_link())
    return owner


def state(site, column="state"):
    return site.sql(f"SELECT {column} FROM jobs_job WHERE kind = 'train'")[0][0]


def epoch(site):
    return int((re.findall(r"Epoch (\d+)", state(site, "log")) or [0])[-1])


def test_a_run_outlives_a_killed_worker_and_a_restart_and_can_be_cancelled(tmp_path):
    with embedded_site(tmp_path) as site:
        owner = with_a_dataset(site)
        owner.post("/datasets/1/release/")
        site.wait_for_jobs()
        train(owner, 1, "show-tell", epochs=1000)
        eventually(lambda: epoch(site) >= 2)
        assert "<polyline" in owner.get("/runs/1/").text

        [trainer] = trainers(site)
        trainer.parent().kill()
        eventually(lambda: not trainer.is_running() or trainer.status() == psutil.STATUS_ZOMBIE)
        reached = epoch(site)
        site.sql("UPDATE jobs_job SET heartbeat_at = '2000-01-01 00:00:00'")  # in place of waiting a minute
        eventually(lambda: epoch(site) > reached)
        assert (state(site, "attempt"), state(site, "log").count("Epoch 1 of")) == (2, 1)
    assert state(site) == "waiting"

    with embedded_site(tmp_path) as site:
        [trainer] = eventually(lambda: trainers(site))
        owner.post(f"{site.url}/jobs/{state(site, 'id')}/cancel/")
        eventually(lambda: state(site) == "cancelled")
        assert not trainer.is_running()
        eventually(lambda: not list((site.home / "cache/runs").iterdir()))


def trainers(site):
    family = psutil.Process(site.processes["web"].pid).children(recursive=True)
    return [each for each in family if each.status() != psutil.STATUS_ZOMBIE and "webapp.jobs.child" in each.cmdline()]


def test_a_job_that_was_added_while_redis_was_away_is_done_when_it_returns(tmp_path, postgres):
    port = free_port()
    with compose_site(tmp_path, postgres.new_database(), f"redis://127.0.0.1:{port}/0", ["web", "cpu-worker"]) as site:
        owner = with_a_dataset(site)
        assert "Waiting for a worker" in owner.post("/datasets/1/release/").text
        with running_redis(port):
            site.wait_for_jobs()
        assert site.sql("SELECT state, attempt FROM jobs_job") == [("done", 1)]
