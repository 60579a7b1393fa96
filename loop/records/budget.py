"""Limits on what a run may spend."""

from typing import Self

from pydantic import Field, model_validator

from loop.records.base import Mistake, Record


class Limits(Record):
    """Tokens, money and time, for one run or for a whole batch."""

    tokens: int | None = Field(default=None, ge=0)
    usd: float | None = Field(default=None, ge=0)
    seconds: float | None = Field(default=None, ge=0)

    def breach(self, tokens: int, usd: float | None, seconds: float, flag: str) -> str | None:
        """Why no further call may be made, given what is spent. `flag` sets these limits."""
        if self.usd is not None and usd is None:
            return f"The cost so far is unknown, so {flag} usd cannot be kept."
        for unit, limit, spent in (
            ("tokens", self.tokens, tokens),
            ("usd", self.usd, usd or 0),
            ("seconds", self.seconds, round(seconds, 3)),
        ):
            if limit is not None and spent >= limit:
                name = flag.lstrip("-").replace("-", " ")
                return (
                    f"The {name} of {limit:,} {unit} is spent ({spent:,}). "
                    f"Going on needs a larger {flag} {unit}=N."
                )
        return None


class Budget(Limits):
    """Each limit is looked at before every call, so the last call can overshoot it."""

    input_price: float | None = Field(default=None, ge=0)
    """Your own price in US dollars per million tokens, in place of the published one."""
    output_price: float | None = Field(default=None, ge=0)

    @model_validator(mode="after")
    def _both_prices(self) -> Self:
        if (self.input_price is None) != (self.output_price is None):
            raise Mistake((), "has one price only. Give both input_price and output_price.")
        return self
