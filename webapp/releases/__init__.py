"""Pages for making, reading and downloading releases."""
