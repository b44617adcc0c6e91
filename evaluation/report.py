"""What scoring returns."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Report:
    """Caption scores have pycocoevalcap's keys and scale. VQA accuracy runs from 0 to 100."""

    scores: dict[str, float]
    items: dict[str, dict[str, float]] = field(repr=False)  # id as text -> key -> value
    intervals: dict[str, tuple[float, float]] = field(default_factory=dict)  # 95%, by a seeded bootstrap over items
    signature: str = ""
    notes: list[str] = field(default_factory=list)
