"""The worker's screen, which a researcher's preview shares."""

from itertools import groupby
from typing import Any

from django.http import HttpRequest
from django.template.response import TemplateResponse

from annotation.flows import FLOWS
from annotation.models import Campaign

KINDS = {"- ": "rule", "Good: ": "good", "Bad: ": "bad"}  # by how a line starts


def screen(request: HttpRequest, campaign: Campaign, panel: str, **context: Any) -> TemplateResponse:
    """One of the panels in annotation/workers/. htmx gets the panel alone. It is rendered after the commit."""
    template = f"annotation/workers/{panel}.html"
    context = {"campaign": campaign, "flow": FLOWS[campaign.flow], "home": home(campaign), **context}
    context["fields"] = f"annotation/flows/{campaign.flow}.html"
    if "HX-Request" not in request.headers:
        context |= {"panel": template, "layout": panel, "instructions": blocks(campaign.instructions)}
        template = "annotation/workers/page.html"
    return TemplateResponse(request, template, context)


def home(campaign: Campaign) -> str:
    """The same as `reverse("work")`, which would take a tenth of a millisecond for each link."""
    return f"/w/{campaign.token}/"


def blocks(text: str) -> list[tuple[str, list[str]]]:
    """Runs of lines of one kind: plain, rules, good examples or bad ones."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    runs = groupby(lines, lambda line: next((start for start in KINDS if line.startswith(start)), ""))
    return [(KINDS.get(start, "plain"), [line.removeprefix(start) for line in run]) for start, run in runs]
