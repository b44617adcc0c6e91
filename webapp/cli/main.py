"""The entry point: it gathers the commands, and turns bad input into one message and status 2."""

import sys

import typer

from evaluation.errors import InputError
from webapp.cli import data, models, score, serve

app = typer.Typer(
    help="Collect captions and visual questions, train models on them, and rank the results.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.add_typer(serve.app)
app.add_typer(data.app)
app.add_typer(models.app)
app.add_typer(score.app, name="score")


def main() -> None:
    try:
        app()
    except InputError as error:
        print(f"stumper: {error}", file=sys.stderr)
        sys.exit(2)
