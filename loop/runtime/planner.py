"""`PlanLoop`: holds the settings, and turns a request into a run."""

import os
from collections.abc import AsyncGenerator, Collection, Iterable, Mapping
from functools import partial
from typing import Any, Self, Unpack, cast, get_args

from loop.errors import AttemptsExhausted, InputError
from loop.events import Progress, RunEnded
from loop.jobs.plan.job import PlanJob
from loop.jobs.prompts import read_prompts
from loop.jobs.state import RunState
from loop.providers.registry import ModelRegistry
from loop.providers.settings import Settings
from loop.readers.files import FileOrData, document, parse
from loop.readers.request import Request, load_request
from loop.records.budget import Budget
from loop.records.calls import NO_MODEL, Call, Model, Strategy
from loop.records.draft import Draft
from loop.records.plan import Details
from loop.records.policy import Policy
from loop.records.result import Result
from loop.records.verdict import Verdict
from loop.records.vocabulary import Vocabulary
from loop.runs.references import RUNS, RunRef, find_run, open_runs
from loop.runs.store import Address
from loop.runs.writer import Listener
from loop.runtime.calling import arun_typed, run_typed, stream_typed, with_details
from loop.runtime.checking import check_plans
from loop.runtime.drafting import begin_draft
from loop.runtime.drivers import drive
from loop.runtime.evaluate import Plans
from loop.runtime.follow_ups import HowFar, begin_more, begin_replan, begin_revision, begin_update
from loop.runtime.hooks import Hooks, RunOptions
from loop.runtime.launcher import Launcher
from loop.runtime.live import LiveRun
from loop.runtime.options import ChangeOptions
from loop.runtime.resume import going_on, refuse_if_deferred
from loop.runtime.reviewers import Reviewers
from loop.runtime.tasks import perform
from loop.runtime.user_checks import Check


