"""The processes behind `stumper serve`."""
