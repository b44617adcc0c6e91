"""Signing in, and the links that make accounts and members."""
