from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.utils import timezone

from tests.factories import new_dataset, photo
from webapp.jobs import queue
from webapp.jobs.attempt import Attempt, Stopped
from webapp.jobs.models import Job


def new_job(project=None):
    return queue.enqueue("release", "Release", project or new_dataset().project, None, dataset=0)


def vanish():
    Job.objects.update(heartbeat_at=timezone.now() - timedelta(minutes=2))
    queue.reclaim_stale_jobs()


def test_each_job_goes_to_one_of_many_workers(transactional_db):
    project = new_dataset().project
    jobs = [new_job(project).pk for _ in range(30)]

    def claim_all(_):
        claimed = [attempt.job.pk for attempt in iter(lambda: Attempt.claim("default"), None)]
        connection.close()
        return claimed

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pk for claimed in pool.map(claim_all, range(6)) for pk in claimed) == jobs


def test_a_worker_that_comes_back_can_write_nothing(db):
    job, first = new_job(), Attempt.claim("default")
    queue.reclaim_stale_jobs()
    assert Attempt.claim("default") is None
    vanish()
    second = Attempt.claim("default")
    first.log("stale")
    first.end("done", "")
    with pytest.raises(Stopped), first.writing():
        pass
    job.refresh_from_db()
    assert (job.state, job.attempt, job.log, second.beat()) == ("running", 2, "", True)


def test_a_job_that_kills_its_workers_fails_in_the_end(db):
    job = new_job()
    while Attempt.claim("default"):
        vanish()
    job.refresh_from_db()
    assert (job.state, job.message) == ("failed", "Its worker vanished 3 times.")


def test_a_cancelled_job_stops_at_its_next_report_and_does_not_start_again(db):
    job, attempt = new_job(), Attempt.claim("default")
    queue.cancel(job)
    with pytest.raises(Stopped):
        attempt.progress(0.5, "Working")
    vanish()
    assert Job.objects.get().state == "cancelled"


def test_a_fault_of_ours_is_told_apart_from_bad_input(db, work):
    new_job()
    empty = new_dataset()
    queue.enqueue("release", "Release", empty.project, None, dataset=empty.pk)
    work()
    ours, theirs = Job.objects.filter(state="failed").order_by("pk")
    assert "went wrong in Stumper" in ours.message
    assert "Traceback" in ours.log
    assert (theirs.message, theirs.log) == ("Photos is empty. Import some photos first.", "")


@pytest.mark.parametrize("ending", ["done", "failed", "cancelled"])
def test_uploads_are_removed_however_the_import_ends(lab, work, ending):
    upload = SimpleUploadedFile("new.jpg", b"torn" if ending == "failed" else photo())
    lab.owner.post(f"/projects/{lab.project.pk}/import/", {"name": "Photos", "folder": [upload]})
    job = Job.objects.get()
    [(_, kept, _)] = job.arguments["uploads"]
    assert default_storage.exists(kept)
    if ending == "cancelled":
        lab.owner.post(f"/jobs/{job.pk}/cancel/")
    work()
    assert (Job.objects.get().state, default_storage.exists(kept)) == (ending, False)
    assert lab.dataset.images.filter(file_name="new.jpg").exists() == (ending == "done")
