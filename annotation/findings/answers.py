"""How far the answers to a question agree."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from evaluation.answers import normalize_answer

COMMONEST = 12

normalized = lru_cache(maxsize=2**16)(normalize_answer)


def consensus(questions: Iterable[list[str]], wanted: int) -> dict[str, Any]:
    """Only questions with all their answers count towards it: the fewer there are, the more they seem to agree."""
    answers: Counter[str] = Counter()
    alike: Counter[int] = Counter()  # the number who gave a question's commonest answer
    for said in questions:
        answers.update(said)
        if len(said) == wanted > 1:
            alike[max(map(said.count, said))] += 1
    found: dict[str, Any] = {"commonest": answers.most_common(COMMONEST), "complete": alike.total()}
    if alike:
        found["consensus"] = 100 * sum(size * count for size, count in alike.items()) / (wanted * alike.total())
        found["alike"] = [(size, alike[size]) for size in range(wanted, 0, -1)]
    return found
