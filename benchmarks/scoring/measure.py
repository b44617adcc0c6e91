"""What a program costs, its children included."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

# Linux starts a child's peak memory at its parent's, so a small process in between does the measuring.
METER = """
import resource, subprocess, sys
status = subprocess.run(sys.argv[1:]).returncode
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
sys.exit(status)
"""


class Cost(NamedTuple):
    seconds: float  # of CPU
    megabytes: float  # of the largest process, at its peak
    scores: dict[str, float]


def measure(command: list[str | Path], home: Path) -> Cost:
    """The command prints its scores as one line of JSON. Bytecode is kept, and NumPy has one thread."""
    environment = {**os.environ, "STUMPER_HOME": str(home), "PYTHONDONTWRITEBYTECODE": "", "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run([sys.executable, "-c", METER, *command], env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    output, used = done.stdout.splitlines()
    seconds, megabytes = map(float, used.split())
    return Cost(seconds, megabytes, json.loads(output)["scores"])


def median(costs: list[Cost]) -> Cost:
    return sorted(costs, key=lambda cost: cost.seconds)[len(costs) // 2]
