"""Turning what is owed into files for a platform. An amount is in one payout only."""

from typing import Any

from django.db import transaction

from annotation.campaigns.slots import lock
from annotation.models import Campaign, Payment, Payout
from annotation.pay.accounts import NOTHING, Account, Books


def payment_for(account: Account) -> Payment | None:
    """What a payout would hold for the worker now."""
    approved = account.awaits_approval
    if account.hold or account.enrolment.worker.erased or not (approved or account.owed):
        return None
    reward = account.enrolment.campaign.reward if approved else NOTHING
    bonus = max(account.owed - reward, NOTHING)
    return Payment(enrolment=account.enrolment, approved=approved, reward=reward, bonus=bonus)


@transaction.atomic
def make_payout(campaign: Campaign, user: Any = None) -> Payout | None:
    lock(campaign.dataset_id)
    payments = list(filter(None, map(payment_for, Books.of(campaign).accounts)))
    if not payments:
        return None
    payout = campaign.payouts.create(user=user)
    for payment in payments:
        payment.payout = payout
    Payment.objects.bulk_create(payments)
    return payout


def approvals(payout: Payout) -> str:
    """A participant's id on each line."""
    return "".join(f"{key}\n" for key, _ in _lines(payout, approved=True))


def bonuses(payout: Payout) -> str:
    """Prolific's lines of `participant_id,amount`, with no header."""
    return "".join(f"{key},{bonus:.2f}\n" for key, bonus in _lines(payout, bonus__gt=0))


def _lines(payout: Payout, **which: Any) -> list[tuple[Any, Any]]:
    payments = payout.payments.filter(enrolment__worker__erased=False, **which).order_by("pk")
    return list(payments.values_list("enrolment__worker__identity__key", "bonus"))
