"""How far campaigns have come."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from django.utils import timezone

from annotation.models import Campaign, Enrolment, Response, Slot, Tally

PACE_OVER = timedelta(minutes=30)
PACE_SAMPLE = 500


@dataclass(frozen=True)
class Standing:
    campaign: Campaign
    tally: Tally

    @property
    def wanted(self) -> int:
        return self.campaign.wanted

    @property
    def filled(self) -> int:
        return self.tally.filled

    @property
    def left(self) -> int:
        return self.wanted - self.filled

    @cached_property
    def status(self) -> str:
        if self.campaign.paused:
            return "paused"
        if self.left:
            return "open"
        if is_expecting_more(self.campaign):
            return "waiting"
        return "complete" if self.wanted else "empty"

    @cached_property
    def working_now(self) -> int:
        leased = self.campaign.slots.filter(state=Slot.State.LEASED, leased_until__gt=timezone.now())
        return leased.values("worker").distinct().count()

    @cached_property
    def ends_at(self) -> datetime | None:
        """At the pace of the latest responses, if there are any."""
        now = timezone.now()
        latest = self.campaign.responses.order_by("-pk").values_list("created_at", "state")[:PACE_SAMPLE]
        times = [time for time, state in latest if state in Response.SEATED and now - time < PACE_OVER]
        if self.status != "open" or len(times) < 3:
            return None
        return now + min((now - times[-1]) / len(times) * self.left, timedelta(days=36500))

    @property
    def is_nearly_done(self) -> bool:
        return bool(self.ends_at and self.ends_at - timezone.now() < timedelta(minutes=1))


def standings(campaigns: Iterable[Campaign]) -> list[Standing]:
    campaigns = list(campaigns)
    marks = defaultdict(list)
    for campaign, counts in Enrolment.objects.filter(campaign__in=campaigns).values_list("campaign", "marks"):
        marks[campaign].append(counts)
    return [Standing(campaign, Tally.total(marks[campaign.pk])) for campaign in campaigns]


def is_expecting_more(campaign: Campaign) -> bool:
    """Whether the campaign that this one follows may still feed it."""
    if not campaign.follows:
        return False
    [followed] = standings([campaign.follows])
    return bool(followed.left or followed.tally.marks[Response.State.PENDING])
