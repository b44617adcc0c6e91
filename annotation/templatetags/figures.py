from collections.abc import Iterable
from decimal import Decimal

from django import template

from annotation.pay.money import written

register = template.Library()


@register.filter
def money(amount: Decimal | None, currency: str) -> str:
    return "" if amount is None else written(amount, currency)


@register.filter
def tallest(histogram: Iterable[tuple[object, int]]) -> int:
    return max([1, *(count for _, count in histogram)])
