from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotation.models import Campaign, Enrolment
from annotation.pay.accounts import Books
from annotation.pay.estimates import Estimate, estimate
from annotation.pay.money import written
from annotation.pay.payouts import approvals, bonuses, make_payout
from annotation.quality.review import decide
from tests.crowd import Browser, answer_campaign, pid
from tests.factories import add, new_dataset


def prolific(dataset, **fields):
    return answer_campaign(dataset, entry="prolific", batch=4, rate=Decimal("0.3"), reward=Decimal(1), **fields)


def paid_out(campaign):
    payout = make_payout(Campaign.objects.get(pk=campaign.pk))
    return payout and (approvals(payout), bonuses(payout))


def test_the_cost_of_coco():
    coco = Estimate("caption", 1_026_459, 30, Decimal(15))
    assert (round(coco.hours), coco.fair_rate, written(coco.cost, "USD")) == (8554, Decimal("0.125"), "$128,307.38")


def test_an_estimate_counts_what_the_launch_would_make(dataset):
    add(dataset, range(8))
    add(dataset, [9], split="val")
    planned = Campaign(dataset=dataset, flow="caption", per_item=5, split="train", rate=Decimal("0.1"))
    found = estimate(planned, 30)
    assert (found.responses, found.cost, found.hourly, found.is_underpaid) == (40, 4, 12, True)
    planned.image_limit = 3
    assert estimate(planned, 30).responses == 15


def test_real_hourly_pay_counts_skips_and_is_the_median_workers(dataset):
    campaign = answer_campaign(dataset, rate=Decimal("0.05"))
    for seconds in (5, 20, 4000):
        worker = Browser(campaign)
        worker.skip(seconds=seconds)
        worker.answer("red", seconds=seconds)
    books = Books.of(campaign)
    assert [float(each.hourly) for each in books.accounts] == pytest.approx([18, 4.5, 0.15], rel=0.05)
    assert (books.is_underpaid, books.underpaid, books.cost) == (True, 2, Decimal("0.15"))
    assert float(books.fair_rate) == pytest.approx(15 * 40 / 3600, rel=0.02)


def test_a_payout_holds_each_approval_and_bonus_once(dataset):
    campaign = prolific(dataset)
    done, working = Browser(campaign, key=pid(1)), Browser(campaign, key=pid(2))
    done.answer("red", "blue", "pink", "grey")
    working.answer("red")
    assert paid_out(campaign) == (f"{pid(1)}\n", f"{pid(1)},0.20\n")
    assert paid_out(campaign) is None

    Enrolment.objects.update(active_at=timezone.now() - timedelta(days=2))
    Campaign.objects.update(rate="0.35")
    assert paid_out(campaign) == ("", f"{pid(1)},0.20\n{pid(2)},0.35\n")
    assert Books.of(campaign).paid == Decimal("1.75")


def test_held_work_is_paid_after_its_review_and_mostly_rejected_work_is_not_approved(dataset):
    campaign = prolific(dataset, needs_review=True)
    worker = Browser(campaign, key=pid(1))
    worker.answer("red", "blue", "pink", "grey")
    assert paid_out(campaign) is None
    for accept, chosen in ((False, campaign.responses.all()), (True, campaign.responses.filter(data__text="red"))):
        decide(campaign, worker.enrolment.worker_id, chosen, accept=accept, reason="No.")
    assert paid_out(campaign) == ("", f"{pid(1)},0.30\n")


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(st.lists(st.sampled_from(["send", "send", "pay", "reject", "accept", "raise"]), min_size=6, max_size=14))
def test_payouts_add_up_to_the_most_that_was_ever_earned(db, steps):
    with transaction.atomic():
        campaign = answer_campaign(new_dataset(), rate=Decimal("0.0333"))
        worker, most = Browser(campaign), 0
        for step in [*steps, "pay"]:
            if step == "send" and worker.ticket:
                worker.answer("red")
            elif step in ("accept", "reject"):
                decide(campaign, worker.enrolment.worker_id, campaign.responses.all(), accept=step == "accept")
            elif step == "raise":
                campaign.rate += Decimal("0.0111")
                campaign.save(update_fields=["rate"])
            elif step == "pay":
                make_payout(campaign)
                most = max(most, campaign.responses.exclude(state="rejected").count() * campaign.rate)
        paid = Books.of(campaign).paid
        transaction.set_rollback(True)
    assert abs(paid - most) <= Decimal("0.005")


def test_a_worker_who_was_paid_for_part_and_then_finishes_is_not_paid_twice(dataset):
    worker = Browser(campaign := prolific(dataset), key=pid(1))
    worker.answer("red", "blue", "pink")
    Enrolment.objects.update(active_at=timezone.now() - timedelta(days=2))
    assert paid_out(campaign) == ("", f"{pid(1)},0.90\n")
    worker.answer("grey")
    assert (paid_out(campaign), paid_out(campaign)) == (("", f"{pid(1)},0.30\n"), None)
