"""Knowing a worker again. One cookie names their enrolment in a campaign, and one the worker across a project."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from annotation.models import Campaign, Enrolment, Worker

ENROLMENT = "stumper_enrolment"
REMEMBERED_FOR = timedelta(days=365)


def enrolment_id(request: HttpRequest, token: str) -> int:
    return int(request.get_signed_cookie(ENROLMENT, default="0", salt=token) or 0)


def recognise(request: HttpRequest, token: str, enrolments: QuerySet[Enrolment]) -> Enrolment | None:
    try:
        enrolment = enrolments.get(pk=enrolment_id(request, token))
    except Enrolment.DoesNotExist:
        return None
    return None if enrolment.worker.erased else enrolment


def known_worker(request: HttpRequest, campaign: Campaign) -> Worker | None:
    project = campaign.dataset.project_id
    pseudonym = request.get_signed_cookie(_worker_cookie(project), default="")
    return Worker.objects.filter(project=project, pseudonym=pseudonym, erased=False).first()


def remember(response: HttpResponse, enrolment: Enrolment) -> None:
    token, worker = enrolment.campaign.token, enrolment.worker
    options: dict[str, Any] = {
        "max_age": REMEMBERED_FOR,
        "secure": settings.SESSION_COOKIE_SECURE,
        "httponly": True,
        "samesite": "Lax",
    }
    response.set_signed_cookie(ENROLMENT, str(enrolment.pk), salt=token, path=reverse("work", args=[token]), **options)
    response.set_signed_cookie(_worker_cookie(worker.project_id), worker.pseudonym, **options)


def _worker_cookie(project: int) -> str:
    return f"stumper_worker_{project}"
