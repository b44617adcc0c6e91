from django.conf import settings
from django.db import models
from django.db.models import Q

from annotation.models import Campaign, Project, Worker
from annotation.models.campaigns import new_code

RUN_MINUTES = 120


def new_personal_code() -> str:
    return new_code(12)


class Classroom(models.Model):
    project = models.OneToOneField(Project, models.CASCADE, related_name="classroom")
    code = models.CharField(max_length=16, blank=True)  # that lets anyone join; blank while that is off
    run_minutes = models.PositiveIntegerField(default=RUN_MINUTES)  # for each student, in all

    class Meta:
        constraints = [models.UniqueConstraint("code", condition=~Q(code=""), name="class_codes_differ")]

    def __str__(self) -> str:
        return str(self.project)


class Student(models.Model):
    """A line of the roster. It has a user once they have joined."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="students")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    worker = models.OneToOneField(Worker, models.SET_NULL, null=True, related_name="student")
    code = models.CharField(max_length=16, unique=True, default=new_personal_code)
    name = models.CharField(max_length=200)
    email = models.CharField(max_length=200, blank=True)
    login = models.CharField(max_length=200, blank=True)
    canvas_id = models.CharField(max_length=200, blank=True)
    sis_id = models.CharField(max_length=200, blank=True)
    section = models.CharField(max_length=200, blank=True)
    is_imported = models.BooleanField(default=False)  # from a roster file

    class Meta:
        ordering = ["name", "pk"]
        constraints = [models.UniqueConstraint("project", "user", name="one_line_of_the_roster")]

    def __str__(self) -> str:
        return self.name


class Assignment(models.Model):
    """What is graded: a quota of a campaign's tasks, or a phase of a challenge."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="assignments")
    name = models.CharField(max_length=80)
    points = models.PositiveSmallIntegerField(default=10)

    campaign = models.OneToOneField(Campaign, models.CASCADE, null=True, related_name="assignment")
    quota = models.PositiveIntegerField(null=True)
    due_at = models.DateTimeField(null=True)
    quality_points = models.PositiveSmallIntegerField(default=0)

    phase = models.ForeignKey("challenges.Phase", models.CASCADE, null=True, related_name="assignments")
    target = models.FloatField(null=True, blank=True)  # the score for full marks; by default the best entry's

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint("project", "name", name="assignment_names_differ"),
            models.CheckConstraint(
                condition=Q(campaign=None, phase__isnull=False)
                | Q(campaign__isnull=False, phase=None, quota__gt=0, due_at__isnull=False),
                name="a_campaign_or_a_phase",
            ),
        ]

    def __str__(self) -> str:
        return self.name


class Extension(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="extensions")
    student = models.ForeignKey(Student, models.CASCADE, related_name="extensions")
    until = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint("assignment", "student", name="one_extension_an_assignment")]

    def __str__(self) -> str:
        return f"{self.student} until {self.until}"
