"""A project's overview and its people."""
