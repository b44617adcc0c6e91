"""How fast a crowd can work: `python -m benchmarks.annotation --help`."""
