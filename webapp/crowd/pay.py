"""What is owed, and the files that pay it."""

from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Q, Sum
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from annotation.flows import FLOWS
from annotation.models import Campaign, Outcome, Payout
from annotation.pay import payouts
from annotation.pay.accounts import Books
from webapp.campaigns.views import campaign_page
from webapp.pages.access import Request, page_of, require
from webapp.pages.downloads import attachment, table_download
from webapp.pages.lists import paged

payout_page = page_of(Payout, "campaign.dataset.project_id", staff=True)


@campaign_page
def overview(request: Request, campaign: Campaign) -> HttpResponse:
    if request.method == "POST":
        if not payouts.make_payout(campaign, request.user):
            messages.info(request, "Nothing is owed that an earlier payout does not hold.")
        return redirect("campaign-pay", campaign.pk)

    books = Books.of(campaign)
    due = list(filter(None, map(payouts.payment_for, books.accounts)))
    finished = [each for each in books.accounts if campaign.on_platform and each.enrolment.outcome == Outcome.COMPLETED]
    made = campaign.payouts.select_related("user").annotate(
        workers=Count("payments"),
        approvals=Count("payments", filter=Q(payments__approved=True)),
        rewards=Sum("payments__reward"),
        bonuses=Sum("payments__bonus"),
    )
    context = {
        "campaign": campaign,
        "flow": FLOWS[campaign.flow],
        "books": books,
        "due": len(due),
        "amount": sum(payment.reward + payment.bonus for payment in due),
        "held": [account for account in books.accounts if account.hold and account.tally.promised],
        "unapproved": [each.enrolment.worker for each in finished if not (each.awaits_approval or each.was_approved)],
        "page": paged(request, made.order_by("-pk")),
    }
    return render(request, "crowd/pay.html", context)


@require_POST
@payout_page
def mark_paid(request: Request, payout: Payout) -> HttpResponse:
    Payout.objects.filter(pk=payout.pk, paid_at=None).update(paid_at=timezone.now())
    return redirect("campaign-pay", payout.campaign_id)


@require_POST
@payout_page
@transaction.atomic
def discard(request: Request, payout: Payout) -> HttpResponse:
    unseen = Payout.objects.filter(pk=payout.pk, downloaded_at=None, paid_at=None).select_for_update().first()
    require(bool(unseen), "This payout has been downloaded, and so may have been paid.")
    payout.delete()
    return redirect("campaign-pay", payout.campaign_id)


@payout_page
def download(request: Request, payout: Payout, file: str) -> HttpResponse:
    """The record stays for the accounts. The files that a platform acts on go once the payout is marked as paid."""
    name = f"{payout.campaign} payout {payout.pk} {file}"
    Payout.objects.filter(pk=payout.pk, downloaded_at=None).update(downloaded_at=timezone.now())
    if file == "record":
        payments = payout.payments.select_related("enrolment__worker__identity").order_by("pk")
        rows = [
            [str(worker), str(getattr(worker, "identity", "")), float(each.reward + each.bonus), currency]
            for each in payments
            for worker, currency in [(each.enrolment.worker, payout.campaign.currency)]
        ]
        return table_download(name, ["Worker", "Who", "Amount", "Currency"], rows, "csv")  # type: ignore[arg-type]
    if file not in ("approvals", "bonuses") or not payout.campaign.on_platform:
        raise Http404
    require(not payout.paid_at, "This payout is marked as paid. Its files are closed, so that nobody is paid twice.")
    text = payouts.approvals(payout) if file == "approvals" else payouts.bonuses(payout)
    return HttpResponse(text, "text/csv; charset=utf-8", headers=attachment(name, "csv"))
