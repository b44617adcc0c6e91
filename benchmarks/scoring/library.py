"""Stumper's side as a plain script, like the official one: `python -m benchmarks.scoring.library METRICS FILES`."""

import json
import sys
from pathlib import Path

from evaluation import score_captions
from evaluation.files.captions import read_references, read_results

if __name__ == "__main__":
    metrics, references, results = sys.argv[1:]
    report = score_captions(read_references(Path(references)), read_results(Path(results)), metrics.split(","))
    print(json.dumps({"scores": report.scores}))
