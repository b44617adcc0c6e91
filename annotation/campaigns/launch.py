"""Making a campaign, and the slots for the responses that it wants."""

import hashlib
from collections.abc import Iterable
from functools import partial
from typing import Any

from django.db import transaction

from annotation.batches import BATCH_SIZE, batches, insert
from annotation.flows import FLOWS
from annotation.models import Campaign, Dataset, Slot, Source
from annotation.progress import Progress, quiet

Item = tuple[int, int, int | None]  # as `Flow.items` gives them


@transaction.atomic
def create_campaign(*, dataset: Dataset, name: str, flow: str, **fields: Any) -> Campaign:
    """A campaign with no slots yet. What is not given is as the flow has it."""
    if followed := fields.get("follows"):
        lock(followed)
    source = dataset.sources.create(kind=Source.Kind.COLLECTED, name=name)
    defaults = {"instructions": FLOWS[flow].instructions, "per_item": FLOWS[flow].per_item}
    return dataset.campaigns.create(source=source, name=name, flow=flow, **defaults | fields)


def lock(campaign: Campaign) -> None:
    """Taken by a new follower and by each response that feeds followers, so that no item slips between the two."""
    Campaign.objects.select_for_update(no_key=True).only("pk").get(pk=campaign.pk)


def fill_slots(campaign: Campaign, progress: Progress = quiet) -> int:
    """Make slots for the items that have none, and return the number of those. It is safe to repeat."""
    images = campaign.dataset.images.all()
    if campaign.split:
        images = images.filter(split=campaign.split)
    had = dict(campaign.slots.filter(number=0).values_list("item", "image"))
    items = sorted(item for item in FLOWS[campaign.flow].items(campaign, images) if item[0] not in had)

    if campaign.image_limit:
        chosen = set(had.values())
        others = sorted({image for _, image, _ in items} - chosen, key=partial(_shuffle, campaign.dataset_id))
        chosen.update(others[: max(campaign.image_limit - len(chosen), 0)])
        items = [item for item in items if item[1] in chosen]

    size = max(BATCH_SIZE // campaign.per_item, 1)
    for done, batch in enumerate(batches(items, size)):
        progress(done * size / len(items), "Making tasks")
        add_slots(campaign, batch)
    return len(items)


def add_slots(campaign: Campaign, items: Iterable[Item]) -> None:
    flow = FLOWS[campaign.flow]
    later = Slot.State.WAITING if flow.one_at_a_time else Slot.State.OPEN
    states = [Slot.State.OPEN.value] + [later.value] * (campaign.per_item - 1)
    rows = (
        (campaign.pk, item, number, _shuffle(campaign.pk, item) if flow.shuffled else item, image, author, state)
        for item, image, author in items
        for number, state in enumerate(states)
    )
    insert(Slot, ("campaign", "item", "number", "rank", "image", "author", "state"), rows, or_skip=True)


def _shuffle(seed: int, key: int) -> int:
    """A place in a random order, which later keys do not disturb."""
    return int.from_bytes(hashlib.blake2b(f"{seed}:{key}".encode(), digest_size=7).digest())
