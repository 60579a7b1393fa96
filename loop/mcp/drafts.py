"""The tool that drafts a request. A docstring here is what the calling model reads."""

from typing import Any, cast

from mcp.server.mcpserver import Context

from loop.mcp.progress import with_progress
from loop.mcp.tools import Tools
from loop.mcp.workspace import Workspace
from loop.readers.drafting import Material, documents_of
from loop.records.base import InputModel, Text
from loop.records.draft import Draft
from loop.runtime.calling import arun_typed
from loop.runtime.drafting import begin_from
from loop.runtime.hooks import Hooks
from loop.runtime.live import LiveRun
from loop.runtime.planner import launcher_of


class Notes(InputModel):
    """One document's text."""

    name: Text
    """What to call it. It is never taken for a path."""
    text: Text


def add_draft_tools(tools: Tools, space: Workspace) -> None:
    @tools.spends
    async def draft_request(goal: str, documents: list[Notes], ctx: Context) -> Draft:
        """Turn notes, letters or offers into a `request` for generate_plans or find_options.

        Put any quantity, deadline and budget in `goal`. Every quote and number in the request is
        in the documents, but the server's model chose what each means: check it, and read
        `missing`, `doubts` and `dropped`. The request is refused while it has `unsettled`
        questions: put them to a person. If `passed` is false, `error` says why.
        """
        launcher = launcher_of(space.planner)

        def begin(hooks: Hooks) -> LiveRun:
            texts = documents_of((each.name, None, each.text) for each in documents)
            return begin_from(launcher, Material(texts, [], {}), goal, hooks)

        draft: Any = await with_progress(arun_typed(begin, launcher.hooks), ctx)
        return cast(Draft, draft)
