"""Making a campaign, and choosing its items."""

from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from annotation.batches import BATCH_SIZE, batches, refresh_statistics
from annotation.campaigns.slots import add_slots, lock, settle, shuffle
from annotation.flows import FLOWS
from annotation.models import Campaign, Candidate, Dataset, Image, Slot, Source
from annotation.progress import Progress, quiet


@transaction.atomic
def create_campaign(*, dataset: Dataset, name: str, flow: str, **fields: Any) -> Campaign:
    """A campaign with no slots yet. What is not given is as the flow has it."""
    lock(dataset.pk)
    source = dataset.sources.create(kind=Source.Kind.COLLECTED, name=name)
    defaults = {"instructions": FLOWS[flow].instructions, "per_item": FLOWS[flow].per_item}
    return dataset.campaigns.create(source=source, name=name, flow=flow, **defaults | fields)


def images_of(campaign: Campaign) -> QuerySet[Image]:
    images = campaign.dataset.images.exclude(ruling__removed=True)
    return images.filter(split=campaign.split) if campaign.split else images


def fill_slots(campaign: Campaign, progress: Progress = quiet) -> int:
    """Make slots for the items that have none, and return the number of those. It is safe to repeat."""
    flow = FLOWS[campaign.flow]
    flow.prepare(campaign, images_of(campaign))
    refresh_statistics(Image, Candidate)
    had = dict(campaign.slots.filter(number=0).values_list("item", "image"))
    items = sorted(item for item in flow.items(campaign, images_of(campaign)) if item[0] not in had)

    if campaign.image_limit:
        chosen = set(had.values())
        others = sorted({image for _, image, _ in items} - chosen, key=partial(shuffle, campaign.dataset_id))
        chosen.update(others[: max(campaign.image_limit - len(chosen), 0)])
        items = [item for item in items if item[1] in chosen]

    size = max(BATCH_SIZE // campaign.per_item, 1)
    for done, batch in enumerate(batches(items, size)):
        progress(done * size / len(items), "Making tasks")
        add_slots(campaign, batch)
    refresh_statistics(Slot)
    with transaction.atomic():
        lock(campaign.dataset_id)
        settle(campaign, set(campaign.gold.values_list("image", flat=True)))
    campaign.refresh_from_db(fields=["wanted"])
    return len(items)
