from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.forms import modelform_factory
from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotation.campaigns.standing import standings
from annotation.models import Campaign, Image, Project, Release, Role
from webapp.jobs.views import visible_jobs
from webapp.leaderboards.boards import boards_with_entries, visible
from webapp.leaderboards.models import Entry
from webapp.pages.access import Request, page_of, require
from webapp.pages.forms import posted
from webapp.pages.lists import searched
from webapp.runs.models import Run

ProjectForm = modelform_factory(Project, fields=["name"])


@login_required
def home(request: Request) -> HttpResponse:
    may_create = request.user.memberships.exclude(role=Role.STUDENT).exists()
    form = ProjectForm(posted(request))
    if form.is_valid():
        require(may_create, "Only owners and researchers can start a project.")
        with transaction.atomic():
            project = form.save()
            project.memberships.create(user=request.user, role=Role.OWNER)
        return redirect("project", project.pk)
    page = searched(request, request.user.memberships.select_related("project").order_by("-project"), "project__name")
    cards = [(membership, _covers(membership.project, 3)) for membership in page]
    return render(request, "projects/home.html", {"page": page, "cards": cards, "form": may_create and form})


@page_of(Project, "pk")
def overview(request: Request, project: Project) -> HttpResponse:
    campaigns = Campaign.objects.filter(dataset__project=project).select_related("dataset")
    entries = Entry.objects.filter(release__dataset__project=project)
    context = {
        "counts": {
            "images": Image.objects.filter(dataset__project=project).count(),
            "campaigns": campaigns.count(),
            "releases": Release.objects.filter(dataset__project=project).count(),
            "runs": Run.objects.filter(release__dataset__project=project).count(),
            "entries": entries.count(),
        },
        "covers": _covers(project, 6),
        "standings": standings(campaigns.order_by("-pk")[:5]) if request.member.is_staff else [],
        "boards": visible(boards_with_entries(entries), request.member)[:4],
        "jobs": visible_jobs(request).filter(ended_at=None)[:5],
    }
    return render(request, "projects/overview.html", context)


def _covers(project: Project, count: int) -> list[Image]:
    return list(Image.objects.filter(dataset__project=project).order_by("-pk")[:count])
