"""The students' page. It needs no account, never polls, and never shows another's reply."""

import secrets

from django import forms
from django.conf import settings
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from annotation import photos
from annotation.flows.base import Line
from annotation.writing import in_turn
from webapp.lectures.models import Exercise
from webapp.pages.forms import posted

COOKIE = "stumper_phone"
MOST_REPLIES = 2000


class ReplyForm(forms.Form):
    text = Line(missing="Write something first.", max_length=300)


@never_cache
def reply(request: HttpRequest, code: str) -> HttpResponse:
    exercise, form = get_object_or_404(Exercise, code=code.upper()), ReplyForm(posted(request))
    key = request.get_signed_cookie(COOKIE, default="") or secrets.token_hex(16)
    if form.is_valid() and (refusal := _store(exercise, key, form.cleaned_data["text"])):
        form.add_error("text", refusal)
    if form.is_valid():
        response: HttpResponse = redirect("live", exercise.code)
    else:
        own = exercise.replies.filter(key=key).first()
        response = render(request, "lectures/phone.html", {"exercise": exercise, "form": form, "own": own})
    response.set_signed_cookie(COOKIE, key, secure=settings.SESSION_COOKIE_SECURE, httponly=True, samesite="Lax")
    return response


def photo(request: HttpRequest, code: str) -> FileResponse:
    return photos.resized_response(
        get_object_or_404(Exercise.objects.select_related("image"), code=code).image.sha256, "large"
    )


def _store(exercise: Exercise, key: str, text: str) -> str:
    """A phone has one reply, which it may change until the reveal. One that was hidden stays hidden."""
    with in_turn():
        if not Exercise.objects.filter(pk=exercise.pk, stage=Exercise.Stage.COLLECTING).exists():
            return "Too late: the replies are on the screen."
        if not exercise.replies.filter(key=key).update(text=text):
            if exercise.replies.count() >= MOST_REPLIES:
                return f"The exercise is full, with {MOST_REPLIES:,} replies."
            exercise.replies.get_or_create(key=key, defaults={"text": text})
    return ""
