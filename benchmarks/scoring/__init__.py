"""Stumper's scorers beside the official ones: `python -m benchmarks.scoring`. Needs Java."""
