"""File formats, the tokenizer, metrics and statistics. Needs neither Django nor torch."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from evaluation.captions import CaptionScorer, score_captions
    from evaluation.vqa.scorer import VqaScorer, score_vqa

__all__ = ["CaptionScorer", "VqaScorer", "score_captions", "score_vqa"]

_MODULES = {
    "CaptionScorer": "evaluation.captions",
    "score_captions": "evaluation.captions",
    "VqaScorer": "evaluation.vqa.scorer",
    "score_vqa": "evaluation.vqa.scorer",
}


def __getattr__(name: str) -> Any:
    """Load a scorer, and with it NumPy, only when it is asked for."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return resolve_name(f"{_MODULES[name]}:{name}")
