"""Freezing a dataset into a release, and getting a release's files back out."""
