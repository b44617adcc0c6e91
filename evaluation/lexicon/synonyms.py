"""WordNet's synsets, looked up as METEOR does: a word's own, and those of its base form."""

from collections.abc import Sequence

import numpy as np

from evaluation.lexicon.index import lexicon
from evaluation.lexicon.keys import word_keys
from evaluation.ragged import run_starts

# In order: the first that gives a known word is taken.
RULES = "s> ses>s xes>x zes>z ches>ch shes>sh men>man ies>y es>e es> ed>e ed> ing>e ing> er> est> er>e est>e"
PAIRS = [rule.split(">") for rule in RULES.split()]
INFLECTED = tuple(ending for ending, _ in PAIRS)
ENDINGS = {last[-1]: [pair for pair in PAIRS if pair[0][-1] == last[-1]] for last in INFLECTED}  # by last letter


def synsets(words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Two columns: a word's place in the list, and a synset. A pair may come twice."""
    table, irregular = lexicon().synsets, lexicon().lists.irregular
    certain = [*enumerate(words), *((i, base) for i, word in enumerate(words) for base in irregular.get(word, ()))]
    guesses = [
        (i, word.removesuffix(ending) + base)
        for i, word in enumerate(words)
        if word.endswith(INFLECTED) and len(word) > 2 and not word.endswith("ss") and word not in irregular
        for ending, base in ENDINGS[word[-1]]
        if word.endswith(ending)
    ]
    owner = np.array([i for i, _ in certain + guesses], np.int64)
    entries = table.find(word_keys([form for _, form in certain + guesses]))

    known = len(certain) + np.flatnonzero(entries[len(certain) :] >= 0)
    chosen = np.concatenate([np.arange(len(certain)), known[run_starts(owner[known])]])
    which, rows = table.rows(entries[chosen])
    return owner[chosen[which]], table.values[rows].astype(np.int64)
