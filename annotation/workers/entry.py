"""Getting in. A worker is made only on a button, so that chat programs which preview a link take no slots."""

import hashlib
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotation.models import Campaign, Enrolment, Entry, Outcome, Worker
from annotation.people.enrolments import enrol
from annotation.people.identities import clean_key, find_worker, worker_for
from annotation.workers.cookies import known_worker, remember
from annotation.workers.endings import ending
from annotation.workers.screen import blocks, screen

LABELS: dict[str, str] = {
    Entry.CODE: "Your personal code",
    Entry.PROLIFIC: "Your Prolific ID",
    Entry.PLATFORM: "Your participant ID",
}


class EntryForm(forms.Form):
    def __init__(self, data: Any, campaign: Campaign, given: str = "") -> None:
        super().__init__(data, initial={"key": given})
        self.campaign = campaign
        if label := LABELS.get(campaign.entry):
            missing = {"required": f"Enter {label[0].lower()}{label[1:]}."}
            self.fields["key"] = forms.CharField(label=label, max_length=200, error_messages=missing)

    def clean_key(self) -> str:
        return clean_key(self.campaign, self.cleaned_data["key"])


def welcome(request: HttpRequest, campaign: Campaign, form: EntryForm | None = None) -> HttpResponse:
    form = form or EntryForm(None, campaign, _named_in_link(request, campaign))
    panel, refused = "consent" if campaign.consent else "welcome", "started" in request.GET
    consent = {"consent": blocks(campaign.consent), "version": _version(campaign)}
    return screen(request, campaign, panel, form=form, cookie_refused=refused, **consent)


def is_someone_else(request: HttpRequest, enrolment: Enrolment) -> bool:
    """Whether the link is for another person than the one who last used this browser."""
    campaign = enrolment.campaign
    if not (given := _named_in_link(request, campaign)):
        return False
    form = EntryForm({"key": given}, campaign)
    return not form.is_valid() or find_worker(campaign, form.cleaned_data["key"]) != enrolment.worker


@require_POST
def start(request: HttpRequest, token: str) -> HttpResponse:
    campaign = get_object_or_404(Campaign, token=token)
    form = EntryForm(request.POST, campaign)
    key = form.cleaned_data.get("key", "") if form.is_valid() else ""
    worker = find_worker(campaign, key) if form.fields else known_worker(request, campaign)
    earlier = campaign.enrolments.filter(worker=worker).first()
    if "decline" in request.POST and not (earlier and earlier.outcome):
        return screen(request, campaign, "end", returning=bool(earlier), **ending(campaign, Outcome.NO_CONSENT, key))
    if request.POST.get("version", _version(campaign)) != _version(campaign):
        form.add_error(None, "The text above has just changed. Please read it again.")
    if form.errors:
        return welcome(request, campaign, form)

    worker = worker_for(campaign, key) if key else worker
    response = redirect(reverse("work", args=[token], query={"started": 1}))
    remember(response, enrol(campaign, worker or Worker.objects.create(project_id=campaign.dataset.project_id)))
    return response


def _version(campaign: Campaign) -> str:
    return hashlib.sha256(campaign.consent.encode()).hexdigest()[:16]


def _named_in_link(request: HttpRequest, campaign: Campaign) -> str:
    """Empty too if the platform left its placeholder unfilled, so that the worker is asked."""
    given = request.GET.get(campaign.entry_parameter, "") if campaign.entry_parameter else ""
    return "" if set(given) & set("{%[\0") else given[:200]
