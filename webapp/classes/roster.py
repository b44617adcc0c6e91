"""Who is in the class."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q

from annotation.models import Membership, Project, Role
from evaluation.errors import InputError
from webapp.classes.models import Classroom, Student
from webapp.classes.rosterfile import KEYS


@transaction.atomic
def update_roster(project: Project, rows: list[dict[str, str]]) -> tuple[int, int]:
    """Add the new students and update the known, and return how many of each. Nobody is removed."""
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)
    known: dict[tuple[str, str], Student] = {}
    for student in project.students.all():
        keys = [key for key in KEYS if getattr(student, key)] or ["name"]
        known |= {(key, getattr(student, key).casefold()): student for key in keys}
    new, changed = [], {}
    for row in rows:
        found = (known.get((key, row[key].casefold())) for key in (*KEYS, "name") if key in row)
        if match := next((student for student in found if student and student.pk not in changed), None):
            vars(match).update(row, is_imported=True)
            changed[match.pk] = match
        else:
            new.append(Student(project=project, is_imported=True, **row))
    Student.objects.bulk_update(changed.values(), ["name", "section", "is_imported", *KEYS], 500)
    Student.objects.bulk_create(new, 500)
    return len(new), len(changed)


def clean_code(typed: str) -> str:
    return "".join(filter(str.isalnum, typed)).upper()


def find_by_code(code: str) -> tuple[Project, Student | None] | None:
    """A class's code, or a student's own, which works once."""
    if student := Student.objects.filter(code=code, user=None).first():
        return student.project, student
    classroom = Classroom.objects.exclude(code="").filter(code=code).first()
    return (classroom.project, None) if classroom else None


def line_for(project: Project, known_as: str) -> Student:
    """The line of someone who came with the class's code. Where there is a roster, they must be on it."""
    if not project.students.filter(is_imported=True).exists():
        return Student(project=project, name=known_as, email=known_as if "@" in known_as else "")
    named = (
        Q(email__iexact=known_as) | Q(login__iexact=known_as) | Q(sis_id__iexact=known_as) | Q(name__iexact=known_as)
    )
    lines = list(project.students.filter(named, user=None)[:2])
    if len(lines) != 1:
        raise InputError(
            "That is not on the roster, or has joined already. Try your address or login, or ask your instructor."
        )
    return lines[0]


@transaction.atomic
def admit_student(line: Student, user: User) -> None:
    """The user may be unsaved. One who is in the project already keeps their role, and their line if they have one."""
    user.save()
    member, _ = line.project.memberships.get_or_create(user=user, defaults={"role": Role.STUDENT})
    if member.is_staff or line.project.students.filter(user=user).exists():
        return
    if not line.pk:
        line.user = user
        line.save()
    elif not Student.objects.filter(pk=line.pk, user=None).update(user=user):
        raise InputError("Someone has just joined under that name. Ask your instructor.")


def student_of(member: Membership) -> Student:
    """A student who came by an invitation gets their line when it is first needed."""
    return member.project.students.get_or_create(user_id=member.user_id, defaults={"name": member.user.username})[0]


def whole_class(project: Project) -> list[Student]:
    unlisted = project.memberships.filter(role=Role.STUDENT).exclude(
        user__in=project.students.exclude(user=None).values("user")
    )
    for member in unlisted.select_related("user", "project"):
        student_of(member)
    return list(project.students.select_related("user"))
