"""Compare currencies."""

from loop.readers.units import may_be, unit_of

__all__ = ["may_mean", "unit_of"]


def may_mean(currency: str, stated: frozenset[str]) -> bool:
    return any(may_be(currency, each) for each in stated)
