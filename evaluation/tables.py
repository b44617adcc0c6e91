"""Tables for spreadsheets, READMEs and papers. Whatever a cell holds, it stays text."""

import csv
import io
import re
from collections.abc import Callable, Sequence

from evaluation.errors import InputError

Cell = str | int | float | None

LATEX = {
    **{mark: "\\" + mark for mark in "&%$#_{}"},
    "[": "{[}",
    "*": "{*}",  # at the start of a row, they would be arguments of the line break before it
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}


def render_table(header: Sequence[str], rows: Sequence[Sequence[Cell]], format: str, digits: int = 1) -> str:
    """A table as "text", "csv", "markdown" or "latex". Floats get `digits` decimal places; None is an empty cell."""
    if format not in FORMATS:
        raise InputError(f"There is no table format called {format!r}. Choose from {', '.join(FORMATS)}.")
    escape, lay_out = FORMATS[format]

    def show(cell: Cell) -> str:
        if isinstance(cell, float):
            return f"{cell:.{digits}f}"
        return escape(cell) if isinstance(cell, str) else "" if cell is None else str(cell)

    numeric = [not any(isinstance(row[column], str) for row in rows) for column in range(len(header))]
    return lay_out([[show(cell) for cell in row] for row in (header, *rows)], numeric)


def spreadsheet_text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the text as a formula."""
    return f"'{text}" if re.match(r"\s*[=+\-@]|[\t\r]", text) else text


def _terminal_text(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", " ".join(text.split()))


def _latex_text(text: str) -> str:
    return " ".join(text.split()).translate(str.maketrans(LATEX))


def _aligned(rows: list[list[str]], numeric: list[bool]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    line = "  ".join(f"{{:{'>' if right else '<'}{width}}}" for right, width in zip(numeric, widths, strict=True))
    return "".join(line.format(*row).rstrip() + "\n" for row in rows)


def _csv(rows: list[list[str]], numeric: list[bool]) -> str:
    output = io.StringIO()
    csv.writer(output).writerows(rows)
    return output.getvalue()


def _markdown(rows: list[list[str]], numeric: list[bool]) -> str:
    rule = ["---:" if right else "---" for right in numeric]
    return "".join(f"| {' | '.join(row)} |\n" for row in (rows[0], rule, *rows[1:]))


def _latex(rows: list[list[str]], numeric: list[bool]) -> str:
    """Needs the package booktabs."""
    header, *body = (" & ".join(row) + r" \\" for row in rows)
    columns = "".join("r" if right else "l" for right in numeric)
    lines = [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", header, r"\midrule", *body, r"\bottomrule"]
    return "\n".join([*lines, r"\end{tabular}", ""])


FORMATS: dict[str, tuple[Callable[[str], str], Callable[[list[list[str]], list[bool]], str]]] = {
    "text": (_terminal_text, _aligned),
    "csv": (spreadsheet_text, _csv),
    "markdown": (_markdown_text, _markdown),
    "latex": (_latex_text, _latex),
}
