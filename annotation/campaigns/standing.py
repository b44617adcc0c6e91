"""How far campaigns have come."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Count

from annotation.models import Campaign, Slot


@dataclass(frozen=True)
class Standing:
    campaign: Campaign
    slots: Counter[str]  # by state

    @property
    def wanted(self) -> int:
        return self.slots.total()

    @property
    def filled(self) -> int:
        return self.slots[Slot.State.FILLED]

    @property
    def leased(self) -> int:
        return self.slots[Slot.State.LEASED]

    @cached_property
    def status(self) -> str:
        if self.campaign.paused:
            return "paused"
        if self.filled < self.wanted:
            return "open"
        if self.campaign.follows_id and is_expecting_more(self.campaign):
            return "waiting"
        return "complete" if self.wanted else "empty"


def standings(campaigns: Iterable[Campaign]) -> list[Standing]:
    campaigns = list(campaigns)
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    rows = Slot.objects.filter(campaign__in=campaigns).values_list("campaign", "state").annotate(slots=Count("*"))
    for campaign, state, count in rows:
        counts[campaign][state] = count
    return [Standing(campaign, counts[campaign.pk]) for campaign in campaigns]


def is_expecting_more(campaign: Campaign) -> bool:
    """Whether the campaign that this one follows may still feed it."""
    return Slot.objects.filter(campaign=campaign.follows_id, response=None).exists()
