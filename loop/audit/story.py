"""All that a page or an export tells: the runs of a thread, side by side, and the decision."""

from dataclasses import dataclass
from pathlib import Path

from loop.audit.comparison import Comparison, compare
from loop.audit.overview import Overview, overview
from loop.audit.reading import read_run
from loop.audit.scope import Point
from loop.records.calls import Usage, total
from loop.records.text import joined


@dataclass(frozen=True)
class Story:
    """`rounds` are the runs that made plans, oldest first."""

    rounds: list[Overview]

    @property
    def chosen(self) -> str | None:
        """The label of the plan that was chosen last."""
        return None

    @property
    def comparison(self) -> Comparison | None:
        """Every plan of the thread, under the limits that it began with."""
        first = self.rounds[0]
        return compare([e for run in self.rounds for e in run.entries], first.measures, first.best)

    @property
    def scope(self) -> list[Point]:
        """What was checked. A point that holds of some rounds only says of which."""
        rounds: dict[Point, list[int]] = {}
        for number, run in enumerate(self.rounds, 1):
            for point in run.scope:
                rounds.setdefault(point, []).append(number)
        every = sum(1 for run in self.rounds if run.scope)
        return [
            point._replace(what=f"{point.what} (Round{'s' * bool(some[1:])} {joined(some)}.)")
            if len(some) < every
            else point
            for point, some in rounds.items()
        ]

    @property
    def usage(self) -> Usage:
        return total([run.usage for run in self.rounds])


def read_story(run: Path, *, private: bool = True) -> Story:
    """The story of the thread that a run belongs to."""
    return Story([overview(read_run(run), private=private)])
