"""Completion codes, and the way back to a platform."""

from typing import Any
from urllib.parse import quote

from annotation.campaigns.dispatch import open_to
from annotation.campaigns.standing import is_expecting_more
from annotation.models import Campaign, Enrolment, Entry, Outcome, Slot

PROLIFIC_RETURN = "https://app.prolific.com/submissions/complete?cc={code}"


def ending(campaign: Campaign, outcome: str, key: str = "") -> dict[str, Any]:
    """What the last page shows. Only a campaign with batches has codes."""
    code = campaign.codes[outcome] if campaign.batch else ""
    return {"outcome": outcome, "code": code, "return_link": return_link(campaign, outcome, key)}


def return_link(campaign: Campaign, outcome: str, key: str) -> str:
    """A link with no place for the code would credit whoever followed it, so it is only for those who completed."""
    link = {Entry.PROLIFIC.value: PROLIFIC_RETURN, Entry.PLATFORM.value: campaign.return_link}.get(campaign.entry, "")
    if outcome != Outcome.COMPLETED and "{code}" not in link:
        return ""
    return link.replace("{code}", quote(campaign.codes[outcome], safe="")).replace("{id}", quote(key, safe=""))


def more_may_come(enrolment: Enrolment) -> bool:
    """For a worker who has no task: whether others hold slots that may come back, or new items are on their way."""
    campaign = enrolment.campaign
    if campaign.paused or not campaign.wanted or is_expecting_more(campaign):
        return True
    return any(open_to(enrolment, state).exists() for state in (Slot.State.LEASED, Slot.State.OPEN))


def finish(enrolment: Enrolment) -> None:
    """End a batch that the tasks have run out on. It is completed, unless the worker passed over most of them."""
    worked = enrolment.tally.sent >= max(enrolment.tally.passed_over, 1)
    enrolment.outcome = enrolment.outcome or (Outcome.COMPLETED if worked else Outcome.SCREENED_OUT)
