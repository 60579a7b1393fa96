import pytest

from tests.mcp.serving import in_process


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
async def client(server):
    """A client of a server in this process, whose model is the loopback `server`."""
    async with in_process(server) as connected:
        yield connected
