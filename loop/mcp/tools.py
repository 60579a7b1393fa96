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
from loop.mcp.schemas import of_arguments, of_result
from loop.records.base import mistakes
from loop.records.data import dotted
from loop.records.text import quoted, suggestion

F = TypeVar("F", bound=Callable[..., Any])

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
        """With shorter schemas than those that calls are held to."""
        listed = await super().list_tools()
        for tool in listed:
            tool.input_schema = of_arguments(tool.input_schema)
            tool.output_schema = tool.output_schema and of_result(tool.output_schema)
        return listed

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
