import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress

from loop.board import Board, Conflict

# A fresh interpreter for each of 16 workers would spend longer importing than racing.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["loop.board", "alembic.command", "psycopg", "pytest"])


def drain(db, agent, start):
    with Board(db) as board:
        start.wait(60)
        return [task.id for task in iter(lambda: board.claim_next(agent), None)]


def open_and_submit(db, start):
    start.wait(60)
    with Board(db) as board:
        return board.submit("Mend the kettle").id


def hold(db, holding):
    with Board(db) as board:
        board.claim(1, "doomed", lease_seconds=0.3)
        holding.set()
        time.sleep(60)


def race(count, job, arguments):
    with PROCESSES.Manager() as manager, ProcessPoolExecutor(count, PROCESSES) as pool:
        start = manager.Barrier(count)
        futures = [pool.submit(job, *arguments(i), start) for i in range(count)]
        return [future.result() for future in futures]


def test_sixteen_processes_claim_each_of_two_hundred_tasks_once(board, db):
    for number in range(200):
        board.submit(f"Job {number}")
    claims = race(16, drain, lambda i: (db, f"agent{i}"))
    assert sorted(each for won in claims for each in won) == list(range(1, 201))
    assert {task.id: task.claimed_by_agent_id for task in board.tasks()} == {
        each: f"agent{i}" for i, won in enumerate(claims) for each in won
    }


def test_processes_may_start_one_new_database_together(db):
    assert sorted(race(6, open_and_submit, lambda _: (db,))) == [1, 2, 3, 4, 5, 6]


def test_a_killed_holders_task_comes_back(board, db):
    board.submit("Mend")
    holding = PROCESSES.Event()
    holder = PROCESSES.Process(target=hold, args=(db, holding))
    holder.start()
    assert holding.wait(60)
    holder.kill()
    holder.join()
    time.sleep(0.35)
    assert board.claim_next("heir").id == 1


def test_threads_share_one_board_and_one_wins_each_task(board):
    def work(agent):
        won = []
        for task_id in range(1, 21):
            with suppress(Conflict):
                won.append(board.claim(task_id, agent).id)
        assert board.suggestions(board.submit("Mend the kettle").id)
        return won

    for _ in range(20):
        board.submit("Mend the kettle")
    with ThreadPoolExecutor(12) as pool:
        claims = pool.map(work, [f"agent{i}" for i in range(12)])
        assert sorted(each for won in claims for each in won) == list(range(1, 21))
