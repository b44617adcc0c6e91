"""WordNet's synsets, looked up as METEOR does: a word's own, and those of its base form."""

from collections.abc import Sequence

import numpy as np

from evaluation.lexicon.index import lexicon
from evaluation.lexicon.keys import word_keys

# In order: the first that gives a known word is taken.
RULES = "s> ses>s xes>x zes>z ches>ch shes>sh men>man ies>y es>e es> ed>e ed> ing>e ing> er> est> er>e est>e"
ENDINGS = [rule.split(">") for rule in RULES.split()]
INFLECTED = tuple(ending for ending, _ in ENDINGS)


def synsets(words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Two columns: a word's place in the list, and a synset. A pair may come twice."""
    table, irregular = lexicon().synsets, lexicon().lists.irregular
    certain = [(i, form) for i, word in enumerate(words) for form in (word, *irregular.get(word, ()))]
    guesses = [(i, base) for i, word in enumerate(words) if word not in irregular for base in _bases(word)]
    owner = np.array([i for i, _ in certain + guesses], np.int64)
    entries = table.find(word_keys(form for _, form in certain + guesses))

    known = len(certain) + np.flatnonzero(entries[len(certain) :] >= 0)
    _, first = np.unique(owner[known], return_index=True)
    chosen = np.concatenate([np.arange(len(certain)), known[first]])
    which, rows = table.rows(entries[chosen])
    return owner[chosen[which]], table.values[rows].astype(np.int64)


def _bases(word: str) -> list[str]:
    if len(word) <= 2 or word.endswith("ss") or not word.endswith(INFLECTED):
        return []
    return [word.removesuffix(ending) + base for ending, base in ENDINGS if word.endswith(ending)]
