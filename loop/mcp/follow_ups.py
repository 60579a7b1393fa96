"""Tools that follow from a run. A docstring here is what the calling model reads.

Their results are declared as plain objects, since each copy of a run's schema costs an agent 10 kB.
"""

from functools import partial
from typing import Any

from mcp.server.mcpserver import Context

from loop.mcp.confine import run_named
from loop.mcp.progress import with_progress
from loop.mcp.tools import Tools
from loop.mcp.workspace import Workspace
from loop.runtime.calling import Begin, arun_typed
from loop.runtime.choosing import choose
from loop.runtime.follow_ups import Amendments, begin_more, begin_revision
from loop.runtime.planner import launcher_of


def add_follow_up_tools(tools: Tools, space: Workspace) -> None:
    launcher = launcher_of(space.planner)

    async def follow(begin: Begin, ctx: Context) -> dict[str, Any]:
        result = await with_progress(arun_typed(begin, launcher.hooks), ctx)
        return result.model_dump(mode="json")

    @tools.spends
    async def revise_plan(
        run_id: str,
        plan: int,
        instruction: str,
        ctx: Context,
        require: list[str] | None = None,
        exclude: list[str] | None = None,
        limits: dict[str, float] | None = None,
    ) -> dict[str, Any]:
        """Change one plan of a run, counted from 1, and hold it to every check again.

        The model reads `instruction`. Only `require` and `exclude` (ids) and `limits` (such as
        {"cost": 110000}) are checked. Returns a new run as generate_plans does, with `difference`.
        """
        changes = Amendments(require or (), exclude or (), limits)
        run = run_named(run_id, space.runs)
        return await follow(partial(begin_revision, launcher, run, plan, instruction, changes), ctx)

    @tools.spends
    async def more_plans(run_id: str, ctx: Context, n: int = 2) -> dict[str, Any]:
        """Get plans unlike all that a run and its follow-ups have given. Returns a new run."""
        return await follow(partial(begin_more, launcher, run_named(run_id, space.runs), n), ctx)

    @tools.writes
    def choose_plan(
        run_id: str, plan: int, by: str, reason: str, force: bool = False
    ) -> dict[str, Any]:
        """Record who chose a plan, counted from 1, and why. It supersedes an earlier choice.

        A plan that failed its checks needs `force`, and the record then says so.
        """
        run = run_named(run_id, space.runs)
        made = choose(run, plan, by=by, reason=reason, force=force, **space.keeping)
        return made.model_dump(mode="json")
