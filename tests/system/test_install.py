"""Stumper in an environment of its own, away from the checkout and without the extra `train`."""

import re
import subprocess
import sys

import pytest

from tests.live import ROOT, Site
from tests.visitors import Visitor


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    return folder / "bin"


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_everything_but_models_works(programs, tmp_path, origin):
    def pip(*arguments):
        subprocess.run([programs / "pip", "--quiet", *arguments], check=True, cwd=tmp_path)

    pip("uninstall", "--yes", "stumper")
    if origin == "wheel":
        pip("wheel", "--no-deps", ROOT)
    pip("install", "--no-compile", next(tmp_path.glob("*.whl"), f"git+{ROOT.as_uri()}"))

    with Site(tmp_path, programs) as site:
        site.start("web", "stumper serve --demo")
        owner = Visitor(site.url)
        owner.join(site.first_link())
        site.wait_for_jobs()
        page = owner.get("/releases/1/leaderboard/captioning/val/").text
        assert "Always the commonest caption" in page
        static_files = re.findall(r'"(/static/.+?)"', page)
        assert len(static_files) >= 4
        assert all(owner.get(address).content for address in static_files)

        assert "[train]" in owner.get("/releases/1/train/show-tell/").text
        assert site.run("export", "Shapes", "--out", "release").returncode == 0
        refusal = site.run("train", "show-tell", "release", "--out", "run")
        assert (refusal.returncode, "[train]" in refusal.stderr) == (2, True)
