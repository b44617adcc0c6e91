"""Pages for importing and browsing a dataset."""
