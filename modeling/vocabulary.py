"""Between text and word ids."""

import re
from collections import Counter
from collections.abc import Iterable

from evaluation.errors import InputError
from evaluation.tokenizer import tokenize

START, END, UNKNOWN = range(3)
SPECIAL = ("<start>", "<end>", "<unknown>")
ALWAYS_KEPT = 100  # in a tiny dataset every word is rare


def common_words(texts: Iterable[str], min_count: int) -> list[str]:
    counts = Counter(word for text in texts for word in tokenize(text) if word not in SPECIAL)
    if not counts:
        raise InputError("The training split's text has no words, only punctuation. Add annotations and export again.")
    return [word for rank, (word, n) in enumerate(counts.most_common()) if n >= min_count or rank < ALWAYS_KEPT]


class Vocabulary:
    def __init__(self, words: list[str]) -> None:
        self.words = [*SPECIAL, *words]
        self.ids = {word: i for i, word in enumerate(words, start=len(SPECIAL))}

    def __len__(self) -> int:
        return len(self.words)

    def encode(self, text: str) -> list[int]:
        return [self.ids.get(word, UNKNOWN) for word in tokenize(text)]

    def decode(self, ids: Iterable[int]) -> str:
        text = " ".join(self.words[i] for i in ids)
        return re.sub(r"(?<=\w) (?=(?:n't|'(?:s|re|ve|ll|d|m))\b)", "", text)  # "dog 's" becomes "dog's"
