"""The slow path: cutting any text by the rules."""

import re
from collections.abc import Iterator

from evaluation.tokenizer.abbreviations import FUSED
from evaluation.tokenizer.characters import shape, without_line_breaks
from evaluation.tokenizer.rules import RULES

PLAIN_WORD = re.compile(rf"(?!(?i:{'|'.join(FUSED.split())}) )[A-Za-z]+(?= )")
BLANKS = re.compile("[ \t\xa0\u2000-\u200a\u3000]+")
AFTER = "\nz"  # the official tool reads on into the next caption; we always show it the same harmless one


def lex(text: str) -> Iterator[str]:
    text = text if text.isprintable() else without_line_breaks(text)
    shaped, place = shape(text) + AFTER, 0
    while place < len(text):
        if shaped[place] == " " and (blanks := BLANKS.match(shaped, place)):
            place = blanks.end()
        elif word := PLAIN_WORD.match(shaped, place):
            yield word[0]
            place = word.end()
        elif found := [(match, spell) for pattern, spell in RULES if (match := pattern.match(shaped, place))]:
            match, spell = max(found, key=lambda each: each[0].end())
            yield spell(text[place : match.end(1)])
            place = match.end(1)
        else:
            place += 1
