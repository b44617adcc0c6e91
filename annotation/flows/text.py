"""Comparing what workers write."""

import re

FILLERS = frozenset({"a", "an", "the", "this", "that", "these", "those", "is", "are", "there", "here", "of", "in"})
FILLERS |= {"photo", "picture", "image", "please"}
LINKS = FILLERS | {"on", "at", "to", "and", "or", "with", "by", "for", "from", "as", "into", "over", "through", "near"}
LINKS |= {"while", "next", "up", "down", "it", "its", "his", "her", "their", "some", "has", "one", "two", "front"}
ALIKE = 0.75  # the share of their words that two texts must have in common to count as one
WORD = re.compile(r"\w+(?:['\u2019-]\w+)*")


def words(text: str) -> list[str]:
    return WORD.findall(text.casefold())


def alike(first: str, second: str) -> bool:
    ours, theirs = set(words(first)) - FILLERS, set(words(second)) - FILLERS
    return len(ours & theirs) >= ALIKE * len(ours | theirs)


def key_words(text: str) -> list[str]:
    """The words that say something, once each."""
    return [word for word in dict.fromkeys(words(text)) if word not in LINKS]


def singular(word: str) -> str:
    return word.removesuffix("s")
