"""Telling workers apart, by a signed cookie for each project. It tells browsers apart, not people."""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from annotation.models import Campaign, Worker

REMEMBERED_FOR = timedelta(days=365)


def recognise(request: HttpRequest, campaign: Campaign) -> Worker | None:
    project = campaign.dataset.project_id
    pseudonym = request.get_signed_cookie(_cookie(project), default=None)
    return Worker.objects.filter(project=project, pseudonym=pseudonym).first() if pseudonym else None


def enrol(response: HttpResponse, campaign: Campaign) -> None:
    worker = Worker.objects.create(project_id=campaign.dataset.project_id)
    response.set_signed_cookie(
        _cookie(worker.project_id),
        worker.pseudonym,
        max_age=REMEMBERED_FOR,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def _cookie(project: int) -> str:
    return f"stumper_worker_{project}"
