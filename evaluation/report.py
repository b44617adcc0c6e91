"""What scoring returns."""

from collections.abc import Collection
from dataclasses import dataclass, field

VERSION = "1"  # of the scorers: it changes whenever a score could


@dataclass(frozen=True)
class Report:
    """Caption scores have pycocoevalcap's keys and scale. VQA accuracy runs from 0 to 100."""

    scores: dict[str, float]
    items: dict[str, dict[str, float]] = field(repr=False)  # id as text -> key -> value
    intervals: dict[str, tuple[float, float]] = field(default_factory=dict)  # 95%, by a seeded bootstrap over items
    signature: str = ""
    notes: list[str] = field(default_factory=list)


def signature(fingerprint: str, items: int, texts: int, **settings: str) -> str:
    """All that decides a score. Two scores may be compared if their signatures are equal."""
    fields = {"stumper": VERSION, **settings, "items": items, "refs": f"{texts}@{fingerprint[:10]}"}
    return "|".join(f"{name}:{value}" for name, value in fields.items())


def notes_on_blanks(results: Collection[str]) -> list[str]:
    """Empty results are scored, but they mostly mean a column that was not filled in."""
    blanks = sum(not text.strip() for text in results)
    return [f"Empty results: {blanks:,} of {len(results):,}."] if blanks else []
