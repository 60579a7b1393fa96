"""Why a participant or a capability won or lost."""

from loop.records.base import OutputModel
from loop.records.facts import Total
from loop.records.options import Options


class Why(OutputModel):
    """The best option beside the best one that is the other way about one id."""

    id: str
    """The participant or capability, as the request spells it."""
    used: bool
    """Whether the best option has it."""
    best: Options
    """The request's own answer, with the best option alone."""
    other: Options
    """The same without it if it is used, and else with it."""
    measure: str | None
    """The one that ranks options."""
    difference: Total | None
    """How much worse `other` is on that measure. None unless both are proven."""
    bars: list[str]
    """What keeps it out at any price, or what cannot be met without it."""
    price_cut: Total | None
    """If it lost: the percent off all its prices at which it wins, to a tenth."""
