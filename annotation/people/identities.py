"""From a platform's id or a personal code to a worker."""

import re
from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from annotation.models import Campaign, Entry, Identity, Project, Worker
from annotation.models.campaigns import new_code

PROLIFIC_ID = re.compile(r"([0-9a-z]{24})(@email\.prolific\.com?)?")  # people paste their Prolific address too
PLATFORM_ID = re.compile(r"[A-Za-z0-9][\w-]{0,63}", re.ASCII)
CODE_LENGTH = 10


def clean_key(campaign: Campaign, given: str) -> str:
    """The id or code as it is stored. Raises a ValidationError that the worker can act on."""
    given = given.strip()
    if campaign.entry == Entry.CODE:
        code = re.sub(r"[^A-Z0-9]", "", given.upper())
        if not Identity.objects.filter(**_lookup(campaign, code)).exists():
            raise ValidationError("That code is not known here. Check it against the one that you were sent.")
        return code
    if campaign.entry == Entry.PROLIFIC:
        if not (found := PROLIFIC_ID.fullmatch(given.lower())):
            raise ValidationError("A Prolific ID has 24 letters and digits. Copy yours from your Prolific account.")
        return found[1]
    if not PLATFORM_ID.fullmatch(given):
        raise ValidationError("Copy your participant ID from the site that sent you. It has only letters and digits.")
    return given


def find_worker(campaign: Campaign, key: str) -> Worker | None:
    identity = Identity.objects.filter(**_lookup(campaign, key)).select_related("worker").first()
    return identity.worker if identity else None


def worker_for(campaign: Campaign, key: str) -> Worker:
    """One participant is one worker in all of the project's campaigns."""
    if worker := find_worker(campaign, key):
        return worker
    try:
        with transaction.atomic():
            worker = Worker.objects.create(project_id=campaign.dataset.project_id)
            return Identity.objects.create(worker=worker, **_lookup(campaign, key)).worker
    except IntegrityError:  # a double click
        return Identity.objects.get(**_lookup(campaign, key)).worker


@transaction.atomic
def issue_codes(project: Project, names: Iterable[str]) -> int:
    """A code for each name that has none. It opens all of the project's campaigns that ask for one."""
    had = {name.casefold() for name in project.identities.filter(entry=Entry.CODE).values_list("name", flat=True)}
    new = {name.casefold(): name for name in names if name.casefold() not in had}
    workers = Worker.objects.bulk_create(Worker(project=project) for _ in new)
    Identity.objects.bulk_create(
        Identity(worker=worker, project=project, entry=Entry.CODE, key=new_code(CODE_LENGTH), name=name)
        for worker, name in zip(workers, new.values(), strict=True)
    )
    return len(new)


def _lookup(campaign: Campaign, key: str) -> dict[str, object]:
    issuer = campaign.id_parameter if campaign.entry == Entry.PLATFORM else ""
    return {"project_id": campaign.dataset.project_id, "entry": campaign.entry, "issuer": issuer, "key": key}
