from collections.abc import Sequence

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from evaluation.tables import Cell, render_table

SUFFIXES = {"csv": "csv", "markdown": "md", "latex": "tex"}


def attachment(name: str, suffix: str) -> dict[str, str]:
    """The header for a download that is named after something a user wrote."""
    file_name = f"{slugify(name, allow_unicode=True) or 'stumper'}.{suffix}"
    return {"Content-Disposition": str(content_disposition_header(True, file_name))}


def table_download(name: str, header: Sequence[str], rows: Sequence[Sequence[Cell]], format: str) -> HttpResponse:
    if format not in SUFFIXES:
        raise Http404
    text = render_table(header, rows, format, digits=2)
    content_type = f"text/{'csv' if format == 'csv' else 'plain'}; charset=utf-8"
    return HttpResponse(text, content_type, headers=attachment(name, SUFFIXES[format]))
