"""Limits on what a run may spend."""

from typing import Self

from pydantic import Field, model_validator

from loop.records.base import InputModel, Mistake


class Caps(InputModel):
    """Tokens, money and time, for one run or for a whole batch."""

    tokens: int | None = Field(default=None, ge=0)
    """Input and output tokens together."""
    usd: float | None = Field(default=None, ge=0)
    """US dollars. Refused for a model whose price is unknown."""
    seconds: float | None = Field(default=None, ge=0)
    """Time since the start, without the time for which a run lay stopped."""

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


class Budget(Caps):
    """Limits are looked at before every try, which can overshoot all but `seconds`."""

    input_price: float | None = Field(default=None, ge=0)
    """Your own price in US dollars per million tokens, in place of the published one."""
    output_price: float | None = Field(default=None, ge=0)
    """The same for output. Give both or neither."""

    @model_validator(mode="after")
    def _both_prices(self) -> Self:
        if (self.input_price is None) != (self.output_price is None):
            raise Mistake((), "has one price only. Give both input_price and output_price.")
        return self
