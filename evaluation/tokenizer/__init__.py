"""The Penn Treebank tokenizer of the COCO tools: lower case, clitics split off, most punctuation dropped."""

import re

DROPPED = frozenset({"''", "'", "``", "`", ".", "?", "!", ",", ":", "-", "--", "...", ";"})


def tokenize(text: str) -> list[str]:
    """A caption's tokens: "A man's dog can't sit." gives a, man, 's, dog, ca, n't, sit."""
    line = tokenize_line(text)
    return line.split(" ") if line else []


def tokenize_line(text: str) -> str:
    """The tokens, with single spaces between them."""
    tokens = re.findall(r"\w+(?=n't)|n't|'s\b|\w+(?:[-/]\w+)*|\S", text.lower())
    return " ".join([token for token in tokens if token not in DROPPED])
