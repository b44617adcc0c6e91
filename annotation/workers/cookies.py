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
    token = enrolment.campaign.token
    _set(response, ENROLMENT, str(enrolment.pk), salt=token, path=reverse("work", args=[token]))
    _set(response, _worker_cookie(enrolment.worker.project_id), enrolment.worker.pseudonym)


def introduce(response: HttpResponse, campaign: Campaign, worker: Worker) -> None:
    """Make this browser that worker's, so that the campaign's link enrols them and nobody who was here before."""
    response.delete_cookie(ENROLMENT, path=reverse("work", args=[campaign.token]))
    _set(response, _worker_cookie(worker.project_id), worker.pseudonym)


def _set(response: HttpResponse, name: str, value: str, **where: Any) -> None:
    secure = settings.SESSION_COOKIE_SECURE
    response.set_signed_cookie(
        name, value, max_age=REMEMBERED_FOR, secure=secure, httponly=True, samesite="Lax", **where
    )


def _worker_cookie(project: int) -> str:
    return f"stumper_worker_{project}"
