"""The kinds of fact that have a sub-score."""

from evaluation.metrics.spice.graph import Fact
from evaluation.metrics.spice.tree import NUMBERS

CATEGORIES = ("Object", "Attribute", "Relation", "Cardinality", "Color", "Size")

COLORS = "black brown blue red yellow pink gray grey green dark light white cream orange purple maroon beige violet"
SIZES = """
    average baby beefy big bigger biggest broad bulky chubby chunky colossal compact deep dinky dwarf enormous expansive
    extensive fat full-size gargantuan giant gigantic great hefty high huge hulking immense itty-bitty jumbo king-size
    lanky large larger largest lean life-size little long longer low mammoth massive medium medium-sized microscopic
    mid-sized mini miniature minuscule narrow oversize oversized petite plump puny roomy scrawny shallow short shorter
    sizable skinny slender slight slim small smaller smallest spacious squat stocky stout stubby tall taller tallest
    teeny thick thin tiny towering undersized vast wee wide
"""
ATTRIBUTES = {
    **dict.fromkeys(NUMBERS.split("|"), "Cardinality"),
    **dict.fromkeys(COLORS.split(), "Color"),
    **dict.fromkeys(SIZES.split(), "Size"),
}


def categories(fact: Fact) -> list[str]:
    """As in the official tool, a merged attribute such as "big/large" is of no special kind."""
    special = ATTRIBUTES.get(fact[1].label) if len(fact) == 2 else None
    return [CATEGORIES[len(fact) - 1], *([special] if special else [])]
