"""Leasing slots to workers."""

from datetime import timedelta

from django.db import IntegrityError, transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone

from annotation.models import Campaign, Slot, Worker

LEASE = timedelta(minutes=10)


def next_slot(campaign: Campaign, worker: Worker, after: int | None = None) -> Slot | None:
    """The slot that the worker holds, or else a new one. `after` is the rank of the item that they just finished."""
    if campaign.paused:
        return None
    slots = open_to(campaign, worker).order_by("rank")
    try:
        # Starting after the last item spares a quick worker the walk past all that they have done.
        if after is not None and (slot := _lease(slots.filter(rank__gt=after), worker)):
            return slot
        if slot := _held(campaign, worker):
            return slot
        reopen_abandoned(campaign)
        if slot := _lease(slots, worker):
            return slot
        # Before saying that nothing is left, wait for the slots that other requests have locked: one may be let go,
        # or go to this worker's second tab. All who wait do so in one order, so they cannot deadlock.
        locked = slots.select_for_update(skip_locked=False).order_by("rank", "pk")
        return _lease(locked, worker) or _held(campaign, worker)
    except IntegrityError:  # another request of this worker's, from a second tab or a double click, came first
        return _held(campaign, worker)


def reopen_abandoned(campaign: Campaign) -> None:
    with transaction.atomic():
        expired = campaign.slots.filter(state=Slot.State.LEASED, leased_until__lt=timezone.now())
        keys = list(expired.select_for_update(skip_locked=True).values_list("pk", flat=True))
        Slot.objects.filter(pk__in=keys).update(state=Slot.State.OPEN, worker=None, leased_until=None)


def open_to(campaign: Campaign, worker: Worker) -> QuerySet[Slot]:
    """The open slots that the worker may take, each locked as it is read."""
    # A scalar subquery makes the planner walk the index of open slots. With NOT EXISTS it may not.
    had = Slot.objects.filter(campaign=campaign, item=OuterRef("item"), worker=worker).values("pk")[:1]
    slots = Slot.objects.filter(campaign=campaign, state=Slot.State.OPEN).exclude(author=worker)
    return slots.alias(had=Subquery(had)).filter(had=None).select_for_update(skip_locked=True)


@transaction.atomic
def _lease(slots: QuerySet[Slot], worker: Worker) -> Slot | None:
    slot = slots.first()
    if slot:
        slot.state, slot.worker, slot.leased_until = Slot.State.LEASED, worker, timezone.now() + LEASE
        slot.save(update_fields=["state", "worker", "leased_until"])
    return slot


def _held(campaign: Campaign, worker: Worker) -> Slot | None:
    held = campaign.slots.filter(state=Slot.State.LEASED, worker=worker)
    return held.first() if held.update(leased_until=timezone.now() + LEASE) else None
