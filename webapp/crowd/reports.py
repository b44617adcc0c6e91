"""The photos that workers have reported."""

from django.db.models import Count, Max, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.models import Campaign, Response, Ruling
from annotation.quality.reports import ENOUGH_REPORTS, REASONS, rule
from webapp.campaigns.views import campaign_page
from webapp.pages.access import Request
from webapp.pages.lists import number, paged


@campaign_page
def reports(request: Request, campaign: Campaign) -> HttpResponse:
    if request.method == "POST":
        image = get_object_or_404(campaign.dataset.images, pk=number(request.POST, "image"))
        rule(image.pk, removed="remove" in request.POST)
        return redirect(request.get_full_path())

    reported = campaign.responses.unusual(Response.State.REPORTED).values("image", "image__file_name")
    counts = {reason: Count("pk", filter=Q(reason=reason)) for reason in REASONS}
    page = paged(request, reported.annotate(latest=Max("pk"), **counts).order_by("-latest"))
    rulings = {ruling.image_id: ruling for ruling in Ruling.objects.filter(image__in=[row["image"] for row in page])}
    rows = [row | {"ruling": rulings.get(row["image"])} for row in page]
    context = {"campaign": campaign, "page": page, "rows": rows, "enough": ENOUGH_REPORTS}
    return render(request, "crowd/reports.html", context)
