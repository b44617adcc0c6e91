"""The class's front page, its roster and its gradebook."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotation.imports.report import counted
from annotation.models import Project, Role
from annotation.models.campaigns import new_code
from webapp.challenges.models import Submission
from webapp.challenges.teams import team_of
from webapp.challenges.views import explained
from webapp.classes.budgets import minutes_left
from webapp.classes.forms import BudgetForm
from webapp.classes.grades import columns_for, deadlines, for_canvas, for_moodle
from webapp.classes.models import Classroom, Student, new_personal_code
from webapp.classes.roster import student_of, update_roster, whole_class
from webapp.classes.rosterfile import MOST_BYTES, read_roster
from webapp.pages.access import Request, page_of
from webapp.pages.downloads import table_download
from webapp.pages.links import absolute, only_this_machine
from webapp.pages.lists import paged, search_text, searched

EXPORTS = {"canvas": for_canvas, "moodle": for_moodle}


def join_link(code: str) -> str:
    return absolute(reverse("class-join", query={"code": code}))


@page_of(Project, "pk")
def front(request: Request, project: Project) -> HttpResponse:
    assignments = list(project.assignments.select_related("phase__challenge__release", "campaign"))
    if request.member.is_staff:
        classroom = Classroom.objects.filter(project=project).first() or Classroom(project=project)
        context = {"assignments": assignments, "classroom": classroom, "form": BudgetForm(instance=classroom)}
        context |= {"link": join_link(classroom.code), "only_this_machine": only_this_machine()}
        return render(request, "classes/staff.html", context)

    student = student_of(request.member)
    rows = []
    for each in assignments:
        if phase := each.phase:
            rows.append((each, phase.closes_for(team_of(phase.challenge, request.member), request.user), ""))
        else:
            done = [column.grades[student.pk].reason for column in columns_for([each], [student])]
            rows.append((each, deadlines(each, [student])[student.pk], "".join(done[:1])))
    return render(
        request, "classes/student.html", {"student": student, "rows": rows, "minutes": minutes_left(request.member)}
    )


@require_POST
@page_of(Project, "pk", staff=True)
def configure(request: Request, project: Project) -> HttpResponse:
    classroom, _ = Classroom.objects.get_or_create(project=project)
    if "code" in request.POST:
        classroom.code = new_code() if request.POST["code"] == "new" else ""
        classroom.save()
    elif (form := BudgetForm(request.POST, instance=classroom)).is_valid():
        form.save()
        messages.success(request, "The budget is saved.")
    else:
        messages.error(request, "Give the budget in whole minutes.")
    return redirect("class", project.pk)


@page_of(Project, "pk", staff=True)
def roster(request: Request, project: Project) -> HttpResponse:
    if file := request.FILES.get("roster"):
        with explained(request):
            added, known = update_roster(project, read_roster(file.read(MOST_BYTES + 1), file.name or "The file"))
            messages.success(request, f"Added {counted(added, 'student')}, and updated {known:,}.")
        return redirect("roster", project.pk)
    students = whole_class(project)
    if "format" in request.GET:
        rows = [[each.name, each.email or each.login, join_link(each.code)] for each in students if not each.user]
        return table_download(f"{project} links", ["Name", "Address", "Link"], rows, "csv")
    page = searched(
        request, project.students.select_related("user"), "name", "email", "login", "section", "user__username"
    )
    context = {"waiting": sum(not each.user for each in students), "listed": any(each.is_imported for each in students)}
    return render(request, "classes/roster.html", {"page": page, **context})


@require_POST
@page_of(Student, staff=True)
@transaction.atomic
def change_student(request: Request, student: Student) -> HttpResponse:
    """Either way, the account that had this line leaves the project."""
    student.project.memberships.filter(user=student.user_id or 0, role=Role.STUDENT).delete()
    if "remove" in request.POST:
        student.delete()
    else:
        student.user, student.worker, student.code = None, None, new_personal_code()
        student.save()
    return redirect("roster", student.project_id)


@page_of(Project, "pk", staff=True)
def gradebook(request: Request, project: Project) -> HttpResponse:
    students = whole_class(project)
    assignments = list(project.assignments.select_related("phase__challenge__release"))
    columns = columns_for(assignments, students)
    unscored = Submission.objects.counting().filter(phase__assignments__project=project, scored_at=None).exists()
    if not unscored and (export := EXPORTS.get(system := request.GET.get("format", ""))):
        return table_download(f"{project} grades for {system}", *export(students, columns), "csv")
    page = paged(request, [each for each in students if search_text(request).casefold() in each.name.casefold()], 100)
    rows = [
        (each, grades, sum(grade.points for grade in grades))
        for each in page
        for grades in [[column.grades[each.pk] for column in columns]]
    ]
    context = {"page": page, "columns": columns, "rows": rows, "most": sum(column.most for column in columns)}
    provisional = [
        each for each in assignments if each.phase and each.phase.has_private_part and not each.phase.is_revealed
    ]
    return render(request, "classes/gradebook.html", context | {"provisional": provisional, "unscored": unscored})
