"""`stumper train`, `predict` and `models`. They need no database, and import torch only once they run."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evaluation.errors import InputError

if TYPE_CHECKING:
    from evaluation.tasks.base import Column
    from modeling.progress import Progress, Report
    from modeling.spec import ModelSpec

app = typer.Typer()

Release = Annotated[Path, typer.Argument(metavar="RELEASE_DIR", help="A folder that `stumper export` made.")]
Cache = Annotated[
    Path | None, typer.Option(help="Where image features are kept.", show_default="the folder cache in STUMPER_HOME")
]


@app.command()
def train(
    model: Annotated[str, typer.Argument(help="One of `stumper models`.")],
    release: Release,
    out: Annotated[Path, typer.Option(metavar="RUN_DIR", help="The run's folder. A stopped run there resumes.")],
    assignments: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="A setting, or preset=NAME. Repeatable.")
    ] = None,
    cache: Cache = None,
) -> None:
    """Train a model on a release."""
    from evaluation.tasks import TASKS
    from modeling.registry import find_model, require_torch
    from webapp.home import cache_folder

    spec, overrides = find_model(model), dict(map(_key_and_value, assignments or []))
    spec.resolve(overrides)  # a mistake should not wait for torch to load
    require_torch()
    from modeling import training

    with _progress_bar(TASKS[spec.task].columns[0]) as report:
        training.train(model, release, out, overrides, cache or cache_folder(), report)


@app.command()
def predict(
    run: Annotated[Path, typer.Argument(metavar="RUN_DIR", help="A folder that `stumper train` made.")],
    release: Release,
    out: Annotated[Path, typer.Option(metavar="RESULTS.json", help="The results file to write.")],
    split: Annotated[str, typer.Option(help="train, val or test.")] = "test",
    cache: Cache = None,
) -> None:
    """Write a run's captions or answers for a split, in the official results format."""
    from modeling.registry import require_torch
    from webapp.home import cache_folder

    require_torch()
    from modeling import prediction

    with _progress_bar() as report:
        prediction.predict(run, release, split, out, cache or cache_folder(), report)


@app.command()
def models(model: Annotated[str | None, typer.Argument(help="Show this model's settings and presets.")] = None) -> None:
    """List the models and backbones, or one model's settings."""
    from modeling.registry import BACKBONES, MODELS, find_model

    if model:
        _describe(find_model(model))
    else:
        _table(["Model", "Task", "What it is"], [[spec.name, spec.task, spec.summary] for spec in MODELS.values()])
        _table(["Backbone", "What it is"], [list(row) for row in BACKBONES.items()])


def _key_and_value(assignment: str) -> tuple[str, str]:
    key, equals, value = assignment.partition("=")
    if not equals:
        raise InputError(f"--set takes KEY=VALUE, such as epochs=5, not '{assignment}'.")
    return key, value


def _describe(spec: "ModelSpec") -> None:
    from typing import get_args

    from msgspec.structs import fields

    rows = []
    for field in fields(spec.settings):
        kind, meta = get_args(field.type)
        allowed = ", ".join(get_args(kind)) if meta.ge is None else f"{meta.ge} to {meta.le}"
        rows.append([field.name, str(field.default), allowed, meta.description])
    print(spec.summary, end="\n\n")
    _table(["Setting", "Default", "Allowed", "Meaning"], rows)
    presets = [[name, " ".join(f"{k}={v}" for k, v in values.items())] for name, values in spec.presets.items()]
    _table(["Preset", "Sets"], presets)


def _table(headings: list[str], rows: list[list[str]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    table = Table(*(Column(heading, overflow="fold") for heading in headings), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*row)
    Console().print(table, "")


@contextmanager
def _progress_bar(score: "Column | None" = None) -> Iterator["Report"]:
    """A bar on a terminal, and in any case a line for each epoch and for the end."""
    import rich.console
    import rich.progress

    console = rich.console.Console(stderr=True, highlight=False)
    with rich.progress.Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        job = bar.add_task("Starting", total=1)

        def report(progress: "Progress") -> None:
            bar.update(job, completed=progress.fraction, description=progress.message)
            if progress.samples:
                line = progress.message
                if score and progress.val_score is not None:
                    value = progress.val_score * score.scale
                    line += f": validation loss {progress.val_loss:.3f}, {score.label} {value:.1f}"
                console.print(line)

        yield report
    console.print(bar.tasks[0].description)
