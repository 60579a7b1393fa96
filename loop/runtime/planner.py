"""`PlanLoop`: holds the settings, and turns a request into a run."""

import inspect
import os
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Self, get_args

from loop.checks.rules import RULES_VERSION
from loop.errors import InputError
from loop.jobs.plan.job import PlanJob
from loop.log.folder import RUNS, find_run, new_run_id
from loop.log.state import RunState
from loop.log.store import FolderStore
from loop.log.writer import Listener
from loop.models.registry import ModelRegistry
from loop.models.settings import Settings
from loop.readers.files import FileOrData, document, parse
from loop.readers.request import Request, load_request
from loop.records.budget import Budget
from loop.records.calls import Call, Model, Strategy
from loop.records.policy import Policy
from loop.records.result import Result
from loop.records.vocabulary import Vocabulary
from loop.runtime.drivers import adrive, drive
from loop.runtime.launcher import Launcher
from loop.runtime.live import Hooks, LiveRun
from loop.runtime.tasks import Check


class PlanLoop:
    """Gets plans from a model, checks them, and logs the run.

    One instance serves many threads and tasks at once.

    Args:
        model: `local`, `anthropic:NAME`, `openai:NAME`, or an object with `complete(call)`.
            By default the request's model, then `PLANLOOP_MODEL`, then `local`.
        base_url: The address of a compatible server, such as Ollama.
        api_key: By default the vendor's variable, or with `base_url`, `PLANLOOP_API_KEY`.
        client: A ready `openai` or `anthropic` SDK client, sync or async, in place of those two:
            Azure, Bedrock, Vertex or a gateway. PlanLoop does the retries, and never closes it.
        strategy: `batch` asks for all plans in one reply. `steps` asks small questions, and is the
            default for `local`.
        max_tokens: The output limit of one call.
        timeout: Seconds that a request may go without new text; 300 by default.
        options: Added to the body of each request to the provider.
        budget: What one run may spend, and your own prices.
        policy: A built-in name, a file or its content. Wins over the request's.
        vocabulary: A built-in name, a file or its content. Wins over the request's.
        runs: The folder in which each run gets a folder.
        db: A SQLite file or PostgreSQL URL, whose lessons and board the runs use.
        learn: Whether to add a lesson to `db` when a run fails and then passes.
        checks: Your own checks. Each takes the plans and the request, and yields findings.
        on_event: Called with each line of the log, as a dict. If it raises, the run goes on.
    """

    def __init__(
        self,
        *,
        model: str | Model | None = None,
        base_url: str | None = None,
        api_key: str | None = None,
        client: object = None,
        strategy: Strategy | None = None,
        max_tokens: int | None = None,
        timeout: float | None = None,
        options: Mapping[str, Any] | None = None,
        budget: Budget | Mapping[str, Any] | None = None,
        policy: Policy | FileOrData | None = None,
        vocabulary: Vocabulary | FileOrData | None = None,
        runs: str | os.PathLike[str] = RUNS,
        db: str | os.PathLike[str] | None = None,
        learn: bool = False,
        checks: Iterable[Check] = (),
        on_event: Listener | None = None,
    ) -> None:
        if strategy not in (None, *get_args(Strategy)):
            raise InputError(f"strategy: {strategy!r} is not known. Use 'batch' or 'steps'.")
        checks = list(checks)
        if any(map(inspect.iscoroutinefunction, [on_event, *checks])):
            raise InputError("Checks and on_event are never awaited. Make them plain functions.")
        if learn and db is None:
            raise InputError("Learning needs a database to keep its lessons in. Add --db.")
        given = {
            "base_url": base_url or None,
            "api_key": api_key or None,
            "max_tokens": max_tokens,
            "timeout": timeout,
            "options": options,
        }
        self._launcher = Launcher(
            ModelRegistry(model, parse(Settings, document(given, "settings")), client),
            Hooks(checks, _budget(budget), on_event),
            strategy,
            policy,
            vocabulary,
            Path(runs),
            db,
            learn,
        )

    def run(self, request: Request | FileOrData) -> Result:
        """The plans for a request, which is a file, its content or a `Request`.

        Raises AttemptsExhausted, ModelError or BudgetExceeded, each with the `result` so far.
        """
        return drive(self._begin(request, self._launcher.hooks))

    async def arun(self, request: Request | FileOrData) -> Result:
        """As `run`, without blocking the event loop. `on_event` is called in that loop."""
        return await adrive(partial(self._begin, request, self._launcher.hooks.relayed()))

    def resume(self, run: str | os.PathLike[str]) -> Result:
        """Go on with a stopped run, named by its folder, its id's start, or `last`."""
        return drive(self._reopen(run, self._launcher.hooks))

    async def aresume(self, run: str | os.PathLike[str]) -> Result:
        """As `resume`, without blocking the event loop."""
        return await adrive(partial(self._reopen, run, self._launcher.hooks.relayed()))

    def first_call(self, request: Request | FileOrData) -> Call:
        """What `run` would ask first. Needs no key, and writes no log."""
        inputs = self._launcher.inputs(load_request(request), self._launcher.hooks)
        return next(iter(RunState(PlanJob(inputs, RULES_VERSION)).calls.values()))

    def close(self) -> None:
        """Release connections and the embedded model. A model that was passed in stays open."""
        self._launcher.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _begin(self, source: Request | FileOrData, hooks: Hooks) -> LiveRun:
        request, run_id = load_request(source), new_run_id()
        folder = partial(FolderStore, self._launcher.runs / run_id)
        return self._launcher.begin(request, hooks, run_id, folder)

    def _reopen(self, run: str | os.PathLike[str], hooks: Hooks) -> LiveRun:
        return self._launcher.reopen(FolderStore(find_run(run, self._launcher.runs)), hooks)


def launcher_of(planner: PlanLoop) -> Launcher:
    """For PlanLoop's own modules, which need more of it than its users should rely on."""
    return planner._launcher


def _budget(given: Budget | Mapping[str, Any] | None) -> Budget | None:
    return None if given is None else parse(Budget, document(given, "budget"))
