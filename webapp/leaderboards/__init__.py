"""Scored results, ranked for each release, task and split."""
