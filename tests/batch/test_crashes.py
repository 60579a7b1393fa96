import shutil
import signal
from pathlib import Path

import pytest

from tests.batch.helpers import (
    ThreeAttempts,
    flags,
    numbered,
    outcomes,
    start,
    statuses,
    wait_for,
    write_lines,
)


@pytest.mark.parametrize(("name", "workers"), [("SIGKILL", 2), ("SIGINT", 2), ("SIGTERM", 0)])
def test_after_a_signal_only_unanswered_calls_are_asked_again(batch, server, name, workers):
    """The pipes close only when the workers have ended too."""
    server.script = script = ThreeAttempts(hold=True)
    path = write_lines("list.jsonl", map(numbered, range(4)))
    with start(path, *flags(server), "--jobs", 2, "--workers", workers) as process:
        try:
            wait_for(lambda: len(script.held) == 2, process)
            process.send_signal(getattr(signal, name))
            stdout, stderr = process.communicate(timeout=30)
        finally:
            process.kill()
            script.released.set()
    if name != "SIGKILL":
        assert (process.returncode, "Traceback" in stderr) == (130, False)
        assert outcomes(stdout) == ["interrupted", "interrupted", "pending", "pending"]
        assert statuses() == ["verified"] * 2
    done = batch(path)
    usage = done.summary["usage"]  # The calls that were given up have an estimate.
    assert (done.exit_code, usage["cached_tokens"]) == (0, 12 * 100)
    assert usage.get("estimated") or name == "SIGKILL"
    assert (script.repeats(), done.summary["repeated_calls"]) == ([(0, 2), (1, 2)], 2)
    assert statuses() == ["verified"] * 4


def test_a_kill_at_any_point_of_a_log_costs_no_logged_reply(batch, server):
    server.script = ThreeAttempts()
    path = write_lines("list.jsonl", [numbered(1)])
    run = Path(batch(path).rows[0]["path"])
    lines = (run / "events.jsonl").read_bytes().splitlines(keepends=True)
    claims = shutil.copytree("runs/.batch", "claims")
    for whole in range(len(lines) + 1):
        for torn in (b"", b"".join(lines[whole:])[:40]):
            shutil.rmtree("runs")
            shutil.copytree(claims, "runs/.batch")
            run.mkdir()
            kept = b"".join(lines[:whole])
            (run / "events.jsonl").write_bytes(kept + torn)
            server.requests.clear()
            assert batch(path).outcomes == ["passed"]
            assert len(server.requests) == 3 - kept.count(b'"event":"reply"')
            assert statuses() == ["verified"]


def test_a_kill_while_claiming_loses_nothing(batch):
    path = write_lines("list.jsonl", [numbered(1)])
    shutil.rmtree(batch(path).rows[0]["path"])
    for claim in Path("runs/.batch").iterdir():
        claim.write_bytes(b"")
    assert (batch(path).outcomes, statuses()) == (["passed"], ["verified"])


def test_a_changed_log_is_reported_and_kept(batch):
    path = write_lines("list.jsonl", map(numbered, range(2)))
    run = Path(batch(path).rows[0]["path"])
    (run / "result.json").unlink()
    changed = (run / "events.jsonl").read_bytes().replace(b"Street", b"Avenue", 1)
    (run / "events.jsonl").write_bytes(changed)
    done = batch(path)
    assert done.outcomes == ["bad_input", "passed"]
    assert "cannot be resumed" in done.rows[0]["error"]
    assert (run / "events.jsonl").read_bytes() == changed
