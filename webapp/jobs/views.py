from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from annotation.models import Project
from webapp.jobs import queue
from webapp.jobs.kinds import LISTED
from webapp.jobs.models import Job
from webapp.pages.access import Request, page_of, require_own
from webapp.pages.lists import searched


def visible_jobs(request: Request) -> QuerySet[Job]:
    jobs = request.member.project.jobs.filter(kind__in=LISTED).select_related("user").order_by("-pk")
    return jobs if request.member.is_staff else jobs.filter(user=request.user)


def await_result(job: Job) -> HttpResponse:
    return redirect("job-result", job.pk)


@page_of(Project, "pk")
def jobs(request: Request, project: Project) -> HttpResponse:
    page = searched(request, visible_jobs(request).defer("log", "arguments"), "title", "state", "user__username")
    return render(request, "jobs/list.html", {"page": page})


@page_of(Job)
def detail(request: Request, job: Job, onward: bool = False) -> HttpResponse:
    require_own(request, job)
    if onward and "url" in job.result:
        return redirect(job.result["url"])
    return render(request, "jobs/detail.html", {"job": job})


@page_of(Job)
def progress(request: Request, job: Job) -> HttpResponse:
    """Polled by any page that shows the job. That page loads afresh when the job ends."""
    require_own(request, job)
    return render(request, "jobs/bar.html", {"job": job}) if job.is_unfinished else HttpResponseClientRefresh()


@require_POST
@page_of(Job)
def cancel(request: Request, job: Job) -> HttpResponse:
    require_own(request, job)
    queue.cancel(job)
    return HttpResponseClientRefresh() if request.htmx else redirect(job)
