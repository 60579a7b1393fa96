"""Start the server, and call it through the SDK's client."""

import re
import subprocess
import sys
from contextlib import asynccontextmanager, contextmanager

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.stdio import get_default_environment
from mcp.client.streamable_http import streamable_http_client

from loop.mcp.app import build
from loop.mcp.workspace import Workspace
from tests.loopback import KEY
from tests.samples import ROOT

TOKEN = "dummy-token-0123456789"
_COMMAND = ["-m", "loop", "mcp"]
_ENVIRONMENT = {"PYTHONPATH": str(ROOT), "PLANLOOP_API_KEY": KEY}


def model_flags(model):
    return ["--model", "openai:test", "--base-url", model.base_url("openai")]


def over_stdio(*flags):
    child = StdioServerParameters(
        command=sys.executable, args=[*_COMMAND, *flags], env=_ENVIRONMENT
    )
    return Client(child)


@contextmanager
def http_server(*flags, token=""):
    """A server process on a free loopback port. Yields its URL."""
    environment = get_default_environment() | _ENVIRONMENT | {"PLANLOOP_MCP_TOKEN": token}
    command = [sys.executable, *_COMMAND, "--http", "--port", "0", *flags]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            log = ""
            while not (url := re.search(r"http://127\.0\.0\.1:\d+/mcp", log)):
                log += process.stderr.readline() or pytest.fail(log)
            yield url[0]
        finally:
            process.terminate()
            log += process.communicate(timeout=30)[1]
    assert not [secret for secret in (KEY, TOKEN, "Traceback") if secret in log], log


@asynccontextmanager
async def over_http(url, token=None, **options):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    async with (
        httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http,
        Client(streamable_http_client(url, http_client=http), **options) as client,
    ):
        yield client


@asynccontextmanager
async def in_process(model, **settings):
    reach = {"model": "openai:test", "base_url": model.base_url("openai"), "api_key": KEY}
    with Workspace("planloop.db", False, {"runs": "runs", **reach, **settings}) as space:
        async with Client(build(space)) as client:
            yield client


async def call(client, tool, /, **arguments):
    """A tool's typed result, which the client has checked against the tool's schema."""
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content[0].text
    return result.structured_content.get("result", result.structured_content)


async def refusal(client, tool, /, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error, result.structured_content
    return result.content[0].text


async def generate(client, request):
    """A run's result, and its progress as (number, message)."""
    progress = []

    async def note(number, _total, message):
        progress.append((number, message))

    result = await client.call_tool("generate_plans", {"request": request}, progress_callback=note)
    assert not result.is_error, result.content[0].text
    return result.structured_content, progress
