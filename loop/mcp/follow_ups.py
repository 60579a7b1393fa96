"""Tools that follow from a run. A docstring here is what the calling model reads.

Their results are declared as plain objects, since generate_plans has listed a run's fields.
"""

import os
from functools import partial
from typing import Any

from mcp.server.mcpserver import Context

from loop.mcp.confine import request_from, run_named
from loop.mcp.progress import with_progress
from loop.mcp.tools import Tools
from loop.mcp.workspace import Workspace
from loop.runs.references import RunRef
from loop.runtime.calling import Begin, arun_typed
from loop.runtime.choosing import choose
from loop.runtime.follow_ups import HowFar, begin_more, begin_replan, begin_revision
from loop.runtime.options import ChangeOptions
from loop.runtime.planner import launcher_of


def add_follow_up_tools(tools: Tools, space: Workspace) -> None:
    launcher = launcher_of(space.planner)

    def named(run_id: str) -> RunRef:
        """After a choice, `last` counts the plans of the run that was chosen from."""
        run = run_named(run_id, space.runs)
        return run_id if run_id == "last" and not os.path.lexists(run_id) else run

    async def follow(begin: Begin, ctx: Context) -> dict[str, Any]:
        result = await with_progress(arun_typed(begin, launcher.hooks), ctx)
        return result.model_dump(mode="json")

    @tools.spends
    async def revise_plan(
        run_id: str,
        plan: int,
        ctx: Context,
        instruction: str = "",
        require: list[str] | None = None,
        exclude: list[str] | None = None,
        limits: dict[str, float] | None = None,
        set: dict[str, float | str] | None = None,
        scenario: str | None = None,
        logged_facts: bool = False,
    ) -> dict[str, Any]:
        """Change one plan of a run, counted from 1, and hold it to every check again.

        The model reads `instruction`. Only `require` and `exclude` (ids), `limits` (such as
        {"cost": 110000}), `set` (such as {"acme.price": "+8%"}) and `scenario` are checked. Returns
        a new run as generate_plans does, with `difference`.
        """
        flags = ChangeOptions(
            require=require or (), exclude=exclude or (), limits=limits, set=set, scenario=scenario
        )
        run = named(run_id)
        begin = partial(begin_revision, launcher, run, plan, instruction, flags, logged_facts)
        return await follow(begin, ctx)

    @tools.spends
    async def more_plans(
        run_id: str, ctx: Context, n: int = 2, logged_facts: bool = False
    ) -> dict[str, Any]:
        """Get plans unlike all that a run and its follow-ups have given. Returns a new run."""
        run = named(run_id)
        return await follow(partial(begin_more, launcher, run, n, logged_facts), ctx)

    @tools.spends
    async def replan(
        run_id: str,
        plan: int,
        ctx: Context,
        done: list[int] | None = None,
        failed: int | None = None,
        note: str = "",
        may_repeat: bool = False,
        n: int = 1,
    ) -> dict[str, Any]:
        """Plan what is left of a plan that you were carrying out. Returns a new run.

        `done` and `failed` are stages' numbers, and `note` says what happened. What they cost
        counts against the limits. A failed call is not made again unless `may_repeat`.
        """
        progress, run = HowFar(done or (), failed, note, may_repeat), named(run_id)
        return await follow(partial(begin_replan, launcher, run, plan, progress, n), ctx)

    @tools.writes
    def update_run(run_id: str, request: dict[str, Any]) -> dict[str, Any]:
        """Price a run's plans anew on its request as it is now, without a model.

        Returns a new run with `changes`, `repriced`, how the `choice` stands, and the new best
        options as its plans. Later revisions and choices rest on these facts.
        """
        now = request_from(request, space.runs)
        return space.planner.update(named(run_id), now).model_dump(mode="json")

    @tools.writes
    def choose_plan(
        run_id: str,
        plan: int,
        by: str,
        reason: str,
        force: bool = False,
        logged_facts: bool = False,
    ) -> dict[str, Any]:
        """Record who chose a plan, counted from 1, and why. It supersedes an earlier choice.

        A plan that failed its checks needs `force`, and the record then says so.
        """
        run = named(run_id)
        made = choose(
            run, plan, by=by, reason=reason, force=force, logged_facts=logged_facts, **space.keeping
        )
        return made.model_dump(mode="json")
