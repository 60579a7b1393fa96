from datetime import UTC, datetime, timedelta

import pytest

from loop.board import Board, Conflict
from loop.errors import InputError
from tests.board.samples import plan
from tests.databases import run_sql


def lapse(db):
    run_sql(db, "UPDATE planloop_tasks SET lease_expires_at = lease_expires_at - 301")


def test_a_task_goes_from_ready_to_finished(board):
    task = board.submit("Mend", "A kettle", mission_id=7, domain_id="home", plan=plan())
    assert (task.id, task.status, task.mission_id) == (1, "ready", "7")
    assert task.plan.edges[0].from_ == "ana"
    assert abs(task.created_at - datetime.now(UTC)) < timedelta(minutes=5)
    assert board.get(1) == task
    assert board.claim(1, "ana").status == "claimed"
    assert board.heartbeat(1, "ana").status == "in_progress"
    done = board.complete(1, "ana", {"mended": [1, 2.5, True, " x "]})
    assert (done.status, done.claimed_by_agent_id) == ("finished", "ana")
    assert (done.output, done.lease_expires_at) == ({"mended": [1, 2.5, True, " x "]}, None)


@pytest.mark.parametrize("output", ["007", 7, 1.0, "", False, "null"])
def test_a_plain_output_keeps_its_type(board, output):
    board.claim(board.submit("Mend").id, "ana")
    stored = board.complete(1, "ana", output).output
    assert (stored, type(stored)) == (output, type(output))


@pytest.mark.parametrize("method", ["claim", "heartbeat", "complete", "fail", "release"])
def test_only_the_holder_changes_a_held_task(board, method):
    held = board.claim(board.submit("Mend").id, "ana")
    with pytest.raises(Conflict, match="held by 'ana' until"):
        getattr(board, method)(1, "bo")
    assert board.get(1) == held


def test_a_lapsed_task_is_ready_and_its_old_holder_is_refused(board, db):
    board.claim(board.submit("Mend").id, "ana")
    assert board.claim_next("bo") is None
    lapse(db)
    assert [(t.id, t.claimed_by_agent_id) for t in board.tasks("ready")] == [(1, None)]
    assert board.tasks("claimed") == board.tasks(agent_id="ana") == []
    with pytest.raises(Conflict, match="lease ran out"):
        board.heartbeat(1, "ana")
    assert board.claim_next("bo").id == 1
    with pytest.raises(Conflict, match="held by 'bo'"):
        board.complete(1, "ana")


def test_a_heartbeat_renews_for_as_long_as_the_claim(board, db):
    claimed = board.claim(board.submit("Mend").id, "ana", lease_seconds=3600)
    lapse(db)
    assert board.heartbeat(1, "ana").lease_expires_at >= claimed.lease_expires_at
    assert board.heartbeat(1, "ana", lease_seconds=60).lease_expires_at < claimed.lease_expires_at


def test_a_released_task_is_ready_and_a_failed_one_has_ended(board):
    board.claim(board.submit("Mend").id, "ana")
    assert board.release(1, "ana").status == "ready"
    board.claim(1, "bo")
    assert board.fail(1, "bo", "No parts").output == "No parts"
    for refused in (lambda: board.claim(1, "ana"), lambda: board.cancel(1)):
        with pytest.raises(Conflict, match=r"has ended \(failed\)"):
            refused()


def test_filters_and_pages(board):
    for mission, domain in ["ax", "bx", "by", "by"]:
        board.submit("Mend", mission_id=mission, domain_id=domain)
    assert board.claim_next("ana", mission_id="b", domain_id="y").id == 3
    assert board.claim_next("ana").id == 1
    assert [t.id for t in board.tasks("ready", mission_id="b")] == [2, 4]
    assert [t.id for t in board.tasks(agent_id="ana", domain_id="y")] == [3]
    assert [t.id for t in board.tasks(after=1, limit=2)] == [2, 3]


def test_cancelling_tells_the_holder_and_two_tasks_cannot_both_give_way(board):
    board.claim(board.submit("Mend").id, "ana")
    board.submit("Mend again")
    assert board.cancel(1, in_favour_of=2).replaced_by_task_id == 2
    with pytest.raises(Conflict, match="cancelled in favour of task 2"):
        board.heartbeat(1, "ana")
    with pytest.raises(Conflict, match="cannot replace task 2"):
        board.cancel(2, in_favour_of=1)
    assert board.get(2).status == "ready"


def test_messages_reach_their_recipient_in_order(board):
    first = board.send("ana", "bo", "Mine?", task_id=board.submit("Mend").id)
    board.send("bo", "ana", "Yours.")
    last = board.send("cy", "bo", "Hello")
    assert board.messages("bo") == [first, last]
    assert board.messages("bo", after=first.id) == [last]


@pytest.mark.parametrize(
    "text", ["修理水壶", "a\0b", "a\uffff0\uffff1\0", "'); DROP TABLE x; -- %s :a \\ \"", "🙂", "?"]
)
def test_any_text_is_kept_and_found(board, text):
    board.claim(board.submit(text, text, mission_id=text).id, text)
    board.complete(1, text, {text: text})
    (task,) = board.tasks(mission_id=text, agent_id=text)
    assert (task.title, task.description, task.output) == (text, text, {text: text})
    assert board.send(text, text, text).text == board.messages(text)[0].text == text
    assert board.check(text, text)[0].similarity_score == 1


def test_half_a_surrogate_pair_is_replaced(board):
    assert board.submit("a\ud83db").title == "a\ufffdb"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda b: b.submit("  "), "title: is empty"),
        (lambda b: b.submit("x" * 1001), "title: .*1000 characters"),
        (lambda b: b.submit("Mend", plan={"title": "x"}), "plan.operator: is missing"),
        (lambda b: b.get(9), "no task 9"),
        (lambda b: b.get(10**30), "task_id: "),
        (lambda b: b.suggestions(1, limit=51), "limit: .*50"),
        (lambda b: b.tasks("done"), "status: .*'finished'"),
        (lambda b: b.claim(1, "ana", lease_seconds=0), "lease_seconds: "),
        (lambda b: b.cancel(1, in_favour_of=1), "cannot replace itself"),
        (lambda b: b.cancel(1, in_favour_of=9), "no task 9"),
        (lambda b: b.send("ana", "bo", ""), "text: is empty"),
        (lambda b: b.send("ana", "bo", "Hello", task_id=9), "no task 9"),
    ],
)
def test_a_wrong_argument_is_named_and_changes_nothing(call, message):
    with Board(":memory:") as board:
        task = board.submit("Mend")
        with pytest.raises(InputError, match=message):
            call(board)
        assert board.tasks() == [task]
