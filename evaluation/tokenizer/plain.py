"""The fast path. Nearly all captions are plain words, with a mark here and there, and these need no rules."""

import re

from evaluation.tokenizer.abbreviations import BEFORE_NUMBERS, ENDINGS, FUSED, STATES, TITLES

PIECE = re.compile(r"""["]?([a-z]+(?:-[a-z]+)*|[0-9]{1,2}|)([.,;:!?]?)["]?\n?""")
SPLIT = frozenset(FUSED.split())
MAY_KEEP_STOP = frozenset(
    f"{TITLES} {ENDINGS} {STATES} {BEFORE_NUMBERS} mfg mtg pte pty ptes ptys ppte ppty pptes pptys".split()
)


def pieces(text: str) -> list[str]:
    return text.replace("'s ", " 's ").split(" ")


def plain_token(piece: str) -> str | None:
    """The piece's one token, or "" if it has none. None means that the whole caption must go through the rules."""
    word = piece.lower()
    if not piece.isascii():
        return None
    if not word.isalpha() and piece != "'s":
        if not (match := PIECE.fullmatch(word)):
            return None
        word, mark = match.groups()
        if mark == "." and (len(word) == 1 or word in MAY_KEEP_STOP):
            return None
    return None if word in SPLIT else word
