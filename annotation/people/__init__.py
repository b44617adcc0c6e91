"""Who workers are, and what a researcher can do about one: block, resume or erase."""
