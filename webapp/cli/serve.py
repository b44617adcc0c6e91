"""`stumper serve` and `stumper worker`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from evaluation.errors import InputError
from webapp.jobs.kinds import QUEUES

app = typer.Typer()


@app.command()
def serve(
    host: Annotated[str, typer.Option(envvar="STUMPER_HOST", help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(envvar="STUMPER_PORT", min=0, max=65535, help="0 picks a free one.")] = 8000,
    demo: Annotated[bool, typer.Option("--demo", help="Add a project that shows the whole loop on drawings.")] = False,
    workers: Annotated[bool, typer.Option(help="Start a Celery worker for each queue.")] = True,
) -> None:
    """Serve the site, with its workers, until Ctrl-C."""
    from webapp.server.supervisor import address_of, listen, supervise
    from webapp.startup import open_install

    listener = listen(host, port)
    os.environ["STUMPER_URL"] = os.environ.get("STUMPER_URL") or address_of(listener, host)
    open_install()
    from webapp.accounts.invitations import first_account_invitation
    from webapp.demo.project import add_demo
    from webapp.pages.links import absolute

    def once_started() -> None:
        if demo:
            print("Drawing the demo's scenes ...", flush=True)
            print(add_demo(), flush=True)
        print(f"Stumper is running at {absolute('/')}. Ctrl-C stops it.", flush=True)
        if invitation := first_account_invitation():
            print(f"Create the first account with this one-time link:\n  {invitation.link}", flush=True)

    supervise(listener, QUEUES if workers else (), once_started)


@app.command()
def worker(
    queues: Annotated[list[str] | None, typer.Argument(help=f"Any of {', '.join(QUEUES)}.", show_default="all")] = None,
    pulse: Annotated[
        Path | None, typer.Option(envvar="STUMPER_PULSE", help="A file to touch every few seconds, while all is well.")
    ] = None,
) -> None:
    """Do jobs, one at a time, for a site that runs elsewhere."""
    if unknown := set(queues or ()) - set(QUEUES):
        raise InputError(f"There is no queue '{unknown.pop()}'. The queues: {', '.join(QUEUES)}.")
    from webapp.startup import open_install

    open_install()
    from webapp.jobs.worker import Worker

    print(f"Working on {', '.join(queues or QUEUES)}. Ctrl-C stops it.", flush=True)
    Worker(queues or QUEUES, pulse).serve()
