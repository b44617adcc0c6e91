"""Setting an assignment, extending it, and starting on it."""

from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from annotation.models import Campaign, Outcome, Project
from annotation.workers.cookies import introduce
from webapp.classes.forms import AnnotationForm, AssignmentForm, ChallengeForm, ExtensionForm
from webapp.classes.models import Assignment, Student
from webapp.classes.roster import student_of, whole_class
from webapp.pages.access import Request, page_of, require
from webapp.pages.forms import posted
from webapp.pages.lists import number


@page_of(Project, "pk", staff=True)
def create(request: Request, project: Project, kind: type[AssignmentForm]) -> HttpResponse:
    form = kind(posted(request), Assignment(project=project))
    return _save(form) if form.is_valid() else render(request, "classes/assignment.html", {"form": form})


@page_of(Assignment, staff=True)
def edit(request: Request, assignment: Assignment) -> HttpResponse:
    if "delete" in request.POST:
        running = assignment.phase and assignment.extensions.filter(until__gt=timezone.now()).exists()
        require(not running, "Its extensions would end, which can show the private scores. Revoke them first.")
        assignment.delete()
        return redirect("class", assignment.project_id)
    if "revoke" in request.POST:
        assignment.extensions.filter(pk=number(request.POST, "revoke")).delete()
        return redirect("assignment", assignment.pk)

    whole_class(assignment.project)
    extending = "until" in request.POST
    form = (ChallengeForm if assignment.phase else AnnotationForm)(None if extending else posted(request), assignment)
    extension = ExtensionForm(request.POST if extending else None, assignment)
    if form.is_valid():
        return _save(form)
    if extension.is_valid():
        given = extension.cleaned_data
        assignment.extensions.update_or_create(student=given["student"], defaults={"until": given["until"]})
        return redirect("assignment", assignment.pk)
    context = {"form": form, "assignment": assignment, "extension": extension}
    return render(
        request, "classes/assignment.html", context | {"extensions": assignment.extensions.select_related("student")}
    )


@transaction.atomic
def _save(form: AssignmentForm) -> HttpResponse:
    assignment = form.save()
    if (campaign := assignment.campaign) and campaign.batch != assignment.quota:
        if assignment.quota > (campaign.batch or 0):  # those who had finished have more to do
            campaign.enrolments.filter(outcome=Outcome.COMPLETED).update(outcome="")
        Campaign.objects.filter(pk=campaign.pk).update(batch=assignment.quota)
    return redirect("class", assignment.project_id)


@require_POST
@page_of(Assignment)
@transaction.atomic
def start(request: Request, assignment: Assignment) -> HttpResponse:
    """Send a student to the campaign as the worker who is linked to their line of the roster."""
    require(not request.member.is_staff, "Assignments are for students. Preview the campaign to see what they get.")
    if not (campaign := assignment.campaign):
        raise Http404
    student = Student.objects.select_for_update(no_key=True).get(pk=student_of(request.member).pk)
    if not student.worker:
        student.worker = assignment.project.workers.create()
        student.save(update_fields=["worker"])
    response = redirect("work", campaign.token)
    introduce(response, campaign, student.worker)
    return response
