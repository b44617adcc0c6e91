import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.errors import InputError
from evaluation.tables import render_table


@pytest.mark.parametrize(
    ("format", "lines"),
    [
        ("text", ["Run   CIDEr", "a_b    -1.2", "none"]),
        ("csv", ["Run,CIDEr", "a_b,-1.2", "none,"]),
        ("markdown", ["| Run | CIDEr |", "| --- | ---: |", r"| a\_b | -1.2 |", "| none |  |"]),
        ("latex", [r"\begin{tabular}{lr}", r"\toprule", r"Run & CIDEr \\", r"\midrule", r"a\_b & -1.2 \\"]),
    ],
)
def test_layout(format, lines):
    assert render_table(["Run", "CIDEr"], [["a_b", -1.23], ["none", None]], format).splitlines()[:5] == lines


@pytest.mark.parametrize(
    ("format", "text", "shown"),
    [
        ("text", "\x1b[2Ja", " [2Ja"),
        ("csv", "=1+1", "'=1+1"),
        ("markdown", "<b>|[a](b)\n#", r"\<b\>\|\[a\](b) #"),
        ("latex", r"\input{x} 5% & ~", r"\textbackslash{}input\{x\} 5\% \& \textasciitilde{}"),
    ],
)
def test_text_stays_text(format, text, shown):
    assert shown in render_table(["Team"], [[text]], format)


@given(st.text())
def test_a_csv_cell_is_never_a_formula(text):
    _, (cell, number) = csv.reader(io.StringIO(render_table(["a", "b"], [[text, 1]], "csv"), newline=""))
    assert cell in (text, f"'{text}")
    assert not cell.lstrip().startswith(("=", "+", "-", "@"))
    assert number == "1"


def test_an_unknown_format():
    with pytest.raises(InputError, match="csv, markdown, latex"):
        render_table(["a"], [], "word")
