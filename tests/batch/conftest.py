import json

import pytest

from tests.batch.helpers import flags
from tests.runs.conftest import place  # noqa: F401
from tests.samples import GOOD


@pytest.fixture
def batch(cli, server):
    """Run a batch against the server, which passes every request unless its script is replaced."""
    server.script = lambda _body: {"plans": GOOD}

    def run(*args):
        done = cli("batch", *flags(server), *args)
        report = json.loads(done.stdout)
        done.rows, done.summary = report["requests"], report["summary"]
        done.outcomes = [row["outcome"] for row in done.rows]
        return done

    return run
