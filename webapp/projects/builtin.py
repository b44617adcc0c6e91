"""The projects that the command line makes. The first account owns them, whether it comes before or after."""

from django.contrib.auth.models import User
from django.db import transaction

from annotation.models import Membership, Project, Role

NAMES = {"default": "My project", "demo": "Demo"}


@transaction.atomic
def builtin_project(key: str) -> Project:
    project, created = Project.objects.get_or_create(builtin=key, defaults={"name": NAMES[key]})
    if created and (first := User.objects.order_by("pk").first()):
        Membership.objects.create(project=project, user=first, role=Role.OWNER)
    return project


def hand_over(first_user: User) -> None:
    builtin_project("default")
    for project in Project.objects.exclude(builtin=""):
        Membership.objects.get_or_create(project=project, user=first_user, defaults={"role": Role.OWNER})
