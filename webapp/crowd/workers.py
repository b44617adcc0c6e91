"""A campaign's workers, their personal codes, and the page of one worker."""

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from annotation.imports.report import counted
from annotation.models import Campaign, Entry, Worker
from annotation.pay.accounts import Books, account_of
from annotation.people.enrolments import resume, set_blocked
from annotation.people.identities import issue_codes
from webapp.campaigns.jobs import latest_findings
from webapp.campaigns.views import campaign_page
from webapp.crowd.rows import ORDERS, Row, worker_rows
from webapp.pages.access import Request, page_of
from webapp.pages.downloads import table_download
from webapp.pages.forms import posted
from webapp.pages.links import absolute
from webapp.pages.lists import number, paged, search_text, searched

MOST_CODES = 10_000


class NamesForm(forms.Form):
    names = forms.CharField(
        label="Who needs a code?",
        help_text="A name, an address or a number on each line. Only this project's staff ever see them.",
        widget=forms.Textarea({"rows": 5}),
    )

    def clean_names(self) -> list[str]:
        names = [" ".join(line.split()) for line in self.cleaned_data["names"].splitlines() if line.strip()]
        if len(names) > MOST_CODES:
            raise ValidationError(f"Give at most {MOST_CODES:,} at a time.")
        if long := next((name for name in names if len(name) > 100), None):
            raise ValidationError(f"“{long[:30]}…” is longer than 100 characters. Put each name on its own line.")
        return names


@campaign_page
def workers(request: Request, campaign: Campaign) -> HttpResponse:
    books = Books.of(campaign)
    rows = worker_rows(books, latest_findings(campaign, books.tally.sent)[0])
    if text := search_text(request):
        named = Q(pseudonym__icontains=text) | Q(identity__key__iexact=text) | Q(identity__name__icontains=text)
        found = set(request.member.project.workers.filter(named).values_list("pk", flat=True))
        rows = [row for row in rows if row.enrolment.worker_id in found]
    order = request.GET["sort"] if request.GET.get("sort") in ORDERS else "latest"
    page = paged(request, sorted(rows, key=ORDERS[order]), 50)
    return render(request, "crowd/workers.html", {"campaign": campaign, "page": page, "order": order})


@campaign_page
def codes(request: Request, campaign: Campaign) -> HttpResponse:
    if campaign.entry != Entry.CODE:
        raise Http404
    form, project = NamesForm(posted(request)), request.member.project
    if form.is_valid():
        names = form.cleaned_data["names"]
        made = issue_codes(project, names)
        repeated = f" {counted(len(names) - made, 'name')} had one already." if made < len(names) else ""
        messages.success(request, f"Made {counted(made, 'code')}.{repeated}")
        return redirect("campaign-codes", campaign.pk)

    identities, link = (
        project.identities.filter(entry=Entry.CODE).order_by("pk"),
        reverse("work", args=[campaign.token]),
    )
    if "format" in request.GET:
        rows = [[each.name, each.key, absolute(f"{link}?code={each.key}")] for each in identities]
        return table_download(f"{campaign} codes", ["Name", "Code", "Link"], rows, "csv")
    context = {"campaign": campaign, "form": form, "page": searched(request, identities, "name", "key")}
    return render(request, "crowd/codes.html", context)


@page_of(Worker, staff=True)
def worker(request: Request, worker: Worker) -> HttpResponse:
    if request.method != "POST":
        enrolments = worker.enrolments.select_related("campaign").order_by("-pk")
        rows = [Row(account_of(enrolment), {}) for enrolment in enrolments]
        return render(request, "crowd/worker.html", {"worker": worker, "rows": rows})
    if "resume" in request.POST:
        resume(get_object_or_404(worker.enrolments, pk=number(request.POST, "resume")).campaign, worker.pk)
    elif "block" in request.POST:
        set_blocked(worker, request.POST["block"] == "yes")
    return redirect("worker", worker.pk)
