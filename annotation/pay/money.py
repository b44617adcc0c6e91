from decimal import ROUND_HALF_UP, ROUND_UP, Decimal

from annotation.models import Currency

CENT = Decimal("0.01")
FINEST_RATE = Decimal("0.0001")


def cents(amount: Decimal) -> Decimal:
    return amount.quantize(CENT, ROUND_HALF_UP)


def fair_rate(hourly: Decimal, seconds: float) -> Decimal:
    """The pay for one response that comes to this much an hour."""
    return (hourly * Decimal(f"{seconds:.3f}") / 3600).quantize(FINEST_RATE, ROUND_UP)


def written(amount: Decimal, currency: str) -> str:
    """With cents, and with fractions of one only where there are any."""
    digits = f"{amount:,.4f}"
    return Currency(currency).label + digits[:-2] + digits[-2:].rstrip("0")
