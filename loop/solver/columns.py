"""Offers as columns: whether each is used, at which price break, and in how many lots."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from math import inf
from typing import NamedTuple

from loop.problem.offers import Band, Cited, Offer
from loop.solver.rows import Amounts, Point, Row, Sum

Member = tuple[str, ...]
"""What an option is a set of: a capability, as cited, or a tender's supplier by itself."""


class Stretch(NamedTuple):
    """The numbers of lots that one band of an offer holds for. A lot is one step."""

    band: Band
    fewest: int
    most: float


class Piece(NamedTuple):
    """A stretch as columns. An offer that is used is so in exactly one of its pieces."""

    cited: Cited
    band: Band
    step: Fraction | int
    lots: Mapping[int, int]
    """How many lots each column stands for: `on` the fewest, and `more` one."""
    on: int | None
    """Whether it is used. None if nothing turns on that."""
    more: int | None
    """Lots beyond the fewest. None if there can be none."""

    @property
    def trace(self) -> int:
        """A column that is above zero just if the piece is used."""
        return next(iter(self.lots))

    def amounts(self, each: Fraction | int, once: Fraction | int = 0) -> dict[int, Fraction | int]:
        """What its columns bring to a total of so much for each unit, and so much once."""
        lot = each if self.step == 1 else self.step * each
        found = {column: lot if n == 1 else lot * n for column, n in self.lots.items()}
        if once:
            assert self.on is not None
            found[self.on] += once
        return found


class Columns:
    """The columns of one request, and the rows that only tie them to each other."""

    def __init__(self) -> None:
        self.upper: dict[int, float] = {}
        self.ties: list[Row] = []
        self.switches: dict[int, int] = {}
        self.used: dict[Member, int] = {}
        """Whether each member is in the option."""
        self.owned: dict[Member | None, list[int]] = defaultdict(list)
        """The columns that are zero if it is not."""
        self.pieces: dict[Cited, list[Piece]] = defaultdict(list)

    def column(self, owner: Member | None, most: float = 1) -> int:
        """A new column, by default for a yes or no."""
        self.upper[column := len(self.upper)] = most
        self.owned[owner].append(column)
        return column

    def member(self, member: Member, ways: int) -> list[int]:
        """Columns for the ways in which a new member can be used, of which it takes one."""
        self.used[member] = used = self.column(member)
        if ways == 1:
            return [used]
        taken = dict.fromkeys((self.column(member) for _ in range(ways)), 1)
        either = Sum({**taken, used: -1})
        self.ties += [either.limit("at_most", 0), either.limit("at_least", 0)]
        return list(taken)

    def piece(
        self, owner: Member, cited: Cited, step: Decimal, at: Stretch, on: int | None
    ) -> Piece:
        """A new piece. The caller ties its `more` to what switches it on."""
        lots = {} if on is None else {on: at.fewest}
        room = at.most - sum(lots.values())
        if (more := self.column(owner, room) if room else None) is not None:
            lots[more] = 1
        size = int(step) if step == int(step) else Fraction(step)  # Whole numbers are the quicker.
        self.pieces[cited].append(piece := Piece(cited, at.band, size, lots, on, more))
        return piece

    def add(self, cited: Cited, offer: Offer) -> None:
        """An offer that is a member by itself."""
        if found := list(stretches(offer)):
            for at, on in zip(found, self.member(cited, len(found)), strict=True):
                piece = self.piece(cited, cited, offer.step, at, on)
                if piece.more is not None:
                    self.switches[piece.more] = on

    def traces(self, offers: Iterable[Cited]) -> list[int]:
        """Columns that are all zero just if none of these offers is used."""
        return [piece.trace for cited in offers for piece in self.pieces.get(cited, ())]

    def lots(self, point: Point) -> Iterator[tuple[Cited, int]]:
        """Each offer that a point uses, and in how many lots."""
        for cited, pieces in self.pieces.items():
            for piece in pieces:
                if piece.trace in point:
                    yield cited, sum(n * point.get(column, 0) for column, n in piece.lots.items())


def stretches(offer: Offer, fewest: int = 1, most: float = inf) -> Iterator[Stretch]:
    """Those in which an offer can be used, within these numbers of lots."""
    if not offer.needs_quantity:
        yield Stretch(offer.band(Decimal(1)), 1, 1)
        return
    if (stock := offer.bound("max_quantity")) is not None:
        most = min(most, lots_within(stock, offer.step))
    starts = [max(fewest, lots_for(band.least, offer.step)) for band in offer.bands]
    for band, start, end in zip(offer.bands, starts, [*starts[1:], inf], strict=True):
        if start <= (last := min(most, end - 1)):
            yield Stretch(band, start, last)


def lots_within(quantity: Decimal | Fraction, step: Decimal) -> int:
    """The most steps that do not exceed a quantity."""
    (a, b), (c, d) = quantity.as_integer_ratio(), step.as_integer_ratio()
    return a * d // (b * c)


def lots_for(quantity: Decimal | Fraction, step: Decimal) -> int:
    """The fewest steps that reach a quantity."""
    return -lots_within(-quantity, step)


def total(amounts: Iterable[Amounts]) -> Sum:
    """The sum of amounts that have no column in common."""
    return Sum.of({column: a for each in amounts for column, a in each.items()})
