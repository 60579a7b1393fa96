"""A batch's workers: which one gets a run, and what happens when it dies."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from typing import NamedTuple, Protocol, Self

from loop.batch.keeper import Keeper
from loop.batch.outcomes import Ending
from loop.batch.reservations import has_begun
from loop.batch.workers.link import Channel, Link
from loop.batch.workers.messages import Packer, Setup, Wait
from loop.errors import InputError
from loop.runs.events import Started

TRIES = 3
"""Workers that one run may lose before it stops."""


class Host(Protocol):
    """Where workers are started."""

    advice: str
    """What to do when one does not start."""

    def machines(self) -> dict[str, int]:
        """Each live machine's cores."""

    def start(self, machine: str, setup: Setup) -> Channel: ...


class Seat(NamedTuple):
    """The place of one worker, and of any that replaces it."""

    machine: str
    number: int


class Pool:
    """An async context. The workers end with it, also if the caller is killed.

    `seats` says how many workers a machine with so many cores gets.
    """

    def __init__(self, host: Host, setup: Setup, seats: Callable[[int], int]) -> None:
        self._host, self._setup, self._seats = host, setup, seats
        self._links: dict[Seat, Link] = {}
        self._packer = Packer()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.gather(*(link.end() for link in self._links.values()))

    async def start(self, needed: str | None) -> None:
        """Raises InputError if a worker does not start, or cannot open the model `needed`."""
        self._hire()
        for link in list(self._links.values()):
            if not (ready := await link.ready):
                raise InputError(f"A worker did not start. {self._host.advice}")
            if needed in ready.problems:
                raise InputError(f"On a worker: {ready.problems[needed]}")

    async def carry_out(self, keeper: Keeper, prepare: Callable[[], Started]) -> Ending:
        """Give a run to the least busy worker. If that dies, another goes on from the log."""
        lost: list[str] = []
        while len(lost) < TRIES:
            self._replace_the_dead()
            if not (busy := {s: each.busy for s, each in self._links.items() if _alive(each)}):
                return Ending({}, halt=f"No worker is left. {self._host.advice}")
            seat = choose(busy, lost)
            start = None if has_begun(keeper.path) else self._packer.pack(prepare())
            if ending := await self._links[seat].carry_out(keeper, start):
                return ending
            lost.append(seat.machine)
        error = f"{TRIES} workers died during this run. Check that they have enough memory."
        return Ending({"outcome": "model_error", "error": error})

    def _replace_the_dead(self) -> None:
        """One that never started keeps its seat, since the next would do no better."""
        dead = [s for s, link in self._links.items() if not _alive(link) and link.ready.result()]
        for seat in dead:
            logging.getLogger("loop").warning("A worker was lost. Its runs go on in another.")
            del self._links[seat]
        if dead:
            self._hire()

    def _hire(self) -> None:
        for machine, cores in self._host.machines().items():
            for seat in (Seat(machine, number) for number in range(self._seats(cores))):
                if seat not in self._links:
                    self._links[seat] = Link(self._host.start(machine, self._setup), self._share)

    def _share(self, origin: Link, wait: Wait) -> None:
        for link in list(self._links.values()):
            if link is not origin:
                link.post(wait)


def choose(busy: Mapping[Seat, int], lost: list[str]) -> Seat:
    """The least busy seat on the machines where a run was never, or longest ago, lost.

    Ray lists a dead machine as alive for some seconds, when it also looks the least busy.
    """
    lost_at = {machine: at for at, machine in enumerate(lost)}
    return min(busy, key=lambda seat: (lost_at.get(seat.machine, -1), busy[seat]))


def _alive(link: Link) -> bool:
    return not link.lost.is_set()
