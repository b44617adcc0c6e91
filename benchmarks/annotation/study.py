"""A running site with one campaign, and what its researcher does."""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.live import ROOT, compose_site, embedded_site
from tests.services import eventually, running_postgres, running_redis
from tests.visitors import Crowdworker, Visitor

HTMX = {"HX-Request": "true"}


@contextmanager
def new_site(database: str, **environment: str) -> Iterator[tuple]:
    """The site, its owner, and its Postgres if it has one."""
    with ExitStack() as stack:
        folder, postgres = Path(stack.enter_context(tempfile.TemporaryDirectory())), None
        if database == "postgres":
            postgres = stack.enter_context(running_postgres("-c shared_preload_libraries=pg_stat_statements"))
            broker = stack.enter_context(running_redis())
            site = stack.enter_context(compose_site(folder, postgres.new_database(), broker, **environment))
            site.sql("CREATE EXTENSION pg_stat_statements")
        else:
            site = stack.enter_context(embedded_site(folder, **environment))
        owner = Visitor(site.url)
        owner.join(site.first_link())
        yield site, owner, postgres


class Study:
    def __init__(self, site, owner: Visitor, postgres, flow: str, stored: int) -> None:
        self.site, self.owner, self.postgres, self.flow = site, owner, postgres, flow
        self.stage(flow, stored)
        [(self.pk, self.token, self.dataset)] = site.sql(
            "SELECT id, token, dataset_id FROM annotation_campaign ORDER BY id DESC LIMIT 1"
        )
        self.page = f"/campaigns/{self.pk}/"

    def stage(self, *arguments: object) -> None:
        command = [sys.executable, "-m", "benchmarks.annotation.stage", *map(str, arguments)]
        subprocess.run(command, env=self.site.environment, cwd=ROOT, check=True)
        if self.postgres:  # as autovacuum and the checkpointer would have done in the weeks that the rows stand for
            self.site.sql("VACUUM ANALYZE")
            self.site.sql("CHECKPOINT")

    def workers(self, count: int) -> list[Crowdworker]:
        return [Crowdworker(f"{self.site.url}/w/{self.token}/") for _ in range(count)]

    def pages(self) -> dict[str, float]:
        started = time.perf_counter()
        eventually(lambda: "being worked out" not in self.owner.get(self.page).text or time.sleep(1), 600)
        figures = {"first_findings_s": round(time.perf_counter() - started, 1)}
        self.site.wait_for_jobs()
        worker = self.site.sql(f"SELECT min(worker_id) FROM annotation_enrolment WHERE campaign_id = {self.pk}")[0][0]
        addresses = {"dashboard": "", "review_queue": "review/", "all_responses": "review/?view=all"}
        addresses |= {"one_workers": f"review/?view=all&worker={worker}", "workers": "workers/", "pay": "pay/"}
        for name, address in addresses.items():
            times = [self.owner.get(self.page + address).elapsed.total_seconds() for _ in range(7)]
            figures[f"{name}_ms"] = round(1000 * statistics.median(times))

        for action, repeats in (("accept", 7), ("reject", 7), ("reject-worker", 1)):
            times = [self._review(action) for _ in range(repeats)]
            figures[f"{action.replace('-', '_')}_ms"] = round(1000 * statistics.median(times))
        return figures | {"undo_that_ms": round(1000 * self._review("undo"))}

    def _review(self, action: str) -> float:
        page = self.owner.get(f"{self.page}review/").text
        decision = re.search(r'data-key="u" value="(\d+)"', page)
        fields = {"response": re.search(r'data-response="(\d+)"', page)[1], "decision": decision and decision[1]}
        done = self.owner.post(f"{self.page}review/", fields | {"action": action, "reason": "No."}, headers=HTMX)
        assert re.search("Accepted|Rejected", done.text)
        return done.elapsed.total_seconds()

    def exports(self) -> dict[str, float]:
        """The page makes the release. After one more response, the command makes another."""
        started = time.perf_counter()
        job = self.owner.post(f"/datasets/{self.dataset}/release/").url
        self.site.wait_for_jobs()
        self.owner.get(f"{self.owner.get(job).url}annotations.zip")
        figures = {"release_and_download_s": time.perf_counter() - started}

        started = time.perf_counter()
        self.owner.get(f"{self.page}responses.csv")
        figures["responses_csv_s"] = time.perf_counter() - started

        self.site.sql(
            "UPDATE annotation_answer SET text = 'changed' WHERE id = (SELECT max(id) FROM annotation_answer)"
        )
        [(name,)] = self.site.sql(f"SELECT name FROM annotation_dataset WHERE id = {self.dataset}")
        command = ["stumper", "export", name, "--out", self.site.folder / f"release-{self.pk}"]
        started = time.perf_counter()
        export = subprocess.Popen(command, env=self.site.environment, stdout=subprocess.DEVNULL)
        peak = 0
        while export.poll() is None:
            status = Path(f"/proc/{export.pid}/status").read_text()
            peak = max([peak, *map(int, re.findall(r"VmHWM:\s*(\d+)", status))])
            time.sleep(0.02)
        assert export.returncode == os.EX_OK
        figures |= {"command_s": time.perf_counter() - started, "command_peak_mib": peak / 1024}
        return {name: round(value, 1) for name, value in figures.items()}
