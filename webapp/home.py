"""The folder where an install keeps its state."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    return Path(os.environ.get("STUMPER_HOME") or platformdirs.user_data_path("stumper")).expanduser().resolve()


def cache_folder() -> Path:
    """Holds only what can be made again: features, prepared references and working copies of releases."""
    return home() / "cache"
