"""The pages that launch a campaign."""

from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from annotation.campaigns.launch import create_campaign
from annotation.flows import FLOWS
from annotation.models import Dataset
from webapp.campaigns.forms import LaunchForm
from webapp.campaigns.jobs import ask_for_slots
from webapp.pages.access import Request, page_of
from webapp.pages.forms import posted


@page_of(Dataset, staff=True)
def choose_flow(request: Request, dataset: Dataset) -> HttpResponse:
    return render(request, "campaigns/flows.html", {"dataset": dataset, "flows": FLOWS.values()})


@page_of(Dataset, staff=True)
def launch(request: Request, dataset: Dataset, flow_name: str) -> HttpResponse:
    if not (flow := FLOWS.get(flow_name)):
        raise Http404
    form = LaunchForm(posted(request), dataset=dataset, flow=flow)
    options = flow.options_form(posted(request), dataset=dataset, initial=dict(request.GET.lists()))
    if not all([form.is_valid(), options.is_valid()]):
        context = {"dataset": dataset, "flow": flow, "form": form, "options": options}
        return render(request, "campaigns/launch.html", context)

    fields = dict(form.cleaned_data)
    with_follower = fields.pop("with_follower", False)
    with transaction.atomic():
        campaign = create_campaign(dataset=dataset, flow=flow.name, options=options.cleaned_data, **fields)
        if with_follower:
            name = f"{FLOWS[flow.feeds].noun.capitalize()}s to “{campaign.name[:80]}”"
            create_campaign(dataset=dataset, flow=flow.feeds, name=name, follows=campaign)
        ask_for_slots(campaign, request.user)
    return redirect("campaign", campaign.pk)
