from django.contrib.auth.models import User
from django.urls import reverse

from annotation.campaigns.launch import fill_slots
from annotation.flows import FLOWS
from annotation.imports.report import counted
from annotation.models import Campaign
from webapp.jobs.attempt import Attempt
from webapp.jobs.models import Job
from webapp.jobs.queue import enqueue


def ask_for_slots(campaign: Campaign, user: User | None) -> Job:
    return enqueue("slots", f"Make tasks for {campaign}", campaign.dataset.project, user, campaign=campaign.pk)


def make_slots(attempt: Attempt, campaign: int) -> dict[str, str]:
    row = Campaign.objects.get(pk=campaign)
    attempt.log(f"Added {counted(fill_slots(row, attempt.progress), FLOWS[row.flow].item_noun)}.")
    return {"url": reverse("campaign", args=[campaign])}
