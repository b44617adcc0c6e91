from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from annotation.campaigns.launch import fill_slots
from annotation.findings.crowd import find, version_of
from annotation.flows import FLOWS
from annotation.imports.report import counted
from annotation.models import Campaign, Findings
from webapp.jobs.attempt import Attempt
from webapp.jobs.models import Job
from webapp.jobs.queue import enqueue

FOUND_ON_THE_PAGE = 3000  # responses. More take a job
RETRY_AFTER = timedelta(minutes=1)
REST = 10  # times as long as the findings took, so that an open dashboard slows no worker


def ask_for_slots(campaign: Campaign, user: User | None) -> Job:
    return enqueue("slots", f"Make tasks for {campaign}", campaign.dataset.project, user, campaign=campaign.pk)


def make_slots(attempt: Attempt, campaign: int) -> dict[str, str]:
    row = Campaign.objects.get(pk=campaign)
    attempt.log(f"Added {counted(fill_slots(row, attempt.progress), FLOWS[row.flow].item_noun)}.")
    return {"url": reverse("campaign", args=[campaign])}


def latest_findings(campaign: Campaign, responses: int) -> tuple[Findings | None, bool]:
    """The findings that there are, and whether they are up to date. If not, newer ones are on their way."""
    findings = Findings.objects.filter(campaign=campaign).first()
    if findings and findings.version == version_of(campaign):
        return findings, True
    if responses <= FOUND_ON_THE_PAGE:
        return find(campaign), True
    jobs = Job.objects.filter(project=campaign.dataset.project_id, kind="findings", arguments__campaign=campaign.pk)
    rested = not findings or timezone.now() - findings.made_at > timedelta(seconds=REST * max(findings.seconds, 1))
    recent = Q(state__in=Job.UNFINISHED) | Q(state=Job.State.FAILED, ended_at__gt=timezone.now() - RETRY_AFTER)
    if rested and not jobs.filter(recent).exists():
        jobs.delete()
        enqueue("findings", f"Look through {campaign}", campaign.dataset.project, None, campaign=campaign.pk)
    return findings, False


def refresh_findings(attempt: Attempt, campaign: int) -> dict[str, str]:
    find(Campaign.objects.get(pk=campaign), attempt.progress)
    return {}
