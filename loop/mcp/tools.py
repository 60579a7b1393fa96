"""The SDK's server, with mistakes put in words that a caller can act on."""

from collections.abc import Callable
from inspect import getdoc
from typing import Annotated, Any, TypeVar

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError, UnexpectedToolError
from mcp.types import CallToolResult, InputRequiredResult, Tool, ToolAnnotations
from pydantic import Field, ValidationError

from loop.errors import PlanLoopError
from loop.records.base import mistakes
from loop.records.data import dotted
from loop.records.text import quoted, suggestion

F = TypeVar("F", bound=Callable[..., Any])

_SCHEMAS = ("input_schema", "output_schema")

Page = Annotated[int, Field(ge=1, le=500)]
"""How many rows a list may have."""


class Tools(MCPServer[None]):
    """Each decorator adds a tool, and tells clients how much it may change."""

    def reads(self, tool: F) -> F:
        return self._add(tool, ToolAnnotations(read_only_hint=True, open_world_hint=False))

    def writes(self, tool: F) -> F:
        return self._add(tool, ToolAnnotations(destructive_hint=False, open_world_hint=False))

    def ends(self, tool: F) -> F:
        return self._add(tool, ToolAnnotations(destructive_hint=True, open_world_hint=False))

    def spends(self, tool: F) -> F:
        return self._add(tool, ToolAnnotations(destructive_hint=False, open_world_hint=True))

    async def list_tools(self) -> list[Tool]:
        """Without the titles that pydantic adds, which repeat each name in an agent's context."""
        return [
            tool.model_copy(update={key: _untitled(getattr(tool, key)) for key in _SCHEMAS})
            for tool in await super().list_tools()
        ]

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[None, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        """The SDK drops unknown arguments, and hides the text of all but its own errors."""
        schemas = {tool.name: tool.input_schema for tool in await super().list_tools()}
        if name not in schemas:
            raise ToolError(f"There is no tool {quoted(name)}. {suggestion(name, schemas)}")
        known = schemas[name]["properties"]
        for key in arguments:
            if key not in known:
                raise ToolError(f"{quoted(key)} is not an argument. {suggestion(key, known)}")
        try:
            return await super().call_tool(name, arguments, context)
        except ToolError as error:
            cause = error.__cause__
            if isinstance(cause, PlanLoopError):
                raise ToolError(str(cause)) from None
            if isinstance(cause, ValidationError) and not isinstance(error, UnexpectedToolError):
                lines = (f"{dotted(place)}: {what}" for place, what in mistakes(cause)[:10])
                raise ToolError("\n".join(lines)) from None
            raise

    def _add(self, tool: F, hints: ToolAnnotations) -> F:
        self.add_tool(tool, description=getdoc(tool), annotations=hints, structured_output=True)
        return tool


def _untitled(schema: Any) -> Any:
    if isinstance(schema, list):
        return [_untitled(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    titled = isinstance(schema.get("title"), str)  # A property called so is a schema, and stays.
    return {k: _untitled(v) for k, v in schema.items() if not (titled and k == "title")}
