"""Hours and cost, before a launch."""

from dataclasses import dataclass
from decimal import Decimal

from annotation.campaigns.launch import images_of
from annotation.flows import FLOWS
from annotation.models import Campaign
from annotation.pay.money import cents, fair_rate


@dataclass(frozen=True)
class Estimate:
    noun: str
    responses: int
    seconds: float  # for each
    hourly_target: Decimal
    rate: Decimal = Decimal(0)  # none chosen yet

    @property
    def hours(self) -> float:
        return self.responses * self.seconds / 3600

    @property
    def fair_rate(self) -> Decimal:
        return fair_rate(self.hourly_target, self.seconds)

    @property
    def cost(self) -> Decimal:
        return cents((self.rate or self.fair_rate) * self.responses)

    @property
    def hourly(self) -> Decimal:
        return cents(self.rate * 3600 / Decimal(self.seconds))

    @property
    def is_underpaid(self) -> bool:
        return bool(self.rate) and self.hourly < self.hourly_target


def estimate(campaign: Campaign, seconds: float) -> Estimate:
    """For a campaign that may be unsaved. Under an image limit, it takes the sample to be like the rest."""
    flow = FLOWS[campaign.flow]
    items, images = flow.size(campaign, images_of(campaign))
    if campaign.image_limit and images > campaign.image_limit:
        items = round(items * campaign.image_limit / images)
    if campaign.follows:
        items = max(items, campaign.follows.wanted)
    return Estimate(flow.noun, items * campaign.per_item, seconds, campaign.hourly_target, campaign.rate)
