"""Who is in the class."""

from collections import Counter, defaultdict

from django.contrib.auth.models import User
from django.db import transaction

from annotation.models import Membership, Project, Role
from evaluation.errors import InputError
from webapp.classes.models import Classroom, Student
from webapp.classes.rosterfile import KEYS


@transaction.atomic
def update_roster(project: Project, rows: list[dict[str, str]]) -> tuple[int, int]:
    """Add the new students and update the known, and return how many of each. Nobody is removed."""
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)
    known: dict[tuple[str, str], list[Student]] = defaultdict(list)
    for student in project.students.all():
        for key in [key for key in KEYS if getattr(student, key)] or ["name"]:
            known[key, getattr(student, key).casefold()].append(student)
    names, new, changed = Counter(row["name"].casefold() for row in rows), [], {}
    for row in rows:
        matches = {student for key in KEYS if key in row for student in known[key, row[key].casefold()]}
        if not matches and names[name := row["name"].casefold()] == len(known["name", name]) == 1:
            matches = set(known["name", name])
        if len(matches) > 1 or any(each.pk in changed or _is_another(each, row) for each in matches):
            others = " and ".join(sorted(map(str, matches)))
            raise InputError(f"The ids or address of {row['name']} belong to {others} here. Nothing was imported.")
        for match in matches:
            vars(match).update(row, is_imported=True)
            changed[match.pk] = match
        if not matches:
            new.append(Student(project=project, is_imported=True, **row))
    Student.objects.bulk_update(changed.values(), ["name", "section", "is_imported", *KEYS], 500)
    Student.objects.bulk_create(new, 500)
    return len(new), len(changed)


def _is_another(student: Student, row: dict[str, str]) -> bool:
    """A name or an address may change. If both seem to, the id that matched was only a row's number."""
    differs = [
        key
        for key in ("name", *KEYS)
        if getattr(student, key) and key in row and getattr(student, key).casefold() != row[key].casefold()
    ]
    return "name" in differs and len(differs) > 1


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
    lines = [
        line
        for line in project.students.filter(user=None)
        if known_as.casefold() in map(str.casefold, (line.email, line.login, line.sis_id, line.name))
    ]
    if len(lines) != 1:
        raise InputError(
            "That is not on the roster, or has joined already. Try your address or login, or ask your instructor."
        )
    return lines[0]


@transaction.atomic
def admit_student(line: Student, user: User) -> None:
    """The user may be unsaved. One who was here before the roster brings their work along to its line."""
    user.save()
    member, _ = line.project.memberships.get_or_create(user=user, defaults={"role": Role.STUDENT})
    earlier = line.project.students.filter(user=user).first()
    if member.is_staff or (earlier and (earlier.is_imported or not line.pk)):
        return
    if earlier:
        earlier.extensions.exclude(assignment__extensions__student=line).update(student=line)
        earlier.delete()
    if not line.pk:
        line.user = user
        line.save()
    elif not Student.objects.filter(pk=line.pk, user=None).update(user=user, worker=earlier and earlier.worker):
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
