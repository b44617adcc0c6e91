from typing import Any

from django.core.signing import BadSignature
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation import photos
from annotation.campaigns.dispatch import next_slot
from annotation.campaigns.responses import earlier_response, submit
from annotation.campaigns.standing import is_expecting_more
from annotation.campaigns.tickets import Ticket
from annotation.flows import FLOWS
from annotation.flows.base import ResponseForm
from annotation.models import Campaign, Image, Response, Worker
from annotation.workers.identity import enrol, recognise
from annotation.workers.screen import render_screen


@never_cache
def work(request: HttpRequest, token: str) -> HttpResponse:
    campaign, worker = _arrive(request, token)
    if not worker:
        return render_screen(request, campaign, "welcome", cookie_refused="started" in request.GET)
    if request.method == "POST":
        return _respond(request, campaign, worker)
    return _next_task(request, campaign, worker)


@require_POST
def start(request: HttpRequest, token: str) -> HttpResponse:
    """A worker is made only here, so that chat programs which preview a link take no slots."""
    campaign, worker = _arrive(request, token)
    response = redirect(reverse("work", args=[token], query={"started": 1}))
    if not worker:
        enrol(response, campaign)
    return response


def photo(request: HttpRequest, token: str, ticket: str) -> FileResponse:
    """A worker sees only the photos of tasks that they were given."""
    campaign, worker = _arrive(request, token)
    return photos.resized_response(Image.objects.get(pk=_read(ticket, campaign, worker).image).sha256, "large")


def _arrive(request: HttpRequest, token: str) -> tuple[Campaign, Worker | None]:
    campaign = get_object_or_404(Campaign.objects.select_related("dataset"), token=token)
    return campaign, recognise(request, campaign)


def _read(signed: str, campaign: Campaign, worker: Worker | None) -> Ticket:
    if not worker:
        raise Http404
    try:
        return Ticket.read(signed, campaign, worker)
    except BadSignature as error:
        raise Http404 from error


def _respond(request: HttpRequest, campaign: Campaign, worker: Worker) -> HttpResponse:
    ticket = _read(request.POST.get("ticket", ""), campaign, worker)
    form = _form(request.POST, campaign, worker, ticket)
    # A form that is sent again may fail a check only because its first sending was stored.
    sent = submit(campaign, worker, ticket, form.cleaned_data) if form.is_valid() else None
    if not (response := sent or earlier_response(campaign, worker, ticket)):
        return _show_task(request, campaign, worker, ticket, form)
    if "HX-Request" not in request.headers:
        return redirect("work", campaign.token)
    return _next_task(request, campaign, worker, ticket.rank, _receipt(response, ticket))


def _receipt(response: Response, ticket: Ticket) -> str:
    if response.key != ticket.key:
        return "You had sent that one already, so we kept your first."
    if response.state == Response.State.SURPLUS:
        return "Saved, though others finished that one while you were away."
    return "Saved."


def _next_task(
    request: HttpRequest, campaign: Campaign, worker: Worker, after: int | None = None, receipt: str = ""
) -> HttpResponse:
    if slot := next_slot(campaign, worker, after):
        ticket = Ticket.issue(slot)
        return _show_task(request, campaign, worker, ticket, _form(None, campaign, worker, ticket), receipt)
    done = campaign.slots.filter(worker=worker).values("item")
    left = campaign.slots.filter(response=None).exclude(item__in=done).exclude(author=worker)
    return render_screen(
        request,
        campaign,
        "rest",
        receipt=receipt,
        sent=worker.responses.filter(campaign=campaign).count(),
        more_may_come=campaign.paused or left.exists() or is_expecting_more(campaign) or not campaign.slots.exists(),
    )


def _form(data: Any, campaign: Campaign, worker: Worker, ticket: Ticket) -> ResponseForm:
    flow = FLOWS[campaign.flow]
    return flow.form(data, campaign=campaign, item=flow.load(ticket.item), worker=worker)


def _show_task(
    request: HttpRequest, campaign: Campaign, worker: Worker, ticket: Ticket, form: ResponseForm, receipt: str = ""
) -> HttpResponse:
    signed = ticket.signed(campaign, worker)
    photo_url = reverse("work-photo", args=[campaign.token, signed])
    return render_screen(request, campaign, "task", form=form, ticket=signed, photo_url=photo_url, receipt=receipt)
