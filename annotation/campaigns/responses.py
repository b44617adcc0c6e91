"""Taking in a response."""

from typing import Any

from django.db import IntegrityError, transaction

from annotation.campaigns.dispatch import open_to
from annotation.campaigns.launch import add_slots, lock
from annotation.campaigns.tickets import Ticket
from annotation.flows import FLOWS
from annotation.models import Campaign, Response, Slot, Worker


def earlier_response(campaign: Campaign, worker: Worker, ticket: Ticket) -> Response | None:
    return Response.objects.filter(campaign=campaign, worker=worker, item=ticket.item).first()


def submit(campaign: Campaign, worker: Worker, ticket: Ticket, data: dict[str, Any]) -> Response:
    """Store the response and its annotations. If the worker has responded to the item already, return that one."""
    try:
        return _store(campaign, worker, ticket, data)
    except IntegrityError:
        if response := earlier_response(campaign, worker, ticket):
            return response
        raise


@transaction.atomic
def _store(campaign: Campaign, worker: Worker, ticket: Ticket, data: dict[str, Any]) -> Response:
    flow = FLOWS[campaign.flow]
    response = Response.objects.create(
        campaign=campaign,
        worker=worker,
        item=ticket.item,
        image_id=ticket.image,
        key=ticket.key,
        data=data,
        seconds=ticket.age(),
    )
    if not _fill_a_slot(response):
        response.state = Response.State.SURPLUS
        response.save(update_fields=["state"])
        return response

    made = flow.save(response)
    if flow.one_at_a_time:
        following = campaign.slots.filter(item=ticket.item, state=Slot.State.WAITING).order_by("number")[:1]
        Slot.objects.filter(pk__in=following.values("pk")).update(state=Slot.State.OPEN)
    if made:
        lock(campaign)
        for follower in campaign.followers.all():
            add_slots(follower, [(made.pk, ticket.image, worker.pk)])
    return response


def _fill_a_slot(response: Response) -> bool:
    """The worker's own slot or, if their lease ran out, another of the item's that is still open."""
    filled = {"state": Slot.State.FILLED, "worker": response.worker, "response": response, "leased_until": None}
    own = Slot.objects.filter(campaign=response.campaign, item=response.item, worker=response.worker, response=None)
    if own.update(**filled):
        return True
    spare = open_to(response.campaign, response.worker).filter(item=response.item).first()
    return bool(spare and Slot.objects.filter(pk=spare.pk).update(**filled))
