"""Tools for plans. A docstring here is what the calling model reads."""

import asyncio
from typing import Any, cast

from mcp.server.mcpserver import Context

from loop.errors import InputError
from loop.mcp.confine import (
    PlanData,
    PolicyName,
    RequestData,
    VocabularyName,
    request_from,
    run_named,
)
from loop.mcp.progress import with_progress
from loop.mcp.tools import Tools
from loop.mcp.workspace import Workspace
from loop.records.options import Options
from loop.records.result import Result
from loop.records.text import quoted, suggestion
from loop.records.verdict import Verdict
from loop.records.why import Why
from loop.runtime.evaluate import evaluate_batch
from loop.runtime.options import ChangeOptions, options
from loop.runtime.why import why as find_why
from loop.scan import ScanReport, scan
from loop.verify.replay import Replay, replay


def add_plan_tools(tools: Tools, space: Workspace) -> None:
    @tools.spends
    async def generate_plans(request: RequestData, ctx: Context) -> Result:
        """Get plans for a goal that really differ, and use only the capabilities given.

        This calls the server's model, can take minutes, and is logged under `run_id`. Read `passed`
        first: if it is false, `error` says why and `plans` holds only the best set found. Give
        capabilities `facts` and the request `measures`, and `verdict.totals` is exact and within
        the limits. A policy or vocabulary that the server was started with wins over the request's.
        """
        confined = await asyncio.to_thread(request_from, request, space.runs)
        return await with_progress(space.planner.arun(confined), ctx)

    @tools.reads
    def check_plans(
        plans: list[PlanData],
        request: dict[str, Any] | None = None,
        policy: PolicyName | None = None,
        vocabulary: VocabularyName | None = None,
    ) -> Verdict:
        """Judge plans that you already have, without a model: are they valid and really different?

        Grounding is checked only with a `request`, as for generate_plans.
        Findings count plans from 0; one about a label
        names the nearest known ones. If the server was started with a policy or vocabulary, that
        is used in place of yours.
        """
        return evaluate_batch(
            plans,
            space.policy or policy,
            request=None if request is None else request_from(request, space.runs),
            vocabulary=space.vocabulary or vocabulary,
        )

    @tools.reads
    def find_options(
        request: dict[str, Any], n: int = 5, changes: dict[str, Any] | None = None
    ) -> Options:
        """Work out the best different ways to meet a request's limits, exactly and without a model.

        The request is as for generate_plans, with `measures` and `facts`. Options come best first.
        `complete` says that there is no other. If `status` is "infeasible", `conflict` names the
        measures whose limits clash and `relax` the nearest values that work. "unknown" means that
        time ran out. Read `notes` for what was left out. `changes` may have `require`, `exclude`,
        `limits`, `set` and `scenario`, as revise_plan has them.
        """
        return options(request_from(request, space.runs), n, policy=space.policy, **_flags(changes))

    @tools.reads
    def why(
        id: str,
        request: dict[str, Any] | None = None,
        run_id: str | None = None,
        changes: dict[str, Any] | None = None,
    ) -> Why:
        """Say why the best option has a participant or capability, or has not, without a model.

        Give a `request` or a `run_id`. `other` is the best option the other way, `difference` how
        much worse it is, `bars` what stands in the way, and `price_cut` the percent that would win.
        `changes` are as for find_options.
        """
        if (request is None) == (run_id is None):
            raise InputError("Give exactly one of request and run_id.")
        runs = space.runs
        source = run_named(str(run_id), runs) if request is None else request_from(request, runs)
        return find_why(source, id, policy=space.policy, **_flags(changes))

    @tools.reads
    def replay_run(
        run_id: str, expect: str | None = None, policy: PolicyName | None = None
    ) -> Replay:
        """Verify a run's log, and recompute its verdicts without a model.

        `run_id` is an id, its start, or "last". `expect` is the `digest` that generate_plans gave.
        With `policy`, `what_if` says what that policy would have made of the same replies.
        """
        return replay(run_named(run_id, space.runs), expect=expect, policy=policy)


def _flags(changes: dict[str, Any] | None) -> ChangeOptions:
    for key in (changes or {}).keys() - ChangeOptions.__optional_keys__:
        advice = suggestion(key, ChangeOptions.__optional_keys__)
        raise InputError(f"changes: {quoted(key)} is not a known key. {advice}")
    return cast(ChangeOptions, changes or {})


def add_scan_tools(tools: Tools, space: Workspace) -> None:
    @tools.reads
    def scan_capabilities(
        capabilities: list[dict[str, Any]] | None = None,
        tools: list[dict[str, Any]] | None = None,
        request: dict[str, Any] | None = None,
        accepted: list[dict[str, Any]] | None = None,
    ) -> ScanReport:
        """Find capabilities that are really one, or too alike to tell apart.

        Give one of: `capabilities`, each {id, description, utterances}, best with ten example
        utterances; `tools`, as in an MCP tools/list reply; or a `request`, {goal, participants}.
        `accepted` lists pairs to keep, each {a, b, reason}. A skipped pair is not known to be
        clean: see `counts`.
        """
        if [capabilities, tools, request].count(None) != 2:
            raise InputError("Give exactly one of capabilities, tools and request.")
        # Under a key of ours, a list cannot be taken for a request that names files.
        listing = {"capabilities": capabilities} if tools is None else {"tools": tools}
        source = listing if request is None else request_from(request, space.runs)
        return scan(source, embed=space.embed, accepted=accepted)
