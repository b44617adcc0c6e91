"""Drive a new site over HTTP with 16 workers. A cycle is "submit, then get the next task".

By default, the job on which other tools were measured: 10,000 questions that want ten answers each, on Postgres.
"""

import argparse
import json
import sys

from benchmarks.annotation.crowd import drive
from benchmarks.annotation.study import Study, new_site

WORKERS, AHEAD, WARM_UP = 16, 5000, 2
FLOWS = ("answer", "caption", "question", "rating")


def crowd_of(study: Study, seconds: float) -> dict[str, float]:
    workers = study.workers(WORKERS)
    warm_up = drive(study, workers, WARM_UP)
    figures = drive(study, workers, seconds)
    return figures | {"errors": figures["errors"] + warm_up["errors"]}


def in_depth(site: tuple, study: Study, seconds: float, stored: int) -> dict[str, object]:
    figures: dict[str, object] = {}
    if study.flow == "answer":
        study.stage("gold")
        figures["with_gold"] = crowd_of(study, seconds)
        figures["export_100000"] = Study(*site, "answer", 100_000).exports()

    large = Study(*site, study.flow, stored)
    figures["large"] = crowd_of(large, seconds)
    if study.flow == "answer":
        [worker] = large.workers(1)
        figures["one_worker"] = drive(large, [worker], seconds / 4)
        large.stage("ahead", AHEAD)
        worker.page = worker.get("").text
        figures["one_worker_far_ahead"] = drive(large, [worker], seconds / 4)
        figures["export_large"] = large.exports()
    return figures | {"large_pages": large.pages()}


def show(figures: dict[str, object], indent: str = "") -> None:
    for name, value in figures.items():
        print(f"{indent}{name}" if isinstance(value, dict) else f"{indent}{name:<28}{value}")
        if isinstance(value, dict):
            show(value, f"{indent}  ")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.annotation", description=__doc__)
    parser.add_argument("--json", action="store_true", help="print one object")
    parser.add_argument("--database", choices=["postgres", "sqlite"], default="postgres")
    parser.add_argument("--flow", choices=FLOWS, default="answer")
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument(
        "--stored", type=int, default=0, metavar="N", help="go on to a campaign with N responses, its pages and exports"
    )
    arguments = parser.parse_args()
    with new_site(arguments.database) as site:
        study = Study(*site, arguments.flow, 0)
        figures = {"database": arguments.database, "flow": arguments.flow, **crowd_of(study, arguments.seconds)}
        if arguments.stored:
            figures |= in_depth(site, study, arguments.seconds, arguments.stored)
    json.dump(figures, sys.stdout, indent=2) if arguments.json else show(figures)


if __name__ == "__main__":
    main()
