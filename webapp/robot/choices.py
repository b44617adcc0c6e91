"""Which runs can be a robot, and whose."""

from django.db.models import QuerySet

from annotation.flows import FLOWS
from annotation.models import Campaign
from modeling.registry import MODELS
from webapp.runs.models import Run


def robots_of(project: int) -> QuerySet[Run]:
    models = [name for name, spec in MODELS.items() if spec.task == "vqa"]
    runs = Run.objects.filter(release__dataset__project=project, model__in=models).exclude(files={})
    return runs.select_related("release__dataset").order_by("-pk")


def campaigns_for(run: Run) -> list[Campaign]:
    project = run.release.dataset.project_id
    flows = [name for name, flow in FLOWS.items() if flow.has_robot]
    campaigns = Campaign.objects.filter(dataset__project=project, flow__in=flows).order_by("-pk")
    return list(campaigns[:10]) if robots_of(project).filter(pk=run.pk).exists() else []
