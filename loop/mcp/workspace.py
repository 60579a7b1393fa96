"""What the operator chose, and what the tools share."""

import threading
from collections.abc import Collection
from contextlib import ExitStack
from typing import Any, TypeVar, cast

from loop.board import Board
from loop.database.connection import Store
from loop.lessons import Lessons
from loop.mcp.progress import on_event
from loop.readers.policy import frozen_policy
from loop.readers.vocabulary import load_vocabulary
from loop.runtime.planner import PlanLoop, launcher_of

S = TypeVar("S", bound=Store)


class Workspace(ExitStack):
    """`settings` are `PlanLoop`'s keywords. `store` is the database of the board and the lessons.

    It is opened on first use, so a server that only makes plans leaves no database behind.
    """

    def __init__(
        self, store: str, embed: bool, settings: dict[str, Any], tools: Collection[str] = ()
    ) -> None:
        super().__init__()
        self.tools = tools
        """The groups of tools to offer. Empty means all."""
        policy, vocabulary = settings.get("policy"), settings.get("vocabulary")
        self.policy = None if policy is None else frozen_policy(policy)
        self.vocabulary = None if vocabulary is None else load_vocabulary(vocabulary)
        self.planner = self.enter_context(PlanLoop(**settings, on_event=on_event))
        self.runs, self.embed = launcher_of(self.planner).runs, embed
        self.keeping = {key: settings[key] for key in ("runs", "db", "learn") if key in settings}
        """The keywords that say where things are kept."""
        self._store = store
        self._opened: dict[type[Store], Store] = {}
        self._lock = threading.Lock()
        if settings.get("db"):
            self.board()  # A wrong --db is the operator's to see, now.

    def board(self) -> Board:
        return self._open(Board, embed=self.embed, vocabulary=self.vocabulary)

    def lessons(self) -> Lessons:
        return self._open(Lessons)

    def _open(self, kind: type[S], **options: Any) -> S:
        with self._lock:
            if kind not in self._opened:
                self._opened[kind] = self.enter_context(kind(self._store, **options))
            return cast(S, self._opened[kind])
