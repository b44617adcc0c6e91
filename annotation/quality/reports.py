"""Images that workers report as broken or offensive."""

from django.db import transaction

from annotation.campaigns.responses import pass_over
from annotation.campaigns.slots import settle
from annotation.campaigns.tickets import Ticket
from annotation.models import Campaign, Enrolment, Image, Response, Ruling

REASONS = {"broken": "It is broken or does not load", "offensive": "It is offensive"}
ENOUGH_REPORTS = 2  # to stop showing an image until a researcher has looked


def report(enrolment: Enrolment, ticket: Ticket, reason: str) -> None:
    _lock(ticket.image)
    pass_over(enrolment, ticket, Response.State.REPORTED, reason)
    reporters = Response.objects.filter(image=ticket.image, state=Response.State.REPORTED).values("worker")
    if reporters.distinct().count() >= ENOUGH_REPORTS and not Ruling.objects.filter(image=ticket.image).exists():
        rule(ticket.image, removed=True, final=False)


@transaction.atomic
def rule(image: int, removed: bool, final: bool = True) -> None:
    _lock(image)
    Ruling.objects.update_or_create(image_id=image, defaults={"removed": removed, "final": final})
    for campaign in Campaign.objects.filter(dataset__images=image).order_by("pk"):
        settle(campaign, [image])


def _lock(image: int) -> None:
    Image.with_staged.select_for_update(no_key=True).only("pk").get(pk=image)
