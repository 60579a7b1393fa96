"""Begin and reopen runs, under the settings that one `PlanLoop` was given."""

import logging
import os
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING, Any

from loop.checks.rules import Rules
from loop.errors import InputError, needs_extra
from loop.jobs.kinds import job_of
from loop.jobs.plan.job import PlanJob
from loop.jobs.prompts import built_in
from loop.jobs.state import Job, RunState
from loop.providers.registry import ModelRegistry
from loop.readers.builtin import DEFAULT_POLICY, DEFAULT_VOCABULARY, Setting
from loop.readers.files import FileOrData
from loop.readers.policy import frozen_policy
from loop.readers.request import Request
from loop.readers.vocabulary import load_vocabulary
from loop.records.budget import Budget
from loop.records.calls import NO_MODEL, Model, ModelConfig, Strategy
from loop.records.draft import Draft
from loop.records.inputs import PlanInputs
from loop.records.kinds import AnyInputs, AnyResult, Kind
from loop.records.policy import Policy
from loop.records.request import MAX_PLANS_PER_RUN, LoadedRequest
from loop.records.result import Result
from loop.records.vocabulary import Vocabulary
from loop.runs.events import Ended, Provenance, Resumed, Started
from loop.runs.provenance import libraries, provenance, release
from loop.runs.store import Runs, Store, new_run_id
from loop.runs.writer import Writer
from loop.runtime.evaluate import rules_for
from loop.runtime.hooks import Hooks
from loop.runtime.live import LiveRun
from loop.runtime.request_file import write_request
from loop.runtime.resume import read_resumable
from loop.runtime.reviewers import Reviewers, only_warns
from loop.runtime.user_checks import check_name

if TYPE_CHECKING:
    from loop.runtime.memory import Memory

OpenStore = Callable[[], Store]

_log = logging.getLogger("loop")

WITHOUT_MODEL = ModelConfig(
    model=NO_MODEL, own_address=False, max_tokens=None, options=[], budget=Budget()
)


class Launcher:
    """What `PlanLoop`, batches and servers share. `PlanLoop` describes the arguments."""

    def __init__(
        self,
        models: ModelRegistry,
        reviewers: Reviewers,
        hooks: Hooks,
        strategy: Strategy | None,
        policy: Policy | FileOrData | None,
        vocabulary: Vocabulary | FileOrData | None,
        runs: Runs,
        db: str | os.PathLike[str] | None,
        learn: bool,
        prompts: Mapping[str, str],
    ) -> None:
        self.models, self.hooks, self.runs, self.db = models, hooks, runs, db
        self.reviewers = reviewers
        given: dict[Setting, object] = {"policy": policy, "vocabulary": vocabulary}
        # Read now, so that a wrong file fails early and a later edit cannot reach a run.
        self._policy = None if policy is None else frozen_policy(policy)
        self._vocabulary = None if vocabulary is None else load_vocabulary(vocabulary)
        self._origins = {k: provenance(of, k) for k, of in given.items() if of is not None}
        self._strategy, self._learn, self._prompts = strategy, learn, prompts
        self._memory: Memory | None = None
        self._lock = threading.Lock()

    def config(self, requested: str | None, hooks: Hooks) -> ModelConfig:
        """The models for a new run. `requested` is the request's."""
        config = self.models.config(self.models.name(requested), hooks.budget or Budget())
        return self.reviewers.added_to(config.model_copy(update={"deferred": hooks.deferred}))

    def config_as_before(self, before: ModelConfig, hooks: Hooks) -> ModelConfig:
        """The models of an earlier run, but for those that are given now."""
        config = self.models.config_to_resume(before, hooks.budget)
        config = config.model_copy(update={"deferred": hooks.deferred})
        return self.reviewers.added_to(config, before.reviewer)

    def strategy(self, config: ModelConfig) -> Strategy:
        """How this model is asked."""
        return self._strategy or self.models.strategy(config.model)

    def templates(self, *names: str) -> dict[str, str]:
        """The user's own of these names, or else the built-in ones."""
        return {name: self._prompts.get(name) or built_in(name) for name in names}

    def rules(self, request: LoadedRequest) -> Rules:
        """What this request's plans are judged against."""
        return rules_for(request, self._policy, self._vocabulary, self.runs)

    def inputs(self, request: LoadedRequest, hooks: Hooks) -> PlanInputs:
        """All that a run of this request will depend on."""
        config = self.config(request.model, hooks)
        files = request.files if isinstance(request, Request) else {}
        if (rules := self.rules(_labelled(request, config))).needed > MAX_PLANS_PER_RUN:
            raise InputError(f"policy, min_candidates: a run makes {MAX_PLANS_PER_RUN} at most.")
        if config.model == NO_MODEL:
            require_solver(rules)
        return self.plan_inputs(rules, config, hooks).model_copy(update={"files": dict(files)})

    def plan_inputs(self, rules: Rules, config: ModelConfig, hooks: Hooks) -> PlanInputs:
        """As `inputs`, where the rules and the models are settled."""
        assert rules.request
        asks, memory = config.model != NO_MODEL, self._remember()
        names = [self.strategy(config), "report"] * asks + ["review"] * bool(config.reviewer)
        return PlanInputs(
            request=rules.request.model_copy(update={"plans": rules.needed}),
            policy=rules.policy,
            vocabulary=rules.vocabulary,
            strategy=self.strategy(config) if asks else "none",
            templates=self.templates(*names),
            lessons=memory.advice(rules.request) if memory else [],
            checks=[check_name(check) for check in hooks.checks],
            review="warn" if only_warns(config) else "error" if config.reviewer else "off",
        )

    def begin(
        self, request: LoadedRequest, hooks: Hooks, run_id: str, open_store: OpenStore
    ) -> LiveRun:
        """A new run. Its store is opened only once nothing is left that could refuse it."""
        return self.launch(self.prepare(request, hooks, run_id), hooks, open_store)

    def prepare(self, request: LoadedRequest, hooks: Hooks, run_id: str | None = None) -> Started:
        """The part of `begin` that reads files and the database."""
        inputs, config = self.inputs(request, hooks), self.config(request.model, hooks)
        origins = {
            "policy": self._provenance("policy", request.policy or DEFAULT_POLICY),
            "vocabulary": self._provenance(
                "vocabulary", inputs.request.vocabulary or DEFAULT_VOCABULARY
            ),
        }
        return started("plan", inputs, config, origins, run_id)

    def launch(self, start: Started, hooks: Hooks, open_store: OpenStore | None = None) -> LiveRun:
        """The rest of `begin`, which a worker on another machine can do. It suits any job."""
        if isinstance(start.inputs, PlanInputs):
            start = start.model_copy(update={"scan": _scanned(start.inputs.request)})
        state = RunState(job_of(start))
        writer, reviewer = self._open(start, state, start.setup)
        store = open_store() if open_store else self.runs.open(start.run_id)
        with _writing(store, hooks) as log:
            log.write(start)
        return LiveRun(log, start, state, start.setup, writer, reviewer, hooks, self.afterwards)

    def reopen(self, store: Store, hooks: Hooks) -> LiveRun:
        """A logged run, ready to go on. `resume.going_on` says which run that is."""
        with _writing(store, hooks) as log:
            chain, logged = read_resumable(log, list(map(check_name, hooks.checks)))
            start, state = logged.start, logged.state
            config, last = state.resumed_with or start.setup, chain.events[-1]
            if not state.outcome:
                config = self.config_as_before(config, hooks)
                _same_kind_of_review(start.setup, config)
            writer, reviewer = self._open(start, state, config)
            run = LiveRun(log, start, state, config, writer, reviewer, hooks, self.afterwards)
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
        self.reviewers.registry.close()
        self.runs.close()
        with self._lock:
            memory, self._memory = self._memory, None
        if memory:
            memory.close()

    def _open(
        self, start: Started, state: RunState, config: ModelConfig
    ) -> tuple[Model | None, Model | None]:
        """The writer and the reviewer, as far as the job has any use for them."""
        if state.outcome:
            return None, None
        writer = (
            None if start.job == "check" or config.model == NO_MODEL else self.models.open(config)
        )
        return writer, self.reviewers.open(config)

    def _provenance(self, kind: Setting, source: str) -> Provenance:
        return self._origins.get(kind) or provenance(source, kind)

    def _remember(self) -> "Memory | None":
        with self._lock:
            if self.db is not None and not self._memory:
                from loop.runtime.memory import Memory

                self._memory = Memory(self.db, self._learn)
            return self._memory

    def afterwards(self, job: Job, result: AnyResult) -> AnyResult:
        """For a run that passed: write its draft, or add what the database has to say."""
        if isinstance(result, Draft):
            return write_request(result)
        memory = self._remember()
        if memory and isinstance(job, PlanJob) and isinstance(result, Result):
            return memory.afterwards(job, result)
        return result


