"""Watching and steering a campaign."""

from django.db import transaction
from django.db.models import Avg, Count
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotation.campaigns.standing import standings
from annotation.candidates import mean_ratings
from annotation.flows import FLOWS
from annotation.models import Campaign, Project, Rating
from annotation.workers.screen import render_screen
from webapp.campaigns.forms import WordingForm
from webapp.campaigns.jobs import ask_for_slots
from webapp.pages.access import Request, page_of
from webapp.pages.forms import posted
from webapp.pages.links import absolute, only_this_machine
from webapp.pages.lists import searched

campaign_page = page_of(Campaign, "dataset.project_id", staff=True)


@page_of(Project, "pk", staff=True)
def campaigns(request: Request, project: Project) -> HttpResponse:
    rows = Campaign.objects.filter(dataset__project=project).select_related("dataset").order_by("-pk")
    page = searched(request, rows, "name", "flow", "dataset__name")
    context = {"page": page, "standings": standings(page), "datasets": project.datasets.order_by("name")}
    return render(request, "campaigns/list.html", context)


@campaign_page
def detail(request: Request, campaign: Campaign) -> HttpResponse:
    flow = FLOWS[campaign.flow]
    means = mean_ratings(Rating.objects.filter(source=campaign.source_id))
    context = {
        "campaign": campaign,
        "flow": flow,
        "standing": standings([campaign])[0],
        "work": campaign.responses.aggregate(workers=Count("worker", distinct=True), seconds=Avg("seconds")),
        "systems": [(system, means[system.pk]) for system in campaign.dataset.systems.filter(pk__in=means)],
    }
    if request.htmx:
        return render(request, "campaigns/standing.html", context)

    page = searched(request, campaign.responses.select_related("worker").order_by("-pk"), "worker__pseudonym", "data")
    items = flow.model.objects.in_bulk([response.item for response in page])
    context |= {
        "link": absolute(reverse("work", args=[campaign.token])),
        "only_this_machine": only_this_machine(),
        "job": request.member.project.jobs.filter(kind="slots", arguments__campaign=campaign.pk).order_by("pk").last(),
        "page": page,
        "responses": [(response, items[response.item], flow.describe(response.data)) for response in page],
    }
    return render(request, "campaigns/detail.html", context)


@campaign_page
def preview(request: Request, campaign: Campaign) -> HttpResponse:
    """The worker's screen, with its checks. It leases nothing and stores nothing."""
    flow = FLOWS[campaign.flow]
    context = {"back_url": reverse("campaign", args=[campaign.pk])}
    if slot := campaign.slots.order_by("item").first():
        item, image = flow.load(slot.item), slot.image
    elif first := campaign.dataset.images.first():
        item, image = flow.example(first), first
    else:
        return render_screen(request, campaign, "rest", **context)

    form = flow.form(posted(request), campaign=campaign, item=item, worker=None)
    if form.is_valid():
        form = flow.form(None, campaign=campaign, item=item, worker=None)
        context["receipt"] = "That would have been accepted."
    photo_url = reverse("photo", args=[image.pk, "large"])
    return render_screen(request, campaign, "task", form=form, photo_url=photo_url, **context)


@campaign_page
def edit(request: Request, campaign: Campaign) -> HttpResponse:
    form = WordingForm(posted(request), instance=campaign)
    if not form.is_valid():
        return render(request, "campaigns/edit.html", {"campaign": campaign, "form": form})
    with transaction.atomic():
        campaign.save(update_fields=["name", "instructions"])
        campaign.source.name = campaign.name
        campaign.source.save(update_fields=["name"])
    return redirect("campaign", campaign.pk)


@require_POST
@campaign_page
def set_paused(request: Request, campaign: Campaign, paused: bool) -> HttpResponse:
    campaign.paused = paused
    campaign.save(update_fields=["paused"])
    return redirect("campaign", campaign.pk)


@require_POST
@campaign_page
def refill(request: Request, campaign: Campaign) -> HttpResponse:
    ask_for_slots(campaign, request.user)
    return redirect("campaign", campaign.pk)
