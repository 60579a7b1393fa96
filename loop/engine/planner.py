"""`PlanLoop`: holds the settings, and turns a request into a run."""

import asyncio
import inspect
import os
import threading
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, get_args

from loop.checks.rules import RULES_VERSION
from loop.engine.course import Course
from loop.engine.drivers import adrive, drive
from loop.engine.judging import rules_for
from loop.engine.opening import last_setup, read_resumable, release
from loop.engine.preflight import scan_capabilities
from loop.engine.prompts import templates
from loop.engine.run import Check, Run, check_name
from loop.errors import InputError
from loop.log.events import Ended, Inputs, Provenance, Resumed, Started
from loop.log.folder import RUNS, find_run, new_run_id
from loop.log.provenance import provenance
from loop.log.writer import Listener, Writer, notify
from loop.models.roster import Roster
from loop.models.settings import Settings
from loop.records.base import Source, document, parse
from loop.records.budget import Budget
from loop.records.builtin import DEFAULT_POLICY, DEFAULT_VOCABULARY, Setting
from loop.records.calls import Call, Model, Setup, Strategy
from loop.records.policy import Policy, frozen_policy
from loop.records.request import MAX_PLANS_PER_RUN, Request, load_request
from loop.records.result import Result
from loop.records.vocabulary import Vocabulary, load_vocabulary

if TYPE_CHECKING:
    from loop.engine.memory import Memory


class PlanLoop:
    """Gets plans from a model, checks them, and logs the run. `docs/python.md` has the keywords.

    One instance serves many threads and tasks at once.
    """

    def __init__(
        self,
        *,
        model: str | Model | None = None,
        base_url: str | None = None,
        api_key: str | None = None,
        strategy: Strategy | None = None,
        max_tokens: int | None = None,
        timeout: float | None = None,
        options: Mapping[str, Any] | None = None,
        budget: Budget | Mapping[str, Any] | None = None,
        policy: Policy | Source | None = None,
        vocabulary: Vocabulary | Source | None = None,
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
        self._settings = parse(Settings, document(given, "settings"))
        self._roster = Roster(model, self._settings)
        self._budget = None if budget is None else parse(Budget, document(budget, "budget"))
        # Read now, so that a wrong file fails early and a later edit cannot reach a run.
        self._policy = None if policy is None else frozen_policy(policy)
        self._vocabulary = None if vocabulary is None else load_vocabulary(vocabulary)
        sources: dict[Setting, object] = {"policy": policy, "vocabulary": vocabulary}
        self._given = {kind: provenance(of, kind) for kind, of in sources.items() if of is not None}
        self._strategy, self._runs, self._db, self._learn = strategy, Path(runs), db, learn
        self._checks, self._on_event = checks, on_event
        self._memory: Memory | None = None
        self._lock = threading.Lock()

    def run(self, request: Request | Source) -> Result:
        """The plans for a request. Raises AttemptsExhausted, ModelError or BudgetExceeded."""
        return drive(self._begin(request, self._on_event))

    async def arun(self, request: Request | Source) -> Result:
        """As `run`, without blocking the event loop. `on_event` is called in that loop."""
        return await adrive(partial(self._begin, request, self._relay()))

    def resume(self, run: str | os.PathLike[str]) -> Result:
        """Go on with a stopped run, named by its folder, its id's start, or `last`."""
        return drive(self._reopen(run, self._on_event))

    async def aresume(self, run: str | os.PathLike[str]) -> Result:
        """As `resume`, without blocking the event loop."""
        return await adrive(partial(self._reopen, run, self._relay()))

    def first_call(self, request: Request | Source) -> Call:
        """What `run` would ask first. Needs no key, and writes no log."""
        call = Course(self._inputs(load_request(request))).step
        assert isinstance(call, Call)
        return call

    def close(self) -> None:
        """Release connections and the embedded model. A model that was passed in stays open."""
        self._roster.close()
        with self._lock:
            memory, self._memory = self._memory, None
        if memory:
            memory.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _inputs(self, request: Request) -> Inputs:
        rules = rules_for(request, self._policy, self._vocabulary, self._runs)
        if rules.needed > MAX_PLANS_PER_RUN:
            raise InputError(f"policy, min_candidates: a run makes {MAX_PLANS_PER_RUN} at most.")
        assert rules.request
        strategy = self._strategy or self._roster.strategy(self._roster.name(request.model))
        memory = self._remember()
        # Every part is validated already, and `Inputs(...)` would check the request's quotes again.
        return Inputs.model_construct(
            request=rules.request.model_copy(update={"plans": rules.needed}),
            policy=rules.policy,
            vocabulary=rules.vocabulary,
            strategy=strategy,
            templates=templates(strategy),
            lessons=memory.advice(request) if memory else [],
            checks=[check_name(check) for check in self._checks],
        )

    def _open(self, setup: Setup) -> Model:
        """A batch overrides this, to keep its total budget and to reach other machines."""
        return self._roster.open(setup)

    def _begin(self, source: Request | Source, listener: Listener | None, run_id: str = "") -> Run:
        request = load_request(source)
        inputs = self._inputs(request)
        setup = self._roster.setup(self._roster.name(request.model), self._budget or Budget())
        model, course = self._open(setup), Course(inputs)
        start = Started(
            run_id=run_id or new_run_id(),
            release=release(),
            rules=RULES_VERSION,
            setup=setup,
            provenance={
                "policy": self._provenance("policy", request.policy or DEFAULT_POLICY),
                "vocabulary": self._provenance(
                    "vocabulary", request.vocabulary or DEFAULT_VOCABULARY
                ),
            },
            inputs=inputs,
            scan=scan_capabilities(request),
        )
        with ExitStack() as on_failure:
            log = Writer(self._runs / start.run_id, listener)
            on_failure.callback(log.close)
            log.write(start)
            on_failure.pop_all()
        return Run(log, start, course, setup, model, self._checks, self._afterwards)

    def _reopen(self, reference: str | os.PathLike[str], listener: Listener | None) -> Run:
        with ExitStack() as on_failure:
            log = Writer(find_run(reference, self._runs), listener)
            on_failure.callback(log.close)
            chain, start, course = read_resumable(log.run, list(map(check_name, self._checks)))
            log.follow(chain)
            setup, last = last_setup(chain), chain.events[-1]
            model = None
            if course.step:
                setup = self._roster.setup_to_resume(setup, self._budget)
                model = self._open(setup)
            ended = (
                last.result if isinstance(last, Ended) and not (course.step or chain.torn) else None
            )
            if not ended:
                log.set_result(None)
                log.trim(chain)
                log.write(Resumed(release=release(), setup=setup))
                course.resumed_with = setup.model
            on_failure.pop_all()
        return Run(log, start, course, setup, model, self._checks, self._afterwards, ended)

    def _provenance(self, kind: Setting, source: str) -> Provenance:
        return self._given.get(kind) or provenance(source, kind)

    def _remember(self) -> "Memory | None":
        with self._lock:
            if self._db is not None and not self._memory:
                from loop.engine.memory import Memory

                self._memory = Memory(self._db, self._learn)
            return self._memory

    def _afterwards(self, start: Started, course: Course) -> Any:
        memory = self._remember()
        return memory and memory.afterwards(start, course)

    def _relay(self) -> Listener | None:
        if not (listener := self._on_event):
            return None
        running = asyncio.get_running_loop()
        return lambda event: running.call_soon_threadsafe(notify, listener, event)
