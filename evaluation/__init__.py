"""File formats, the tokenizer, metrics and statistics. Needs neither Django nor torch."""
