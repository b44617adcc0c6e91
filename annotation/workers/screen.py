"""The worker's screen, which a researcher's preview shares."""

from itertools import groupby
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.flows import FLOWS
from annotation.models import Campaign


def render_screen(request: HttpRequest, campaign: Campaign, panel: str, **context: Any) -> HttpResponse:
    """Show one of the panels in annotation/workers/. htmx gets the panel alone, and swaps it in."""
    template = f"annotation/workers/{panel}.html"
    context |= {"campaign": campaign, "flow": FLOWS[campaign.flow], "panel": template}
    if "HX-Request" not in request.headers:
        template, context["instructions"] = "annotation/workers/page.html", blocks(campaign.instructions)
    return render(request, template, context)


def blocks(instructions: str) -> list[tuple[bool, list[str]]]:
    """Runs of lines, and whether each run is a list."""
    lines = [line.strip() for line in instructions.splitlines() if line.strip()]
    runs = groupby(lines, lambda line: line.startswith("- "))
    return [(is_list, [line.removeprefix("- ") for line in run]) for is_list, run in runs]
