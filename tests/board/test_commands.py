import json
import sys
from pathlib import Path

import pytest

from tests.board.samples import TASKS, plan


@pytest.fixture
def tasks(cli, db):
    return lambda *args: cli("tasks", *args, "--db", db)


def test_two_agents_settle_an_overlap(tasks):
    assert tasks("submit", *TASKS[0]).stdout == "Task 1 (ready): Fix the login timeout\n"
    assert "claimed by ana until" in tasks("claim", "--agent", "ana").stdout
    assert "1.00 reference  task 1 (claimed, ana)" in tasks("check", *TASKS[0]).stdout
    assert "It may repeat other work" in tasks("submit", *TASKS[0]).stdout
    assert json.loads(tasks("overlaps", 2, "--json").stdout)[0]["candidate_task_id"] == 1
    tasks("send", "All yours.", "--agent", "bo", "--to", "ana", "--task", 1)
    assert "from bo, about task 1: All yours." in tasks("messages", "--agent", "ana").stdout
    assert "in favour of task 1" in tasks("cancel", 2, "--in-favour-of", 1).stdout
    assert "in progress" in tasks("heartbeat", 1, "--agent", "ana").stdout
    tasks("complete", 1, "--agent", "ana", "--output", "Raised the limit")
    assert "Output: Raised the limit" in tasks("show", 1).stdout
    assert tasks("list", "--status", "finished").stdout.splitlines()[1:] == [
        "1   finished  ana    Fix the login timeout"
    ]


def test_exit_codes_tell_no_work_from_a_refusal(tasks):
    assert tasks("claim", "--agent", "ana").exit_code == 1
    tasks("submit", "Mend")
    assert tasks("claim", 1, "--agent", "ana").exit_code == 0
    refused = tasks("fail", 1, "--agent", "bo")
    assert (refused.exit_code, refused.stdout) == (2, "")
    assert "(ready)" in tasks("release", 1, "--agent", "ana").stdout


def test_a_plan_goes_on_the_board_under_its_own_title(tasks):
    Path("plans.json").write_text(json.dumps([plan("bo") | {"title": "Other"}, plan()]))
    assert "Choose one, as in plans.json:1" in tasks("submit", "--plan", "plans.json").stderr
    task = json.loads(tasks("submit", "--plan", "plans.json:2", "--json").stdout)
    assert (task["id"], task["title"], task["suggestions"]) == (1, "Fix-it lessons", [])
    assert (task["description"], task["plan"]["edges"][0]["from"]) == (plan()["summary"], "ana")


def test_a_refused_submission_adds_no_task(tasks):
    assert tasks("submit").exit_code == tasks("submit", "Mend", "--limit", 51).exit_code == 2
    assert tasks("list", "--json").stdout == "[]\n"


def test_a_title_cannot_act_on_the_terminal(tasks):
    assert "\ufffd[2J修理" in tasks("submit", "\x1b[2J修理").stdout


def test_no_field_can_forge_an_entry(tasks):
    text = "Mend\nFORGED\r\nFORGED\u2028FORGED"
    Path("plan.json").write_text(json.dumps(plan(text) | {"title": text}))
    work = text, text, "--plan", "plan.json"
    commands = [
        ("submit", *work, "--mission", text, "--domain", text),
        ("claim", 1, "--agent", text),
        ("claim", 1, "--agent", "bo"),
        ("submit", *work),
        ("check", *work),
        ("complete", 1, "--agent", text, "--output", text),
        ("show", 1),
        ("list",),
        ("send", text, "--agent", text, "--to", text),
        ("messages", "--agent", text),
    ]
    for command in commands:
        printed = tasks(*command).output
        assert "FORGED" in printed
        assert not any(line.strip().startswith("FORGED") for line in printed.splitlines()), command
    assert printed.endswith(": Mend\n" + "    | FORGED\n" * 3)


def test_lists_are_read_a_page_at_a_time(tasks, board, monkeypatch):
    monkeypatch.setattr("loop.cli.entries._PAGE", 2)
    for task in TASKS:
        board.send("bo", "ana", board.submit(*task).title)
    whole = [task.model_dump(mode="json") for task in board.tasks()]
    assert tasks("list", "--json").stdout == json.dumps(whole, indent=2) + "\n"
    assert json.loads(tasks("list", "--after", 1, "--limit", 3, "--json").stdout) == whole[1:4]
    assert [line.split()[0] for line in tasks("list").stdout.splitlines()] == ["id", *"12345"]
    assert len(tasks("messages", "--agent", "ana", "--limit", 4).stdout.splitlines()) == 4
    assert tasks("list", "--limit", 0).exit_code == 2


def test_a_submission_is_compared_once(tasks, monkeypatch):
    calls = []
    monkeypatch.setattr("loop.board._board.overlaps", lambda *args: calls.append(args) or [])
    assert tasks("submit", "Mend").exit_code == 0
    assert len(calls) == 1


def test_without_the_embed_extra_no_task_is_added(tasks, monkeypatch):
    monkeypatch.setitem(sys.modules, "numpy", None)
    assert "[embed]" in tasks("submit", "Mend", "--embed").stderr
    assert tasks("list", "--json").stdout == "[]\n"
