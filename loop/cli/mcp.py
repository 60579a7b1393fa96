"""`mcp`: serve PlanLoop's tools to agents."""

import os
import signal
from typing import Any

import click

from loop.cli.flags import DB_VARIABLE, DEFAULT_DB, planner_options, rule_options
from loop.cli.output import note
from loop.errors import InputError, needs_extra


@click.command()
@click.option("--http", is_flag=True, help="Serve over HTTP, in place of stdio.")
@click.option("--host", help="Beyond loopback, set PLANLOOP_MCP_TOKEN.  [default: 127.0.0.1]")
@click.option("--port", type=click.IntRange(0, 65535), help="0 takes a free one.  [default: 8000]")
@click.option("--embed", is_flag=True, help="Also compare by meaning (the [embed] extra).")
@click.option(
    "--tools",
    default="",
    metavar="GROUP,...",
    help="Offer only these: plans, scan, board, lessons.",
)
@rule_options
@planner_options
def mcp(
    http: bool, host: str | None, port: int | None, embed: bool, tools: str, **settings: Any
) -> None:
    """Serve plans, the board and lessons as MCP tools.

    The flags choose the model for every caller. Without --db, the board and lesson tools use
    PLANLOOP_DB or else planloop.db, and runs use no database.
    """
    if not http and (host, port) != (None, None):
        raise InputError("--host and --port are for HTTP. Add --http.")
    with needs_extra("mcp"):
        from loop.mcp.http import TOKEN_VARIABLE, Endpoint, serve
    from loop.mcp.app import build
    from loop.mcp.workspace import Workspace

    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    endpoint = http and Endpoint(host or "127.0.0.1", 8000 if port is None else port, token)
    store = settings["db"] or os.environ.get(DB_VARIABLE) or DEFAULT_DB
    with Workspace(store, embed, settings, tools.lower().replace(",", " ").split()) as space:
        if endpoint:
            serve(space, endpoint)
            return
        server = build(space)
        note("Serving MCP on stdio, for a client that starts this command. See docs/mcp.md.")
        # Python's own handler would wait for the SDK's reader thread, and so for a line of input.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        server.run()
