"""Leasing slots. A worker holds the one in front of them and the next, so that its photo can be loaded early.

Every function here expects the worker's enrolment to be locked, which puts the requests of their tabs in a row.
"""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from annotation.models import Campaign, Enrolment, Response, Slot

LEASE = timedelta(minutes=15)
RENEWED_BELOW = timedelta(minutes=10)  # so a task has at least this long from when it appears


class Lease(NamedTuple):
    rank: int
    item: int
    image: int
    leased_until: datetime


def hand(enrolment: Enrolment, size: int, one_short: bool = False) -> list[Lease]:
    """The worker's leases, brought to `size` if there are slots. Knowing that they are `one_short` saves a query."""
    if one_short:
        _lease_ahead(enrolment)
    leases = _read(enrolment)
    if size and not leases:
        reopen_abandoned(enrolment.campaign)
        if _lease(enrolment, open_to(enrolment)) or _take_over(enrolment):
            leases = _read(enrolment)
    while 0 < len(leases) < size and _lease_ahead(enrolment):
        leases = _read(enrolment)

    if unneeded := leases[size:]:
        release(held_by(enrolment).filter(item__in=[lease.item for lease in unneeded]))
    if any(lease.leased_until < timezone.now() + RENEWED_BELOW for lease in leases):
        held_by(enrolment).update(leased_until=timezone.now() + LEASE)
    return leases[:size]


def held_by(enrolment: Enrolment) -> QuerySet[Slot]:
    return Slot.objects.filter(campaign=enrolment.campaign_id, worker=enrolment.worker_id, state=Slot.State.LEASED)


def release(leased: QuerySet[Slot]) -> int:
    return leased.update(state=Slot.State.OPEN, worker=None, leased_until=None)


def reopen_abandoned(campaign: Campaign) -> None:
    expired = campaign.slots.filter(state=Slot.State.LEASED, leased_until__lt=timezone.now())
    if keys := list(expired.select_for_update(skip_locked=True).values_list("pk", flat=True)):
        release(Slot.objects.filter(pk__in=keys))


def open_to(enrolment: Enrolment, state: str = Slot.State.OPEN, after: int = -1) -> QuerySet[Slot]:
    """The slots in that state, and after that rank, that the worker may take."""
    slots = Slot.objects.filter(
        ~Q(author=enrolment.worker_id), campaign=enrolment.campaign_id, state=state, rank__gt=after
    )
    if enrolment.marks.get(Response.State.REPORTED):
        slots = slots.exclude(image__in=enrolment.responses.unusual(Response.State.REPORTED).values("image"))
    if after < enrolment.furthest:
        # A scalar subquery makes the planner walk the index of open slots. With NOT EXISTS it may not.
        slots = slots.alias(had=Subquery(enrolment.responses.filter(item=OuterRef("item")).values("item")))
        slots = slots.filter(had=None)
    return slots


def _read(enrolment: Enrolment) -> list[Lease]:
    leases = sorted(map(Lease._make, held_by(enrolment).values_list(*Lease._fields)))
    if leases:
        enrolment.rank = leases[-1].rank
        enrolment.furthest = max(enrolment.furthest, enrolment.rank)
    return leases


def _lease_ahead(enrolment: Enrolment) -> bool:
    """Going on from the last lease spares a quick worker the walk past all that they have done."""
    return _lease(enrolment, open_to(enrolment, after=enrolment.rank))


def _lease(enrolment: Enrolment, slots: QuerySet[Slot]) -> bool:
    first = slots.select_for_update(skip_locked=True).order_by("rank").values("pk")[:1]
    lease = {"state": Slot.State.LEASED, "worker": enrolment.worker_id, "leased_until": timezone.now() + LEASE}
    return bool(Slot.objects.filter(pk=first).update(**lease))


def _take_over(enrolment: Enrolment) -> bool:
    """With nothing open, take a slot that someone holds only as their next. Their lock says that it is not shown."""
    campaign = enrolment.campaign
    holders = campaign.slots.filter(state=Slot.State.LEASED).values("worker").alias(slots=Count("pk"))
    takeable = open_to(enrolment, Slot.State.LEASED)
    others = campaign.enrolments.filter(worker__in=holders.filter(slots__gt=1).values("worker"))
    for other in others.filter(worker__in=takeable.values("worker")).select_for_update(skip_locked=True):
        upcoming = [lease.item for lease in _read(other)[1:]]
        if _lease(enrolment, takeable.filter(worker=other.worker_id, item__in=upcoming)):
            return True
    return False
