"""Erasing a worker, and the copies of their text that scoring and training made."""

import shutil

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from annotation import files
from annotation.models import Worker
from annotation.pay.accounts import account_of
from annotation.people.erasure import erase
from webapp.classes.models import Student
from webapp.jobs.attempt import Attempt
from webapp.jobs.models import Job
from webapp.jobs.queue import cancel, enqueue
from webapp.jobs.views import await_result
from webapp.leaderboards.models import Entry
from webapp.pages.access import Request, page_of, require_owner
from webapp.runs.models import Run


@page_of(Worker)
def ask(request: Request, worker: Worker) -> HttpResponse:
    require_owner(request)
    if request.POST.get("name", "").strip() == worker.pseudonym:
        return await_result(enqueue("erase", f"Erase {worker}", worker.project, request.user, worker=worker.pk))
    accounts = [account_of(enrolment) for enrolment in worker.enrolments.select_related("campaign")]
    context = {
        "worker": worker,
        "owed": [account for account in accounts if account.earned > account.paid],
        "in_open_payout": worker.enrolments.filter(payments__payout__isnull=False, payments__payout__paid_at=None),
        "releases": worker.releases.filter(withdrawn_at=None).select_related("dataset"),
    }
    return render(request, "crowd/erase.html", context)


def erase_worker(attempt: Attempt, worker: int) -> dict[str, str]:
    Student.objects.filter(worker=worker).update(worker=None)
    withdrawn = [release.pk for release in erase(Worker.objects.get(pk=worker))]
    runs, entries = Run.objects.filter(release__in=withdrawn), Entry.objects.filter(release__in=withdrawn)
    for training in Job.objects.filter(run__in=runs):
        cancel(training)
    runs.update(samples=[])
    Job.objects.filter(kind="explain", arguments__release__in=withdrawn).delete()
    others = Entry.objects.filter(release__withdrawn_at=None).values("predictions_sha256")
    for sha256 in entries.exclude(predictions_sha256__in=others).values_list("predictions_sha256", flat=True):
        files.delete_stored(sha256)
    if withdrawn:
        shutil.rmtree(settings.STUMPER_CACHE / "references", ignore_errors=True)
    return {"url": reverse("worker", args=[worker])}
