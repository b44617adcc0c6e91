"""Which runs can be a robot, and whose."""

from django.db.models import QuerySet

from annotation.flows import FLOWS
from annotation.models import Campaign
from webapp.runs.models import Run, finished_runs


def robots_of(project: int) -> QuerySet[Run]:
    return finished_runs(project, "vqa").select_related("release__dataset")


def campaigns_for(run: Run) -> list[Campaign]:
    project = run.release.dataset.project_id
    flows = [name for name, flow in FLOWS.items() if flow.has_robot]
    campaigns = Campaign.objects.filter(dataset__project=project, flow__in=flows).order_by("-pk")
    return list(campaigns[:10]) if robots_of(project).filter(pk=run.pk).exists() else []
