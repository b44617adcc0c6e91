import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from evaluation.errors import InputError
from evaluation.installed import install, installed
from evaluation.metrics.spice import model


@pytest.fixture(autouse=True)
def place(tmp_path, monkeypatch):
    monkeypatch.setenv("STUMPER_SCORING_DATA", str(tmp_path / "data"))


def test_one_fills_the_folder_while_the_others_wait():
    filled = []

    def fill(folder):
        filled.append(folder)
        time.sleep(0.1)
        (folder / "file").write_text("whole")

    with ThreadPoolExecutor(4) as pool:
        contents = list(pool.map(lambda _: (install("index", fill) / "file").read_text(), range(4)))
    assert (contents, len(filled)) == (["whole"] * 4, 1)


def test_a_read_only_install_uses_the_users_cache(tmp_path, monkeypatch, write):
    monkeypatch.delenv("STUMPER_SCORING_DATA")
    monkeypatch.setattr(sys, "prefix", str(write("not a folder", "")))
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "cache" / name)
    assert install("index", lambda _: None) == installed("index") == tmp_path / "cache/stumper/index"


def test_nowhere_to_write(monkeypatch, write):
    monkeypatch.setenv("STUMPER_SCORING_DATA", str(write("not a folder", "")))
    with pytest.raises(InputError, match="Set STUMPER_SCORING_DATA"):
        install("index", lambda _: None)


def test_a_failed_download_gives_its_reason_and_leaves_nothing(monkeypatch, write, tmp_path):
    write("micromamba", "#!/bin/sh\necho no network; exit 1\n").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(model, "find_spec", lambda _: None)
    with pytest.raises(InputError, match="micromamba: no network"):
        model.fetch_model()
    assert model.find_model() is None