class PlanLoop:
    """Gets plans from a model, checks them, and logs the run.

    One instance serves many threads and tasks at once.

    Args:
        model: `local`, `anthropic:NAME`, `openai:NAME`, or an object with `complete(call)`.
            Under `none`, the solver's options are the plans. By default
            the request's model, then `PLANLOOP_MODEL`, then `local`.
        base_url: The address of a compatible server, such as Ollama.
        api_key: By default the vendor's variable, or with `base_url`, `PLANLOOP_API_KEY`.
        client: A ready `openai` or `anthropic` SDK client, sync or async, in place of those two:
            Azure, Bedrock, Vertex or a gateway. PlanLoop does the retries, and never closes it.
        reviewer: A second model, named as `model` is, which reads each plan against the record.
        reviewer_base_url: The address of the reviewer's server.
        reviewer_api_key: By default `PLANLOOP_REVIEWER_API_KEY`, or else found as `api_key` is.
        strategy: `batch` asks for all plans in one reply. `steps` asks small questions, and is the
            default for `local`.
        max_tokens: The output limit of one call.
        timeout: Seconds that a service may send neither text nor a ping; 300 by default.
        options: Added to the body of each request to the provider.
        budget: What one run may spend, and your own prices.
        policy: A built-in name, a file or its content. Wins over the request's.
        vocabulary: A built-in name, a file or its content. Wins over the request's.
        runs: A folder, a SQLite file (.db), or a sqlite:/// or postgresql:// URL.
        db: A SQLite file or PostgreSQL URL, whose lessons and board the runs use.
        learn: Whether to add a lesson to `db` when a run fails and then passes.
        prompts: A folder of templates, which replace the built-in ones of the same names.
        checks: Your own checks. Each takes the plans and the request, and yields findings.
            It may be async.
        on_event: Called with each line of the log, as a dict. If it raises, the run goes on.
    """

    def __init__(
        self,
        *,
        model: str | Model | None = None,
        base_url: str | None = None,
        api_key: str | None = None,
        client: object = None,
        reviewer: str | Model | None = None,
        reviewer_base_url: str | None = None,
        reviewer_api_key: str | None = None,
        strategy: Strategy | None = None,
        max_tokens: int | None = None,
        timeout: float | None = None,
        options: Mapping[str, Any] | None = None,
        budget: Budget | Mapping[str, Any] | None = None,
        policy: Policy | FileOrData | None = None,
        vocabulary: Vocabulary | FileOrData | None = None,
        runs: Address = RUNS,
        db: str | os.PathLike[str] | None = None,
        learn: bool = False,
        prompts: str | os.PathLike[str] | None = None,
        checks: Iterable[Check] = (),
        on_event: Listener | None = None,
    ) -> None:
        if strategy not in (None, *get_args(Strategy)):
            raise InputError(f"strategy: {strategy!r} is not known. Use 'batch' or 'steps'.")
        if learn and db is None:
            raise InputError("Learning needs a database to keep its lessons in. Add --db.")
        given = {
            "base_url": base_url or None,
            "api_key": api_key or None,
            "max_tokens": max_tokens,
            "timeout": timeout,
            "options": options,
        }
        models = ModelRegistry(model, parse(Settings, document(given, "settings")), client)
        self._launcher = Launcher(
            models,
            Reviewers(reviewer, reviewer_base_url or None, reviewer_api_key or None, models),
            Hooks().plus(checks=checks, budget=budget, on_event=on_event),
            strategy,
            policy,
            vocabulary,
            open_runs(runs),
            db,
            learn,
            {} if prompts is None else read_prompts(prompts),
        )

    def run(
        self,
        request: Request | FileOrData,
        *,
        details: type[Details] | None = None,
        **options: Unpack[RunOptions],
    ) -> Result[Details]:
        """The plans for a request.

        Args:
            request: A file, its content or a `Request`.
            details: A pydantic model. Each plan's `details` is then an instance of it.
            **options: `checks`, `budget` and `on_event` for this run, beside the planner's.

        Raises AttemptsExhausted, ModelError or BudgetExceeded, each with the `result` so far.
        """
        return run_typed(partial(self._begin, request, details), self._hooks(options), details)

    async def arun(
        self,
        request: Request | FileOrData,
        *,
        details: type[Details] | None = None,
        **options: Unpack[RunOptions],
    ) -> Result[Details]:
        """As `run`, without blocking the event loop, in which `on_event` and async checks run."""
        begin = partial(self._begin, request, details)
        return await arun_typed(begin, self._hooks(options), details)

    def astream(
        self,
        request: Request | FileOrData,
        *,
        details: type[Details] | None = None,
        **options: Unpack[RunOptions],
    ) -> AsyncGenerator[Progress | RunEnded[Details], None]:
        """As `arun`, yielding the events of `loop.events`. Closing it early stops the run."""
        return stream_typed(partial(self._begin, request, details), self._hooks(options), details)

    def resume(
        self, run: RunRef, *, details: type[Details] | None = None, **options: Unpack[RunOptions]
    ) -> Result[Details]:
        """Go on with a stopped run: a result, a folder, the start of an id, or `last`."""
        return run_typed(partial(self._reopen, run), self._hooks(options), details)

    async def aresume(
        self, run: RunRef, *, details: type[Details] | None = None, **options: Unpack[RunOptions]
    ) -> Result[Details]:
        """As `resume`, without blocking the event loop."""
        return await arun_typed(partial(self._reopen, run), self._hooks(options), details)

    def revise(
        self,
        run: RunRef,
        plan: int,
        instruction: str = "",
        *,
        require: Iterable[str] = (),
        exclude: Iterable[str] = (),
        limits: Mapping[str, object] | None = None,
        set: Mapping[str, object] | None = None,
        scenario: str | None = None,
        logged_facts: bool = False,
        details: type[Details] | None = None,
        **options: Unpack[RunOptions],
    ) -> Result[Details]:
        """One plan of an earlier run, changed as asked and held to every check again.

        Args:
            run: As for `resume`. It must verify, and its models are the default. A choice has
                one plan: the one that it chose.
            plan: The plan's number, from 1.
            instruction: What should change, in words. Only the next five are checked.
            require: Participants or capabilities that the revision must use.
            exclude: Those that it may not use.
            limits: New limits, such as `{"cost": 110000}` or `{"cost.at_most": 110000}`.
            set: New facts, such as `{"rhein.price": "+8%"}`.
            scenario: The name of one of the request's scenarios.
            logged_facts: Go on although the request's files have changed since they were read.
            details: As for `run`.
            **options: As for `run`.
        """
        flags = ChangeOptions(
            require=require, exclude=exclude, limits=limits, set=set, scenario=scenario
        )
        begin = partial(begin_revision, self._launcher, run, plan, instruction, flags, logged_facts)
        return run_typed(begin, self._hooks(options), details)

    def more(
        self,
        run: RunRef,
        n: int = 2,
        *,
        logged_facts: bool = False,
        details: type[Details] | None = None,
        **options: Unpack[RunOptions],
    ) -> Result[Details]:
        """`n` plans unlike every plan in the run's thread. The rest is as for `revise`."""
        begin = partial(begin_more, self._launcher, run, n, logged_facts)
        return run_typed(begin, self._hooks(options), details)

    def replan(
        self,
        run: RunRef,
        plan: int,
        note: str = "",
        *,
        done: Collection[int] = (),
        failed: int | None = None,
        may_repeat: bool = False,
        n: int = 1,
        details: type[Details] | None = None,
        **options: Unpack[RunOptions],
    ) -> Result[Details]:
        """A plan for what is left of one that was being carried out.

        Args:
            run: As for `revise`.
            plan: The plan's number, from 1.
            note: What happened, for the model.
            done: The numbers of the stages that finished. Their states hold now.
            failed: The number of the stage that failed. It changed no state, and cost in full.
            may_repeat: Whether a call that has failed may be made again unchanged.
            n: How many plans to return.
            details: As for `run`.
            **options: As for `run`.
        """
        progress = HowFar(done, failed, note, may_repeat)
        begin = partial(begin_replan, self._launcher, run, plan, progress, n)
        return run_typed(begin, self._hooks(options), details)

    def update(
        self,
        run: RunRef,
        request: Request | FileOrData | None = None,
        **options: Unpack[RunOptions],
    ) -> Result:
        """Read a run's files again, and price its thread's plans anew. Calls no model.

        The result has the `changes`, the `repriced` plans, how the `choice` stands, and the new
        `options` as its plans. It is returned however few of those there are.

        Args:
            run: As for `revise`.
            request: By default, the file that the run read.
            **options: As for `run`.
        """
        try:
            return run_typed(
                partial(begin_update, self._launcher, run, request), self._hooks(options), None
            )
        except AttemptsExhausted as error:
            return error.result

    def draft(
        self,
        files: Iterable[str | os.PathLike[str]],
        *,
        goal: str,
        output: str | os.PathLike[str] | None = None,
        force: bool = False,
        **options: Unpack[RunOptions],
    ) -> Draft:
        """Write a request from notes and spreadsheets, for a person to check. See its `file`.

        Args:
            files: Text, Markdown, PDF, Word, e-mail (.eml), CSV, TSV or XLSX.
            goal: What every plan must achieve, with its quantity, deadline and budget.
            output: The YAML file to write. By default `request.yaml` in the run's folder.
            force: Whether to replace a file that is there.
            **options: `budget` and `on_event`, as for `run`.
        """
        run = begin_draft(self._launcher, files, goal, output, force, self._hooks(options))
        return cast(Draft, drive(run))

    def check(
        self, plans: Plans, request: Request | FileOrData, **options: Unpack[RunOptions]
    ) -> Verdict:
        """As `evaluate_batch`, with this planner's reviewer, as a logged run."""
        return check_plans(self._launcher, plans, load_request(request), self._hooks(options))[0]

    def first_call(self, request: Request | FileOrData) -> Call:
        """What `run` would ask first. Needs no key, and writes no log."""
        hooks = self._launcher.hooks
        job = PlanJob(self._launcher.inputs(load_request(request), hooks))
        state = RunState(job)
        while state.task:
            state.take(perform(state.task, hooks))
        if not state.calls:
            raise InputError(f"No model would be asked. {job.failure()}")
        return next(iter(state.calls.values()))

    def close(self) -> None:
        """Release connections and the embedded model. A model that was passed in stays open."""
        self._launcher.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _hooks(self, options: RunOptions) -> Hooks:
        return self._launcher.hooks.plus(**options)

    def _begin(self, source: Request | FileOrData, details: object, hooks: Hooks) -> LiveRun:
        request = with_details(load_request(source), details)
        return self._launcher.launch(self._launcher.prepare(request, hooks), hooks)

    def _reopen(self, run: RunRef, hooks: Hooks) -> LiveRun:
        kept = going_on(self._launcher, find_run(run, self._launcher.runs), hooks)
        refuse_if_deferred(kept)
        return self._launcher.reopen(kept.open(), hooks)


def update(
    run: RunRef, request: Request | FileOrData | None = None, *, runs: Address = RUNS
) -> Result:
    """As `PlanLoop.update`, for a run that has no checks of your own."""
    with PlanLoop(model=NO_MODEL, runs=runs) as planner:
        return planner.update(run, request)


def launcher_of(planner: PlanLoop) -> Launcher:
    """For PlanLoop's own modules, which need more of it than its users should rely on."""
    return planner._launcher
