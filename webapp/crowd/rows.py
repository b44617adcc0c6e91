"""A worker's row in a campaign's table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from annotation.models import Enrolment, Findings, Outcome
from annotation.pay.accounts import Account, Books
from annotation.quality.flags import FLAGS

STATUSES: dict[str, str] = {Outcome.FAILED_CHECKS: "paused", Outcome.SCREENED_OUT: "screened out"}


@dataclass(frozen=True)
class Row:
    account: Account
    agreement: dict[str, Any]  # as the findings have it; empty if there is too little to compare

    @property
    def enrolment(self) -> Enrolment:
        return self.account.enrolment

    @property
    def status(self) -> str:
        enrolment, worker = self.enrolment, self.enrolment.worker
        if worker.erased or worker.blocked:
            return "erased" if worker.erased else "blocked"
        return STATUSES.get(enrolment.outcome, enrolment.outcome) or enrolment.stage.replace("work", "started")

    @property
    def disagrees(self) -> bool:
        return self.agreement.get("low", False)

    @property
    def flags(self) -> list[tuple[str, int]]:
        return [(flag, count) for flag in FLAGS if (count := self.account.tally.marks[flag])]

    @property
    def seconds_each(self) -> float | None:
        return self.enrolment.seconds / self.enrolment.turn if self.enrolment.turn else None


ORDERS: dict[str, Callable[[Row], Any]] = {  # each puts first those who most deserve a look
    "latest": lambda row: -row.enrolment.active_at.timestamp(),
    "sent": lambda row: -row.account.tally.sent,
    "rejected": lambda row: -row.account.tally.marks["rejected"],
    "gold": lambda row: -row.account.tally.marks["gold_failed"] / max(row.account.tally.gold_seen, 1),
    "agreement": lambda row: (not row.disagrees, row.agreement.get("own", 101)),
    "flags": lambda row: -row.account.tally.marks["flagged"] / max(row.account.tally.sent, 1),
    "seconds": lambda row: (row.seconds_each is None, row.seconds_each or 0),
    "hourly": lambda row: (row.account.hourly is None, row.account.hourly or 0),
}


def worker_rows(books: Books, findings: Findings | None) -> list[Row]:
    agreements = findings.data["workers"] if findings else {}
    return [Row(account, agreements.get(str(account.enrolment.worker_id), {})) for account in books.accounts]
