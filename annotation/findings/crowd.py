"""One pass over a campaign's responses, for their lengths, each worker's agreement, and what the flow looks for."""

import math
import time
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any

import msgspec
from django.db.models import Sum, TextField
from django.db.models.functions import Cast

from annotation.flows import FLOWS
from annotation.flows.base import Data
from annotation.models import Campaign, Enrolment, Findings, Slot
from annotation.progress import Progress, quiet

PAGE = 10_000
LONGEST = 25  # words. Longer responses share its bar
FEWEST_COMPARED = 10
FAR_BELOW = 0.65  # of the agreement that the others reach on the same items
SURE = 3  # standard errors


@dataclass(slots=True)
class Agreement:
    """A worker's with the others, beside the others' own on the same items."""

    items: int = 0
    own: float = 0
    others: float = 0
    squares: float = 0  # of the gaps between the two

    def add(self, own: float, others: float) -> None:
        self.items += 1
        self.own += own
        self.others += others
        self.squares += (own - others) ** 2

    @property
    def is_steadily_low(self) -> bool:
        if self.items < FEWEST_COMPARED or self.own >= FAR_BELOW * self.others:
            return False
        gap = (self.others - self.own) / self.items
        return gap > SURE * math.sqrt(max(self.squares / self.items - gap**2, 0) / (self.items - 1))


def version_of(campaign: Campaign) -> int:
    """It rises whenever a response changes in the campaign or, if it feeds others, anywhere in its dataset."""
    scope = {"campaign__dataset": campaign.dataset_id} if FLOWS[campaign.flow].feeds else {"campaign": campaign}
    return Enrolment.objects.filter(**scope).aggregate(total=Sum("version"))["total"] or 0


def find(campaign: Campaign, progress: Progress = quiet) -> Findings:
    started, version, flow = time.monotonic(), version_of(campaign), FLOWS[campaign.flow]
    lengths: Counter[int] = Counter()
    workers: dict[int, Agreement] = defaultdict(Agreement)

    def items() -> Iterator[list[Data]]:
        for done, (authors, responses) in enumerate(_by_item(campaign)):
            progress(min(done * campaign.per_item / max(campaign.wanted, 1), 1), "Reading responses")
            lengths.update(min(data["text"].count(" ") + 1, LONGEST) for data in responses if "text" in data)
            if len(responses) > 2 and (scores := flow.agreement(responses)):
                total = sum(scores)
                for worker, score in zip(authors, scores, strict=True):
                    workers[worker].add(score, (total - score) / (len(scores) - 1))
            yield responses

    stream = items()
    data = flow.findings(campaign, stream)
    deque(stream, maxlen=0)  # the flow may not have read it
    data["lengths"] = [(size, lengths[size]) for size in range(min(lengths, default=1), max(lengths, default=0) + 1)]
    data["workers"] = {str(worker): _summary(agreement) for worker, agreement in workers.items()}
    fields = {"version": version, "data": data, "seconds": time.monotonic() - started}
    return Findings.objects.update_or_create(campaign=campaign, defaults=fields)[0]


def _by_item(campaign: Campaign) -> Iterator[tuple[list[int], list[Data]]]:
    """In pages, and not by one cursor: with that open, SQLite would refuse to write the job's progress."""
    filled = campaign.slots.filter(state=Slot.State.FILLED).order_by("item")
    rows, last = filled.values_list("item", "worker", Cast("response__data", TextField())), -1
    decode = msgspec.json.Decoder().decode
    while page := list(rows.filter(item__gt=last)[:PAGE]):
        groups = [list(group) for _, group in groupby(page, itemgetter(0))]
        for group in groups if len(page) < PAGE else groups[:-1]:  # the page may end within an item
            last = group[0][0]
            yield [worker for _, worker, _ in group], [decode(text) for *_, text in group]


def _summary(agreement: Agreement) -> dict[str, Any]:
    own, others = (round(100 * total / agreement.items) for total in (agreement.own, agreement.others))
    return {"own": own, "others": others, "low": agreement.is_steadily_low}
