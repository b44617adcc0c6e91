"""Training runs that were launched from a page."""
