"""`stumper score`. The scorers are imported inside the commands, so that other commands start quickly."""

from pathlib import Path
from typing import Annotated

import msgspec
import typer

import evaluation
from evaluation.files import captions as caption_files
from evaluation.files import vqa as vqa_files
from evaluation.ids import restrict
from evaluation.metrics import METRICS, STANDARD
from evaluation.report import Report
from evaluation.vqa.rules import DEFAULT_RULE, RULES
from webapp.home import cache_folder

app = typer.Typer(help="Score captions and answers. Needs no database and no Java.", no_args_is_help=True)

DEFAULT_METRICS = ",".join(STANDARD)

Metrics = Annotated[str, typer.Option(help=f"Some of {','.join(METRICS)}.")]
Rule = Annotated[str, typer.Option(help=f"How answers are compared: {', '.join(RULES)}.")]
Subset = Annotated[bool, typer.Option("--subset", help="Score only the items that have a result.")]
PerItem = Annotated[bool, typer.Option("--per-item", help="Give each item's scores too.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


@app.command()
def captions(
    references: Path,
    results: Path,
    metrics: Metrics = DEFAULT_METRICS,
    subset: Subset = False,
    per_item: PerItem = False,
    json: Json = False,
) -> None:
    """Score captions against what people wrote."""
    report = evaluation.score_captions(
        caption_files.read_references(references),
        caption_files.read_results(results),
        metrics.split(","),
        subset=subset,
        cache=cache_folder(),
        source=results.name,
    )
    _show(report, per_item, json, 100)


@app.command()
def vqa(
    annotations: Path,
    results: Path,
    questions: Path | None = None,
    rule: Rule = DEFAULT_RULE,
    subset: Subset = False,
    per_item: PerItem = False,
    json: Json = False,
) -> None:
    """Score answers against people's answers."""
    answers, labels = vqa_files.read_annotations(annotations, questions)
    outputs, answerable = vqa_files.read_results(results)
    scorer = evaluation.VqaScorer(restrict(answers, outputs, results.name) if subset else answers, rule, labels)
    _show(scorer.score(outputs, results.name, answerable), per_item, json, 1)


def _show(report: Report, per_item: bool, json: bool, scale: float) -> None:
    if json:
        print(
            msgspec.json.encode(
                {key: value for key, value in vars(report).items() if per_item or key != "items"}
            ).decode()
        )
        return
    for key, value in report.scores.items():
        print(f"{key:30} {value * scale:6.1f}")
