import json
import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def captions():
    return {
        1: ["A brown dog runs on the grass.", "A dog is running across a field.", "The puppy plays outside."],
        2: ["Two children play tennis on a court.", "Kids with rackets.", "Two girls are playing tennis."],
        3: ["A red bus on a city street.", "A large bus drives down the road.", "The bus stops at a corner."],
    }


@pytest.fixture
def outputs():
    return {1: "a dog runs on a field", 2: "two kids playing tennis", 3: "a red bus on the road"}


@pytest.fixture
def write(tmp_path):
    """Writes bytes or text as they are, and anything else as JSON."""

    def write(name, content):
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / name

    return write


@pytest.fixture
def caption_files(write, captions, outputs):
    rows = [{"image_id": key, "caption": text} for key, texts in captions.items() for text in texts]
    results = [{"image_id": key, "caption": text} for key, text in outputs.items()]
    return write("references.json", {"annotations": rows}), write("results.json", results)


@pytest.fixture
def stumper(tmp_path):
    """Runs `stumper score` as a new process."""

    def run(*arguments, **environment):
        command = [Path(sys.executable).with_name("stumper"), "score", *arguments]
        environment = {**os.environ, "STUMPER_HOME": str(tmp_path / "home"), **environment}
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    return run


@pytest.fixture
def no_parser(monkeypatch):
    monkeypatch.setattr("evaluation.metrics.spice.metric.find_model", lambda: None)
