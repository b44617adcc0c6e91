"""Choosing a campaign's gold and practice items."""

from itertools import islice

from django.core.exceptions import ValidationError
from django.db import transaction

from annotation.campaigns.slots import lock, settle
from annotation.flows import FLOWS
from annotation.models import Campaign, Gold, Image, Response, Split
from annotation.models.workers import LAST_RANK
from annotation.people.enrolments import locked, recounted
from annotation.quality.gold import grade

USUAL_SPACING = 10


@transaction.atomic
def set_gold(campaign: Campaign, item: int, image: Image, expected: str, practice: bool, feedback: str = "") -> Gold:
    """Make or change one. It leaves the campaign's own work, and earlier responses to it as gold are graded anew."""
    flow = FLOWS[campaign.flow]
    if practice and image.split == Split.TEST:
        raise ValidationError("Practice shows workers the right response, so it cannot come from the test split.")
    if not (practice or flow.has_gold):
        raise ValidationError(f"No {flow.noun} is the right one, so this flow has practice items only.")
    fields = {"image": image, "expected": flow.clean_expected(campaign, expected), "practice": practice}
    gold, _ = campaign.gold.update_or_create(item=item, defaults=fields | {"feedback": feedback})
    _regrade(campaign, item, gold)
    lock(campaign.dataset_id)
    settle(campaign, [image.pk])
    if not practice:
        Campaign.objects.filter(pk=campaign.pk, gold_every=None).update(gold_every=USUAL_SPACING)
    return gold


@transaction.atomic
def remove_gold(gold: Gold) -> None:
    """It counts for nobody any more, and against nobody."""
    gold.delete()
    gold.campaign.enrolments.update(furthest=LAST_RANK)  # they may have had the item out of its order
    _regrade(gold.campaign, gold.item, None)
    lock(gold.campaign.dataset_id)
    settle(gold.campaign, [gold.image_id])


def add_from_references(campaign: Campaign, count: int, practice: bool) -> int:
    """Take items on which the dataset's own annotations agree: one on an image, those outside the campaign first."""
    images = campaign.dataset.images.exclude(split=Split.TEST).exclude(ruling__removed=True)
    inside, added = campaign.slots.values("image"), 0
    for pool in (images.exclude(pk__in=inside), images.filter(pk__in=inside)):
        taken = set(campaign.gold.values_list("image", flat=True))
        offered = (each for each in FLOWS[campaign.flow].known_items(campaign, pool) if each.image not in taken)
        for known in islice(offered, count - added):
            taken.add(known.image)
            set_gold(campaign, known.item, Image.objects.get(pk=known.image), known.expected, practice)
            added += 1
    return added


def _regrade(campaign: Campaign, item: int, gold: Gold | None) -> None:
    workers = campaign.enrolments.values("worker")
    graded = campaign.responses.filter(worker__in=workers, item=item, passed__isnull=False)
    for response in graded.order_by("worker"):
        passed = gold and (grade(campaign, gold, response.data) if response.data else response.passed)
        if passed != response.passed:
            row = Response.objects.filter(pk=response.pk)
            with recounted(locked(campaign, response.worker_id), row):
                row.update(passed=passed)
