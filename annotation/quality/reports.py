"""Images that workers report as broken or offensive."""

from django.db import transaction

from annotation.campaigns.responses import pass_over
from annotation.campaigns.slots import lock, settle
from annotation.campaigns.tickets import Ticket
from annotation.models import Campaign, Enrolment, Image, Response, Ruling

REASONS = {"broken": "It is broken or does not load", "offensive": "It is offensive"}
ENOUGH_REPORTS = 2  # to stop showing an image until a researcher has looked


def report(enrolment: Enrolment, ticket: Ticket, reason: str) -> None:
    lock(enrolment.campaign.dataset_id)
    pass_over(enrolment, ticket, Response.State.REPORTED, reason)
    reporters = Response.objects.filter(image=ticket.image, state=Response.State.REPORTED).values("worker")
    if reporters.distinct().count() >= ENOUGH_REPORTS and not Ruling.objects.filter(image=ticket.image).exists():
        rule(ticket.image, removed=True, final=False)


@transaction.atomic
def rule(image: int, removed: bool, final: bool = True) -> None:
    lock(Image.with_staged.get(pk=image).dataset_id)
    Ruling.objects.update_or_create(image_id=image, defaults={"removed": removed, "final": final})
    for campaign in Campaign.objects.filter(dataset__images=image).order_by("pk"):
        settle(campaign, [image])
