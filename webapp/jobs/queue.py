"""Adding, cancelling and reclaiming jobs."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from annotation.models import Project
from webapp.jobs.attempt import Attempt, end
from webapp.jobs.broker import wake
from webapp.jobs.kinds import KINDS
from webapp.jobs.models import Job

STALE_AFTER = timedelta(seconds=60)
MOST_DEATHS = 3


def enqueue(kind: str, title: str, project: Project, user: User | None, /, **arguments: Any) -> Job:
    queue = KINDS[kind].queue
    job = project.jobs.create(user=user, title=title, kind=kind, queue=queue, arguments=arguments)
    transaction.on_commit(lambda: wake(queue), robust=True)  # if the broker is down, a sweep finds the job
    return job


def cancel(job: Job) -> None:
    """A running job's worker notices within a second. If the work finishes first, it counts as done."""
    Job.objects.filter(pk=job.pk, state__in=Job.UNFINISHED).update(cancel_asked=True)
    end(Job.objects.filter(pk=job.pk, state=Job.State.WAITING), job, Job.State.CANCELLED, message="")


def reclaim_stale_jobs() -> None:
    for job in Job.objects.filter(state=Job.State.RUNNING, heartbeat_at__lt=timezone.now() - STALE_AFTER):
        deaths = job.deaths + 1
        again = deaths < MOST_DEATHS
        reason = "Its worker vanished, so it will start again." if again else f"Its worker vanished {deaths} times."
        Attempt(job, job.attempt).give_up(reason, again, deaths=deaths)
