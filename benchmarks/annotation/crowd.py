"""Workers who send a response and get the next task, with no pause."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from random import Random

import psutil
import requests

from tests.visitors import Crowdworker

OVER_COLLECTED = """
    SELECT count(*) FROM (
        SELECT 1 FROM annotation_response WHERE campaign_id = {0} AND state = 'accepted'
        GROUP BY item HAVING count(*) > 10 OR count(*) > count(DISTINCT worker_id)
    ) items"""
STATEMENTS = """
    SELECT sum(calls) FILTER (WHERE query ~* '^\\s*(select|insert|update|delete|with)'), sum(calls)
    FROM pg_stat_statements WHERE query !~ 'pg_stat|jobs_job|FROM ONLY'"""


def response(flow: str, rng: Random) -> dict[str, object]:
    nonsense = " ".join(f"w{rng.getrandbits(24):x}" for _ in range(8))
    return {
        "answer": {"text": "red", "confidence": rng.choice(["yes", "maybe", "no"])},
        "caption": {"text": nonsense},
        "question": {"text": nonsense},
        "rating": {"accurate": rng.randint(1, 6)},
    }[flow]


def cpu_seconds(processes: list[psutil.Process]) -> float:
    """With that of their children which have ended."""
    total = 0.0
    for process in processes:
        try:
            total += sum(process.cpu_times()[:4])
        except psutil.NoSuchProcess:
            continue
    return total


def drive(study, workers: list[Crowdworker], seconds: float) -> dict[str, float]:
    site, errors = study.site, []

    def work(worker: Crowdworker) -> list[float]:
        cycles, rng = [], Random()
        while (start := time.perf_counter()) < deadline:
            try:
                worker.send(**response(study.flow, rng))
            except requests.RequestException as error:
                errors.append(error)
                continue
            if "Saved." not in worker.page or not worker.ticket:
                errors.append(worker.page)
                break
            cycles.append(time.perf_counter() - start)
        return cycles

    def spent() -> tuple[float, float]:
        server = [psutil.Process(study.postgres.pid)] if study.postgres else []
        return cpu_seconds(site.family()), cpu_seconds([*server, *(server[0].children() if server else [])])

    count = f"SELECT count(*) FROM annotation_response WHERE campaign_id = {study.pk}"
    [(stored,)] = site.sql(count)
    if study.postgres:
        site.sql("SELECT pg_stat_statements_reset()")
    before, started = spent(), time.perf_counter()
    deadline = started + seconds
    with ThreadPoolExecutor(len(workers)) as pool:
        cycles = [cycle for each in pool.map(work, workers) for cycle in each]
    elapsed = time.perf_counter() - started
    web, database = (1000 * (now - then) / len(cycles) for now, then in zip(spent(), before, strict=True))
    cuts = statistics.quantiles(cycles, n=100)
    figures = {
        "cpu_ms_per_cycle": web + database,
        "web_cpu_ms": web,
        "database_cpu_ms": database,
        "cycles_per_s": len(cycles) / elapsed,
        "median_ms": 1000 * cuts[49],
        "p95_ms": 1000 * cuts[94],
        "longest_ms": 1000 * max(cycles),
    }
    if study.postgres:
        [(queries, statements)] = site.sql(STATEMENTS)
        figures |= {
            "statements_per_cycle": int(queries) / len(cycles),
            "with_begin_and_commit": int(statements) / len(cycles),
        }
    unaccounted = abs(site.sql(count)[0][0] - stored - len(cycles))  # lost, or stored twice
    checks = {"errors": len(errors) + unaccounted, "over_collected": site.sql(OVER_COLLECTED.format(study.pk))[0][0]}
    return {name: round(value, 2) for name, value in figures.items()} | {"cycles": len(cycles)} | checks
