"""Accepting and rejecting responses, and undoing that."""

from collections import defaultdict
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from annotation.batches import batches
from annotation.campaigns.slots import feed_followers, lock, seat, settle_around, vacate
from annotation.flows import FLOWS
from annotation.models import Campaign, Decision, Enrolment, Response
from annotation.people.enrolments import locked, recounted

State = Response.State


@transaction.atomic
def decide(
    campaign: Campaign, worker: int, responses: QuerySet[Response], *, accept: bool, reason: str = "", user: Any = None
) -> Decision | None:
    """Accept or reject those of the responses that are this worker's. None, if that would change nothing."""
    enrolment = locked(campaign, worker)
    rows = responses.filter(campaign=campaign, worker=worker, state__in=Response.SENT)
    if accept:
        rows = rows.exclude(state=State.ACCEPTED, review=Response.Review.DONE)
    else:
        rows = rows.exclude(state=State.REJECTED)
    before = list(rows.values_list("pk", "state", "review", "reason"))
    if not before or enrolment.worker.erased:
        return None
    state, reason = (State.ACCEPTED, "") if accept else (State.REJECTED, reason)
    _move(enrolment, [pk for pk, *_ in before], state, Response.Review.DONE, reason)
    return campaign.decisions.create(user=user, worker_id=worker, accepted=accept, size=len(before), before=before)


@transaction.atomic
def undo(decision: Decision) -> int:
    """Leave alone what was decided otherwise since. Return how many responses found their slots taken."""
    enrolment = locked(decision.campaign, decision.worker_id)
    groups = defaultdict(list)
    for pk, *was in decision.before:
        groups[tuple(was)].append(pk)
    if not Decision.objects.filter(pk=decision.pk).delete()[0] or enrolment.worker.erased:
        return 0

    surplus = enrolment.tally.marks[State.SURPLUS] + sum(len(groups[was]) for was in groups if was[0] == State.SURPLUS)
    rejected = set(enrolment.responses.filter(state=State.REJECTED).values_list("pk", flat=True))
    for was, keys in groups.items():
        _move(enrolment, [pk for pk in keys if (pk not in rejected) == decision.accepted], *was)
    return max(enrolment.tally.marks[State.SURPLUS] - surplus, 0)


def _move(enrolment: Enrolment, keys: list[int], state: str, review: str, reason: str) -> None:
    campaign = enrolment.campaign
    lock(campaign.dataset_id)
    for batch in batches(keys):
        rows = Response.objects.filter(pk__in=batch)
        with recounted(enrolment, rows):
            rows.update(state=state, review=review, reason=reason)
            if state in Response.SEATED:
                rows.filter(passed__isnull=False).update(state=State.GOLD)
                unseated = rows.filter(state=state, slot=None)
                if items := list(unseated.values_list("item", flat=True)):
                    seat(enrolment, items)
                    unseated.update(state=State.SURPLUS)
            else:
                vacate(campaign, rows)
        _publish(campaign, rows)
        settle_around(campaign, set(rows.values_list("image", flat=True)))


def _publish(campaign: Campaign, responses: QuerySet[Response]) -> None:
    """Show the annotations of the responses that are accepted, and hide the others'."""
    flow = FLOWS[campaign.flow]
    annotations = flow.annotation.with_staged.filter(response__in=responses)
    for response in responses.filter(state__in=Response.SEATED).exclude(pk__in=annotations.values("response")):
        flow.save(response)
    accepted = responses.filter(state=State.ACCEPTED)
    annotations.exclude(response__in=accepted).update(accepted=False)
    shown = flow.annotation.with_staged.filter(response__in=accepted)
    shown.update(accepted=True)
    if flow.feeds:
        feed_followers(campaign, list(shown.values_list("pk", "image", "response__worker")))
