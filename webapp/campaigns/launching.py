"""The pages that launch a campaign."""

from django.contrib.auth.models import User
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from annotation.campaigns.launch import create_campaign
from annotation.flows import FLOWS
from annotation.flows.base import OptionsForm
from annotation.models import Campaign, Dataset
from annotation.pay.estimates import Estimate, estimate
from annotation.robot import robots
from webapp.campaigns.forms import LaunchForm
from webapp.campaigns.jobs import ask_for_slots
from webapp.pages.access import Request, page_of
from webapp.pages.forms import posted


@page_of(Dataset, staff=True)
def choose_flow(request: Request, dataset: Dataset) -> HttpResponse:
    return render(request, "campaigns/flows.html", {"dataset": dataset, "flows": FLOWS.values()})


@page_of(Dataset, staff=True)
def launch(request: Request, dataset: Dataset, flow_name: str) -> HttpResponse:
    """A post by htmx only asks for the estimate."""
    if not (flow := FLOWS.get(flow_name)):
        raise Http404
    form = LaunchForm(posted(request), dataset=dataset, flow=flow)
    options = flow.options_form(posted(request), dataset=dataset, initial=dict(request.GET.lists()))
    valid = all([form.is_valid(), options.is_valid()])
    if request.htmx and form.is_bound:
        estimates = _estimates(dataset, form, options)
        context = {"estimates": estimates, "currency": form.cleaned_data["currency"]}
        context |= {"hours": sum(each.hours for each in estimates), "cost": sum(each.cost for each in estimates)}
        return render(request, "campaigns/estimate.html", context)
    if not valid:
        context = {"dataset": dataset, "flow": flow, "form": form, "options": options}
        return render(request, "campaigns/launch.html", context)

    return redirect("campaign", launch_from(dataset, form, options, request.user).pk)


def launch_from(dataset: Dataset, form: LaunchForm, options: OptionsForm, user: User) -> Campaign:
    with transaction.atomic():
        campaign = create_campaign(
            dataset=dataset, flow=form.flow.name, options=options.cleaned_data, **form.campaign_fields
        )
        if form.cleaned_data.get("with_follower"):
            create_campaign(dataset=dataset, follows=campaign, **form.follower_fields)
        ask_for_slots(campaign, user)
    if campaign.robot:
        robots().wake(campaign)
    return campaign


def _estimates(dataset: Dataset, form: LaunchForm, options: OptionsForm) -> list[Estimate]:
    """None while a field that they depend on is wrong."""
    if options.errors or form.errors.keys() & {"per_item", "image_limit", "split", "seconds", "rate", "hourly_target"}:
        return []
    campaign = Campaign(dataset=dataset, flow=form.flow.name, options=options.cleaned_data, **form.campaign_fields)
    estimates = [estimate(campaign, form.cleaned_data["seconds"])]
    if form.cleaned_data.get("with_follower"):
        flow, rate = FLOWS[form.flow.feeds], form.follower_fields["rate"]
        responses = estimates[0].responses * flow.per_item
        estimates.append(Estimate(flow.noun, responses, flow.seconds, campaign.hourly_target, rate))
    return estimates
