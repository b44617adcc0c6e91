import signal
import socket
import stat
import subprocess

import psutil
import pytest
import requests

from tests.live import Site, compose_services, compose_site, embedded_site
from tests.services import eventually, running_redis
from tests.visitors import Visitor


def alive(processes):
    return [process for process in processes if process.is_running() and process.status() != psutil.STATUS_ZOMBIE]


def test_the_first_run_is_safe_and_a_second_keeps_its_key(tmp_path):
    with embedded_site(tmp_path) as site:
        owner = Visitor(site.url)
        assert "My project" in owner.join(site.first_link()).text
        server = psutil.Process(site.processes["web"].pid)
        assert {each.laddr.ip for each in server.net_connections() if each.status == "LISTEN"} == {"127.0.0.1"}
        assert [stat.S_IMODE(path.stat().st_mode) for path in (site.home, site.home / "secret_key")] == [0o700, 0o600]
        assert "DEBUG" not in requests.get(f"{site.url}/nothing/").text
        assert "STUMPER_URL" in requests.get(site.url, headers={"Host": "other.example"}).text
        for process in server.children(recursive=True):
            if "webapp.server.web" in process.cmdline():
                assert not [part.path for part in process.memory_maps() if "torch" in part.path or "spacy" in part.path]
    with embedded_site(tmp_path) as again:
        assert "My project" in owner.get(again.url).text
        assert "/join/" not in again.log()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=str)
def test_no_child_outlives_the_server(tmp_path, ending):
    with embedded_site(tmp_path) as site:
        Visitor(site.url).get("/health/")
        server = site.processes["web"]
        children = psutil.Process(server.pid).children(recursive=True)
        assert len(children) >= 5
        server.send_signal(ending)
        if ending == signal.SIGKILL:
            eventually(lambda: not alive(children))
        else:
            assert (server.wait(30), alive(children)) == (0, [])
        assert "Traceback" not in site.log()


def test_mistakes_in_the_set_up_get_one_line(tmp_path):
    site = Site(tmp_path)
    with socket.create_server(("127.0.0.1", site.port)):
        busy = site.run("serve")
    no_database = Site(tmp_path, DATABASE_URL=f"postgres://stumper@/none?host={tmp_path}").run("worker")
    bad_address = Site(tmp_path, STUMPER_URL="lab.example.org").run("serve")
    for result, advice in ((busy, "--port"), (no_database, "DATABASE_URL"), (bad_address, "STUMPER_URL")):
        assert (result.returncode, advice in result.stderr, "Traceback" in result.stderr) == (2, True, False)


def test_composes_commands_pass_its_health_checks(tmp_path, postgres):
    services = compose_services()
    ours = [name for name, service in services.items() if "build" in service]
    assert all("healthcheck" in service for service in services.values())
    assert services["gpu-worker"]["profiles"] == ["gpu"]

    def is_healthy(site, name):
        _, check = services[name]["healthcheck"]["test"]
        return subprocess.run(check, shell=True, env=site.environment_of(name), capture_output=True).returncode == 0

    assert not any(is_healthy(Site(tmp_path), name) for name in ours)
    with running_redis() as broker, compose_site(tmp_path, postgres.new_database(), broker, ours) as site:
        eventually(lambda: all(is_healthy(site, name) for name in ours))


def test_the_demo_shows_the_whole_loop_offline(tmp_path):
    with embedded_site(tmp_path, "--demo") as site:
        owner = Visitor(site.url)
        owner.join(site.first_link())
        site.wait_for_jobs()
        assert site.sql("SELECT DISTINCT kind FROM annotation_source WHERE report != '{}'") == [("generated",)]
        assert owner.get("/projects/1/campaigns/").text.count("badge open") == 4
        for task in ("captioning", "vqa"):
            _, best, baseline = owner.get(f"/releases/1/leaderboard/{task}/val/?format=csv").text.splitlines()
            assert "from scratch" in best
            assert "commonest" in baseline
