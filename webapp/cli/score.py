"""`stumper score`. The scorers are imported inside the commands, so that other commands start quickly."""

import gc
import os
import sys
from collections.abc import Callable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import msgspec
import typer

import evaluation
from evaluation import summaries
from evaluation.files import captions as caption_files
from evaluation.files import vqa as vqa_files
from evaluation.ids import restrict
from evaluation.metrics import METRICS
from evaluation.report import Report
from evaluation.tables import FORMATS, render_table
from evaluation.vqa.rules import DEFAULT_RULE, RULES
from webapp.home import cache_folder

app = typer.Typer(help="Score captions and answers. Needs no database and no Java.", no_args_is_help=True)

PERCENT = 100
SCALE_NOTE = "The table shows each value x 100, as papers do. CIDEr can pass 100."

TableFormat = StrEnum("TableFormat", list(FORMATS))  # type: ignore[misc]
TEXT = TableFormat("text")

Metrics = Annotated[str | None, typer.Option(help=f"Some of {','.join(METRICS)}.", show_default="all that are set up")]
Idf = Annotated[Path | None, typer.Option(help="A larger references file, from which CIDEr takes its weights.")]
Questions = Annotated[Path | None, typer.Option(help="The questions file, for multiple choice.")]
Rule = Annotated[str, typer.Option(help=f"How answers are compared: {', '.join(RULES)}.")]
Vqa = Annotated[bool, typer.Option("--vqa", help="The files hold answers, and not captions.")]
Subset = Annotated[bool, typer.Option("--subset", help="Score only the items that have a result.")]
PerItem = Annotated[bool, typer.Option("--per-item", help="Give each item's scores.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Format = Annotated[TableFormat, typer.Option(help="How the table is written.")]


@app.callback()
def _spare_the_processor() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are too small for threads, which would only spin
    gc.freeze()
    gc.set_threshold(1_000_000)  # reading a file makes millions of objects, and none of them is garbage
    bytes(30_000_000)  # once it has freed a large block, glibc reuses memory and stops asking the kernel for each array


@app.command()
def captions(
    references: Path,
    results: Path,
    metrics: Metrics = None,
    idf: Idf = None,
    subset: Subset = False,
    per_item: PerItem = False,
    json: Json = False,
    format: Format = TEXT,
) -> None:
    """Score captions against what people wrote."""
    report = evaluation.score_captions(
        caption_files.read_references(references),
        caption_files.read_results(results),
        _names(metrics),
        subset=subset,
        cache=cache_folder(),
        idf=caption_files.read_references(idf) if idf else None,
        source=results.name,
    )
    _show_report(report, PERCENT, per_item, json, format)


@app.command()
def vqa(
    annotations: Path,
    results: Path,
    questions: Questions = None,
    rule: Rule = DEFAULT_RULE,
    subset: Subset = False,
    per_item: PerItem = False,
    json: Json = False,
    format: Format = TEXT,
) -> None:
    """Score answers against people's answers."""
    answers, labels = vqa_files.read_annotations(annotations, questions)
    outputs, answerable = vqa_files.read_results(results)
    scorer = evaluation.VqaScorer(restrict(answers, outputs, results.name) if subset else answers, rule, labels)
    _show_report(scorer.score(outputs, results.name, answerable), 1, per_item, json, format)


@app.command()
def human(
    references: Path,
    vqa: Vqa = False,
    metrics: Metrics = None,
    rule: Rule = DEFAULT_RULE,
    json: Json = False,
    format: Format = TEXT,
) -> None:
    """The human ceiling: score each person against the others."""
    if vqa:
        answers, labels = vqa_files.read_annotations(references)
        report = evaluation.VqaScorer(answers, rule, labels).human_ceiling()
    else:
        report = evaluation.caption_ceiling(caption_files.read_references(references), _names(metrics))
    _show_report(report, 1 if vqa else PERCENT, False, json, format)


@app.command()
def compare(
    references: Path,
    first: Path,
    second: Path,
    vqa: Vqa = False,
    metrics: Metrics = None,
    rule: Rule = DEFAULT_RULE,
    subset: Subset = False,
    json: Json = False,
    format: Format = TEXT,
) -> None:
    """Test whether two systems differ, by a paired test over the items."""
    if vqa:
        texts, _ = vqa_files.read_annotations(references)
        ours, theirs = (vqa_files.read_results(path)[0] for path in (first, second))
    else:
        texts = caption_files.read_references(references)
        ours, theirs = map(caption_files.read_results, (first, second))
    if subset:
        texts = restrict(texts, ours, first.name)
    scorer = (
        evaluation.VqaScorer(texts, rule)
        if vqa
        else evaluation.CaptionScorer(texts, _names(metrics), cache=cache_folder())
    )
    comparisons = scorer.compare(ours, theirs, (first.name, second.name))
    found = {"comparisons": comparisons, "signature": scorer.signature, "notes": scorer.notes}
    _show(found, lambda scale: summaries.comparison_table(comparisons, scale), 1 if vqa else PERCENT, json, format)


@app.command()
def agreement(
    references: Annotated[Path, typer.Argument(help="Alone, a file with `ground_truth` and `human_judgement`.")],
    ratings: Annotated[Path | None, typer.Argument(help="Rows of `image_id`, `caption` and `rating`.")] = None,
    metrics: Metrics = None,
    json: Json = False,
    format: Format = TEXT,
) -> None:
    """Each metric's Kendall tau with people's ratings."""
    from evaluation.files.ratings import read_judgements, read_ratings

    rows = read_ratings(references, ratings) if ratings else read_judgements(references)
    found = evaluation.metric_agreement(rows, _names(metrics), cache_folder())
    _show(found, lambda scale: summaries.agreement_table(found, scale), PERCENT, json, format)


@app.command()
def explain(caption: str, references: list[str], metrics: Metrics = None, idf: Idf = None) -> None:
    """Print one caption's working as JSON: n-grams, weights, the alignment and the scene graphs."""
    _print_json(evaluation.explain_caption(caption, references, idf, cache_folder(), _names(metrics)))


@app.command()
def setup() -> None:
    """Index METEOR's tables and fetch SPICE's parser. Once for each install is enough."""
    from evaluation.lexicon.index import lexicon
    from evaluation.metrics.spice.model import fetch_model

    lexicon()
    print("METEOR is ready.")
    fetch_model()
    print("SPICE-spaCy is ready.")


def _names(metrics: str | None) -> Sequence[str] | None:
    return None if metrics is None else metrics.lower().replace(",", " ").split()


def _show_report(report: Report, scale: float, per_item: bool, json: bool, format: str) -> None:
    found = {key: value for key, value in vars(report).items() if per_item or key != "items"}
    table = summaries.items_table if per_item else summaries.scores_table
    _show(found, lambda scale: table(report, scale), scale, json, format)


def _show(
    found: dict[str, Any], table: Callable[[float], summaries.Table], scale: float, json: bool, format: str
) -> None:
    """Beside a table that is meant for a file, the remarks go to standard error."""
    if json:
        _print_json(found)
        return
    print(render_table(*table(scale), format, digits=2), end="")
    remarks = [*([SCALE_NOTE] if scale == PERCENT else []), *found["notes"], f"Signature: {found['signature']}"]
    print("", *remarks, sep="\n", file=sys.stdout if format == TEXT else sys.stderr)


def _print_json(found: object) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(found) + b"\n")