def started(
    job: Kind,
    inputs: AnyInputs,
    config: ModelConfig,
    origins: Mapping[Any, Provenance] | None = None,
    run_id: str | None = None,
) -> Started:
    """The first event of a new run of any job."""
    return Started(
        job=job,
        run_id=run_id or new_run_id(),
        release=release(),
        libraries=libraries(),
        setup=config,
        provenance=dict(origins or {}),
        inputs=inputs,
        scan=None,
    )


def require_solver(rules: Rules) -> None:
    """Raise InputError unless the solver's options can be the plans."""
    assert rules.problem
    if cause := rules.problem.unsolvable:
        raise InputError(f"--model none: the request has no options to take, as {cause}.")
    extra, package = ("schedule", "ortools") if rules.problem.has_calls else ("solver", "highspy")
    with needs_extra(extra):
        import_module(package)


def _labelled(request: LoadedRequest, config: ModelConfig) -> LoadedRequest:
    """With no model to choose labels, the vocabulary is by default the one that fits options."""
    if config.model != NO_MODEL or request.vocabulary:
        return request
    return request.model_copy(
        update={"vocabulary": "agent" if request.done_when else "procurement"}
    )


def _scanned(request: LoadedRequest) -> dict[str, Any] | None:
    """Warn of capabilities that are really one, which would let a model fake variety.

    Gives the scan's report, if any capability has utterances. It never stops a run.
    """
    if not any(c.utterances for each in request.participants for c in each.capabilities):
        return None
    from loop.scan import scan

    try:
        report = scan(request)
    except InputError as error:
        _log.warning("The capabilities were not scanned for duplicates. %s", error)
        return {"skipped": str(error)}
    for kind, pairs in (("duplicates", report.duplicates), ("near twins", report.overlapping)):
        for pair in pairs[:10]:
            _log.warning("Warning: %s and %s look like %s. %s", pair.a, pair.b, kind, pair.advice)
    return report.model_dump(mode="json")


def _same_kind_of_review(began: ModelConfig, now: ModelConfig) -> None:
    if now.reviewer and not began.reviewer:
        raise InputError("This run began with no reviewer, and cannot gain one. Drop --reviewer.")
    if only_warns(now) and not only_warns(began):
        raise InputError("The embedded model cannot take over this run's reviews. Name another.")


@contextmanager
def _writing(store: Store, hooks: Hooks) -> Iterator[Writer]:
    """The store stays open for the run, unless opening the run fails."""
    try:
        yield Writer(store, hooks.listener)
    except BaseException:
        store.close()
        raise
