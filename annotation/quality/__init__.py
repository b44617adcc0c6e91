"""Keeping responses good: gold, flags, reviews and reported images."""
