"""A worker's standing in campaigns."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Count, QuerySet
from django.utils import timezone

from annotation import files
from annotation.campaigns.dispatch import held_by, release
from annotation.models import Campaign, Enrolment, Outcome, Response, Worker, tally


def enrol(campaign: Campaign, worker: Worker) -> Enrolment:
    """The worker has agreed to the campaign's consent text or, where it has none, has read the instructions."""
    defaults = {
        "consent": campaign.consent and files.store_bytes(campaign.consent.encode()),
        "stage": Enrolment.Stage.BRIEFING if campaign.consent else Enrolment.Stage.PRACTICE,
        "shown_at": timezone.now(),
    }
    return campaign.enrolments.get_or_create(worker=worker, defaults=defaults)[0]


def locking() -> QuerySet[Enrolment]:
    return Enrolment.objects.select_related("campaign", "worker").select_for_update(of=["self"], no_key=True)


def locked(campaign: Campaign, worker: int) -> Enrolment:
    return locking().get(campaign=campaign, worker=worker)


@contextmanager
def recounted(enrolment: Enrolment, responses: QuerySet[Response]) -> Iterator[None]:
    """Keep a locked enrolment's tally right while these responses of theirs change."""
    before = marks_of(responses)
    yield
    enrolment.count(marks_of(responses), before)
    enrolment.save(update_fields=["marks", "version"])


def marks_of(responses: QuerySet[Response]) -> Counter[str]:
    marks: Counter[str] = Counter()
    for *fields, count in responses.values_list(*tally.FIELDS).annotate(Count("pk")):
        marks.update(dict.fromkeys(tally.marks_of(*fields), count))
    return marks


@transaction.atomic
def set_blocked(worker: Worker, blocked: bool) -> None:
    """From all of the project's campaigns. What they have sent stands until it is rejected."""
    worker.blocked = blocked
    worker.save(update_fields=["blocked"])
    for enrolment in locking().filter(worker=worker).order_by("pk") if blocked else ():
        release(held_by(enrolment))


@transaction.atomic
def resume(campaign: Campaign, worker: int) -> None:
    """Let a worker go on whom gold or the practice round had stopped. Their failures so far are forgotten."""
    enrolment = locked(campaign, worker)
    if enrolment.outcome in (Outcome.FAILED_CHECKS, Outcome.SCREENED_OUT):
        enrolment.outcome, enrolment.excused = "", enrolment.tally.marks["gold_failed"]
        enrolment.save(update_fields=["outcome", "excused"])
