import os
import signal

import pytest
from click.testing import CliRunner
from hypothesis import settings

from loop.cli import main
from tests.loopback import Loopback

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
# A background job ignores Ctrl-C, and so would every process that a test sends it to.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def _isolated(monkeypatch, tmp_path):
    """No test sees a real key or endpoint, or writes into the checkout."""
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC_", "OPENAI_", "PLANLOOP_", "AWS_", "AZURE_", "GOOGLE_")):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli():
    """Run a command; the result has `exit_code`, `stdout` and `stderr`."""
    return lambda *args: CliRunner().invoke(
        main, [str(arg) for arg in args], catch_exceptions=False
    )


@pytest.fixture
def server():
    """A loopback API server. Set its `script`, and read its `requests`."""
    with Loopback() as running:
        yield running
