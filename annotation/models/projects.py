from django.conf import settings
from django.db import models

from annotation.models.datasets import Split


class Project(models.Model):
    """A lab's study or a course. It owns everything else."""

    name = models.CharField(max_length=100)
    builtin = models.SlugField(blank=True)  # set on the projects that the command line makes
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("builtin", condition=~models.Q(builtin=""), name="one_of_each_builtin")]

    def __str__(self) -> str:
        return self.name


class Role(models.TextChoices):
    OWNER = "owner"
    RESEARCHER = "researcher"
    STUDENT = "student"


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=16, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint("project", "user", name="one_role_in_a_project")]

    def __str__(self) -> str:
        return f"{self.user} ({self.role})"

    @property
    def is_owner(self) -> bool:
        return self.role == Role.OWNER

    @property
    def is_staff(self) -> bool:
        return self.role != Role.STUDENT

    @property
    def hidden_splits(self) -> list[str]:
        """The splits whose references this person, and the runs that they launch, must never get."""
        return [] if self.is_staff else [Split.TEST]
