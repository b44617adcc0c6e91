"""Features, models, the trainer and decoding. Runs from a release folder, without Django."""
