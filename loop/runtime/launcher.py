"""Begin and reopen runs, under the settings that one `PlanLoop` was given."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from loop.checks.rules import RULES_VERSION
from loop.errors import InputError
from loop.jobs.kinds import job_of
from loop.jobs.plan.job import PlanJob
from loop.jobs.prompts import templates
from loop.log.events import Ended, Provenance, Resumed, Started
from loop.log.provenance import provenance
from loop.log.releases import libraries, release
from loop.log.state import Job, RunState
from loop.log.store import Store
from loop.log.writer import Writer
from loop.models.registry import ModelRegistry
from loop.readers.builtin import DEFAULT_POLICY, DEFAULT_VOCABULARY, Setting
from loop.readers.files import FileOrData
from loop.readers.policy import frozen_policy
from loop.readers.vocabulary import load_vocabulary
from loop.records.budget import Budget
from loop.records.calls import Model, ModelConfig, Strategy
from loop.records.inputs import PlanInputs
from loop.records.policy import Policy
from loop.records.request import MAX_PLANS_PER_RUN, LoadedRequest
from loop.records.result import Result
from loop.records.vocabulary import Vocabulary
from loop.runtime.evaluate import rules_for
from loop.runtime.live import Hooks, LiveRun
from loop.runtime.preflight import scan_capabilities
from loop.runtime.resume import read_resumable
from loop.runtime.tasks import check_name

if TYPE_CHECKING:
    from loop.runtime.memory import Memory

OpenStore = Callable[[], Store]


class Launcher:
    """What `PlanLoop`, batches and servers share. `PlanLoop` describes the arguments."""

    def __init__(
        self,
        models: ModelRegistry,
        hooks: Hooks,
        strategy: Strategy | None,
        policy: Policy | FileOrData | None,
        vocabulary: Vocabulary | FileOrData | None,
        runs: Path,
        db: str | os.PathLike[str] | None,
        learn: bool,
    ) -> None:
        self.models, self.hooks, self.runs, self.db = models, hooks, runs, db
        self.open_model: Callable[[ModelConfig], Model] = models.open
        given: dict[Setting, object] = {"policy": policy, "vocabulary": vocabulary}
        # Read now, so that a wrong file fails early and a later edit cannot reach a run.
        self._policy = None if policy is None else frozen_policy(policy)
        self._vocabulary = None if vocabulary is None else load_vocabulary(vocabulary)
        self._origins = {k: provenance(of, k) for k, of in given.items() if of is not None}
        self._strategy, self._learn = strategy, learn
        self._memory: Memory | None = None
        self._lock = threading.Lock()

    def inputs(self, request: LoadedRequest, hooks: Hooks) -> PlanInputs:
        """All that a run of this request will depend on."""
        rules = rules_for(request, self._policy, self._vocabulary, self.runs)
        if rules.needed > MAX_PLANS_PER_RUN:
            raise InputError(f"policy, min_candidates: a run makes {MAX_PLANS_PER_RUN} at most.")
        assert rules.request
        strategy = self._strategy or self.models.strategy(self.models.name(request.model))
        memory = self._remember()
        return PlanInputs(
            request=rules.request.model_copy(update={"plans": rules.needed}),
            policy=rules.policy,
            vocabulary=rules.vocabulary,
            strategy=strategy,
            templates=templates(strategy),
            lessons=memory.advice(request) if memory else [],
            checks=[check_name(check) for check in hooks.checks],
        )

    def begin(
        self, request: LoadedRequest, hooks: Hooks, run_id: str, open_store: OpenStore
    ) -> LiveRun:
        """A new run. Its store is opened only once nothing is left that could refuse it."""
        return self.launch(self.prepare(request, hooks, run_id), hooks, open_store)

    def prepare(self, request: LoadedRequest, hooks: Hooks, run_id: str) -> Started:
        """The part of `begin` that reads files and the database."""
        inputs = self.inputs(request, hooks)
        config = self.models.config(self.models.name(request.model), hooks.budget or Budget())
        return Started(
            run_id=run_id,
            release=release(),
            rules=RULES_VERSION,
            libraries=libraries(),
            setup=config.model_copy(update={"deferred": hooks.deferred}),
            provenance={
                "policy": self._provenance("policy", request.policy or DEFAULT_POLICY),
                "vocabulary": self._provenance(
                    "vocabulary", request.vocabulary or DEFAULT_VOCABULARY
                ),
            },
            inputs=inputs,
            scan=None,
        )

    def launch(self, start: Started, hooks: Hooks, open_store: OpenStore) -> LiveRun:
        """The rest of `begin`, which a worker on another machine can do."""
        start = start.model_copy(update={"scan": scan_capabilities(start.inputs.request)})
        config = start.setup
        model, state = self.open_model(config), RunState(job_of(start))
        with _writing(open_store(), hooks) as log:
            log.write(start)
        return LiveRun(log, start, state, config, model, hooks, self.afterwards)

    def reopen(self, store: Store, hooks: Hooks) -> LiveRun:
        """A logged run, ready to go on under the rules that it began with."""
        with _writing(store, hooks) as log:
            chain, (start, state, _) = read_resumable(log, list(map(check_name, hooks.checks)))
            config, model, last = state.resumed_with or start.setup, None, chain.events[-1]
            if not state.outcome:
                config = self.models.config_to_resume(config, hooks.budget)
                config = config.model_copy(update={"deferred": hooks.deferred})
                model = self.open_model(config)
            run = LiveRun(log, start, state, config, model, hooks, self.afterwards)
            if state.outcome and isinstance(last, Ended) and not chain.torn:
                run.ended = last.result
            else:
                store.set_result(None)
                log.trim(chain)
                log.write(resumed := Resumed(release=release(), setup=config))
                state.take(resumed)
        return run

    def close(self) -> None:
        self.models.close()
        with self._lock:
            memory, self._memory = self._memory, None
        if memory:
            memory.close()

    def _provenance(self, kind: Setting, source: str) -> Provenance:
        return self._origins.get(kind) or provenance(source, kind)

    def _remember(self) -> "Memory | None":
        with self._lock:
            if self.db is not None and not self._memory:
                from loop.runtime.memory import Memory

                self._memory = Memory(self.db, self._learn)
            return self._memory

    def afterwards(self, job: Job, result: Result) -> Result:
        """Add what the database has to say to the result of a run that passed."""
        memory = self._remember()
        return memory.afterwards(job, result) if memory and isinstance(job, PlanJob) else result


@contextmanager
def _writing(store: Store, hooks: Hooks) -> Iterator[Writer]:
    """The store stays open for the run, unless opening the run fails."""
    try:
        yield Writer(store, hooks.listener)
    except BaseException:
        store.close()
        raise
