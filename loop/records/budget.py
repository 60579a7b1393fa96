"""Limits on what a run may spend."""

from typing import Self

from pydantic import Field, model_validator

from loop.records.base import Mistake, Record


class Budget(Record):
    """Each limit is looked at before every call, so the last call can overshoot it."""

    tokens: int | None = Field(default=None, ge=0)
    usd: float | None = Field(default=None, ge=0)
    seconds: float | None = Field(default=None, ge=0)
    input_price: float | None = Field(default=None, ge=0)
    """Your own price in US dollars per million tokens, in place of the published one."""
    output_price: float | None = Field(default=None, ge=0)

    @model_validator(mode="after")
    def _both_prices(self) -> Self:
        if (self.input_price is None) != (self.output_price is None):
            raise Mistake((), "has one price only. Give both input_price and output_price.")
        return self
