"""Finding spaCy's English model, or fetching it. It is not on PyPI, so pip cannot bring it with Stumper."""

import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from evaluation.errors import InputError
from evaluation.installed import install, installed

PACKAGE, VERSION = "en_core_web_sm", "3.8.0"
MODEL = f"{PACKAGE}-{VERSION}"
MISSING = "SPICE-spaCy cannot run, because its parser is not set up. Run `stumper score setup`."


def find_model() -> Path | None:
    if folder := installed(MODEL):
        return folder
    package = find_spec(PACKAGE)
    folder = Path(package.origin).with_name(MODEL) if package and package.origin else None
    return folder if folder and folder.is_dir() else None


def fetch_model() -> Path:
    return find_model() or install(MODEL, _fetch)


def _fetch(folder: Path) -> None:
    """From conda-forge where a client for it is installed, and otherwise from spaCy's makers."""
    with tempfile.TemporaryDirectory() as scratch:
        target = Path(scratch) / "download"
        if client := next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None):
            options = ["--yes", "--no-deps", "--override-channels", "--channel", "conda-forge", "--prefix", str(target)]
            command = [client, "create", *options, f"spacy-model-{PACKAGE}={VERSION}"]
        else:
            command = [sys.executable, "-m", "spacy", "download", MODEL, "--direct", "--no-deps", f"--target={target}"]
        print("Fetching SPICE's parser (15 MB)...", file=sys.stderr)
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
        model = next(target.rglob(f"{PACKAGE}/{MODEL}"), None)
        if done.returncode or not model:
            raise InputError(
                f"Could not fetch SPICE's parser with {Path(command[0]).name}: {done.stdout.strip()[-300:]}\n"
                f"Check the network, or run `python -m spacy download {PACKAGE}`. The other metrics work without it."
            )
        shutil.copytree(model, folder, dirs_exist_ok=True)
