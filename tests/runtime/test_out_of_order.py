"""Calls that are out together may be answered in any order, by anyone, at any time."""

import os
import signal
import subprocess
import sys

from loop import PlanLoop, replay
from loop.testing import ScriptedModel
from tests.samples import ROOT, events

KILLED_BETWEEN_ANSWERS = """
import os, signal, threading
from loop import PlanLoop, Reply
from loop.testing import ScriptedModel
from tests.samples import GOOD, REQUEST

both_out = threading.Barrier(2)

class Reviewer:
    def complete(self, call):
        both_out.wait()
        if call.plan == 1:
            threading.Event().wait()
        return Reply('{"faults": []}')

def kill(event):
    if event["event"] == "reply" and event["plan"] == 2:
        os.kill(os.getpid(), signal.SIGKILL)

policy = {"frozen": True, "min_candidates": 2}
writer = ScriptedModel([GOOD[:2]])
PlanLoop(model=writer, reviewer=Reviewer(), policy=policy, on_event=kill).run(REQUEST)
"""


def test_a_run_that_is_killed_between_two_answers_resumes_with_the_other():
    command = [sys.executable, "-c", KILLED_BETWEEN_ANSWERS]
    child = subprocess.run(command, env=os.environ | {"PYTHONPATH": str(ROOT)}, timeout=120)
    assert (child.returncode, replay("last").status) == (-signal.SIGKILL, "incomplete")
    reviewer = ScriptedModel([{"faults": []}])
    result = PlanLoop(model=ScriptedModel([]), reviewer=reviewer).resume("last")
    assert [call.plan for call in reviewer.calls] == [1]
    assert [e["plan"] for e in events(result.path) if e["event"] == "reply"] == [None, 2, 1]
    assert (result.passed, replay("last").status) == (True, "verified")
