"""`stumper submit`. It needs only the site's address and a token."""

import json
import re
import time
from pathlib import Path
from typing import Any

import click
import requests

from evaluation.errors import InputError
from evaluation.files.rows import read_bytes
from evaluation.summaries import INTERVAL
from evaluation.tables import render_table
from webapp.cli.bar import console

SECONDS_BETWEEN_LOOKS = 0.3


@click.command()
@click.argument("challenge", metavar="CHALLENGE_URL")
@click.argument("results", type=Path)
@click.option("--token", envvar="STUMPER_TOKEN", help="From API tokens, in the site's menu. Better in STUMPER_TOKEN.")
@click.option("--name", default="", help="A note for your team.")
@click.option("--phase", default=0, help="Its number, if an extension keeps two open.", show_default=False)
@click.option("--all", "wait_for_all", is_flag=True, help="Wait for the slow metrics too, such as SPICE.")
@click.option("--json", "as_json", is_flag=True, help="Print the submission as one JSON object.")
def submit(
    challenge: str, results: Path, token: str | None, name: str, phase: int, wait_for_all: bool, as_json: bool
) -> None:
    """Send a results file to a challenge, and print its scores."""
    if not (address := re.fullmatch(r"(https?://[^/]+)/challenges/(\d+)/?", challenge.strip())):
        raise InputError("Give the address of the challenge's page, as in https://lab.example.org/challenges/1/.")
    if not (token and token.strip().isascii()):
        raise InputError(f"Make a token at {address[1]}/tokens/, and put it in STUMPER_TOKEN.")
    api, session = f"{address[1]}/api", requests.Session()
    session.headers["Authorization"] = f"Bearer {token.strip()}"

    upload = {"files": {"results": (results.name, read_bytes(results))}, "data": {"name": name, "phase": phase}}
    sent = _call(session, "POST", f"{api}/challenges/{address[2]}/submissions/", **upload)
    console.print(f"It has arrived: {address[1]}/submissions/{sent['id']}/", markup=False, soft_wrap=True)
    while sent["is_scoring"] and (wait_for_all or not sent["scores"]):
        time.sleep(SECONDS_BETWEEN_LOOKS)
        sent = _call(session, "GET", f"{api}/submissions/{sent['id']}/")
    if not sent["scores"]:
        raise InputError(f"It was not scored, and does not count against any limit. {sent['message']}")
    rows = [[score[key] for key in ("metric", "part", "value", "low", "high")] for score in sent["scores"]]
    print(json.dumps(sent) if as_json else render_table(["Metric", "Part", "Score", *INTERVAL], rows, "text").rstrip())


def _call(session: requests.Session, method: str, url: str, **options: Any) -> Any:
    try:
        response = session.request(method, url, timeout=300, allow_redirects=False, **options)
        problem = {401: "The token is wrong, or was revoked.", 404: "There is no such challenge in your projects."}
        if not response.ok or response.is_redirect:
            json_body = "json" in response.headers.get("Content-Type", "")
            raise InputError(
                problem.get(response.status_code)
                or (response.json()["detail"] if json_body else f"{url} answered with status {response.status_code}.")
            )
        return response.json()
    except requests.RequestException as error:
        raise InputError(f"Cannot reach {url} ({type(error).__name__}). Check the address.") from error
