"""The Penn Treebank tokenizer of the COCO tools: lower case, clitics split off, most punctuation dropped."""

import re

from evaluation.tokenizer import abbreviations

DROPPED = frozenset({"", "''", "'", "``", "`", ".", "?", "!", ",", ":", "-", "--", "...", ";"})

# Nearly all captions are plain words, with a comma or a stop here and there.
_PLAIN = re.compile(r"\s*+(?:[a-z]++(?:-[a-z]++)*+(?:,?+\s++|,?+$|(?='s\s)'s\s++))*+(?:([a-z]*+)\.\s*+)?+", re.ASCII)
_FUSED = re.compile("|".join(abbreviations.FUSED.split()))
_MAY_KEEP_STOP = frozenset(
    f"{abbreviations.TITLES} {abbreviations.ENDINGS} {abbreviations.STATES} mfg mtg "
    "pte pty ptes ptys ppte ppty pptes pptys".split()
)


def tokenize(text: str) -> list[str]:
    """A caption's tokens: "A man's dog can't sit." gives a, man, 's, dog, ca, n't, sit."""
    line = tokenize_line(text)
    return line.split(" ") if line else []


def tokenize_line(text: str) -> str:
    """The tokens, with single spaces between them."""
    lower = text.lower()
    plain = text.isascii() and _PLAIN.fullmatch(lower)
    if plain and not _FUSED.search(lower) and not (plain[1] and (len(plain[1]) == 1 or plain[1] in _MAY_KEEP_STOP)):
        return " ".join(lower.replace(",", "").replace(".", "").replace("'", " '").split())
    return lexed_line(text)


def lexed_line(text: str) -> str:
    from evaluation.tokenizer.lexer import lex

    tokens = " ".join(lex(text)).lower().rstrip().split(" ")
    return " ".join([token for token in tokens if token not in DROPPED])
