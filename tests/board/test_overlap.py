import random

import pytest
import sqlalchemy as sa

from loop.board import Board
from loop.board._scores import action, review_bar
from loop.readers.vocabulary import load_vocabulary
from loop.records.text import words
from tests.board.samples import TASKS, plan
from tests.databases import run_sql


@pytest.fixture
def five(board):
    for task in TASKS:
        board.submit(*task)
    return board


def test_a_resubmission_is_referenced_with_its_owner(five):
    five.claim(1, "ana")
    best = five.suggestions(five.submit(*TASKS[0]).id)[0]
    assert (best.task_id, best.candidate_task_id, best.similarity_score) == (6, 1, 1)
    assert (best.candidate_status, best.candidate_claimed_by_agent_id) == ("claimed", "ana")
    assert five.suggestions(6)[0].id == best.id != five.suggestions(1)[0].id


@pytest.mark.parametrize(
    ("title", "description", "expected"),
    [
        ("Fixing login timeouts", f"{TASKS[0][1]} Urgent.", "reference"),
        ("Login times out on Safari", "The session expires and the draft is lost.", "review"),
        ("LoginTimeout", "", "review"),
        ("Fix the typo in the footer", "Users noticed it.", "proceed"),
    ],
)
def test_the_bands_fit_a_board_of_five(five, title, description, expected):
    best = five.check(title, description)[0]
    assert (best.candidate_task_id, best.suggested_action) == (1, expected)


def test_band_edges():
    edges = {0.499: "proceed", 0.5: "review", 0.8: "review", 0.801: "reference"}
    assert {score: action(score) for score in edges} == edges


def test_a_check_adds_nothing_and_scores_as_a_submission(five):
    work = "Safari login", "Drafts and invoices vanish."
    checked = five.check(*work)
    assert len(five.tasks()) == 5
    assert checked[0].task_id is None
    assert checked[0].evidence == "Both mention login, safari, drafts."
    submitted = five.suggestions(five.submit(*work).id)
    assert [s.similarity_score for s in checked] == [s.similarity_score for s in submitted]


def test_unrelated_work_and_an_empty_board_give_nothing(board):
    assert board.check("Plant tulips") == []
    assert board.suggestions(board.submit(*TASKS[0]).id) == []
    assert board.check("Plant the tulips") == []


def test_another_connection_sees_a_task_at_once(five, db):
    with Board(db) as other:
        assert other.check("修理居民的水壶") == []
        five.submit("帮居民修理水壶")
        assert other.check("修理居民的水壶")[0].candidate_task_id == 6


def test_a_one_word_task_is_no_copy_of_a_longer_one(five):
    five.submit("Safari")
    scores = {each.candidate_task_id: each.similarity_score for each in five.suggestions(1)}
    assert scores[6] < 0.5


def test_a_series_asks_for_no_review_but_a_copy_in_it_is_found(board):
    for name in words("mail chat news help print search editor sync feeds places tabs forms"):
        board.submit(f"Port {name} strings to Fluent")
    assert {s.suggested_action for s in board.check("Port calendar strings to Fluent")} == {
        "proceed"
    }
    best = board.check("Port the chat strings to Fluent")[0]
    assert (best.candidate_task_id, best.suggested_action) == (2, "reference")


def test_copies_are_found_past_the_reading_budget_and_no_score_depends_on_the_limit():
    rng, vocabulary = random.Random(0), [f"w{i}" for i in range(40)]
    texts = [" ".join(rng.sample(vocabulary, 20)) for _ in range(400)]
    with Board(":memory:") as board:
        for text in texts:
            board.submit(text)
        for number in range(1, 400, 40):
            many = board.check(texts[number - 1], limit=50)
            scores = [each.similarity_score for each in many]
            assert (many[0].candidate_task_id, scores[0], len(many)) == (number, 1, 50)
            assert scores == sorted(scores, reverse=True)
            assert board.check(texts[number - 1], limit=1) == many[:1]


def test_plans_are_compared_by_structure_whatever_the_words(five):
    five.submit("Kettle school", plan=plan())
    (same,) = five.check("Weekend course", plan=plan())
    assert (same.candidate_task_id, same.suggested_action) == (6, "reference")
    assert "5 of 5 structural markers, and both involve ana, residents" in same.evidence
    for other in (plan("bo", "pupils"), plan(operator="x", edge="y", action="z")):
        assert five.check("Weekend course", plan=other)[0].suggested_action == "proceed"


def test_a_symmetric_edge_matches_either_way_round(board):
    one = plan(edge=min(load_vocabulary(None).symmetric))
    board.submit("Kettle school", plan=one)
    turned = one | {"edges": [one["edges"][0] | {"from": "residents", "to": "ana"}]}
    assert board.check("Weekend course", plan=turned)[0].similarity_score == 1


def test_embeddings_find_a_paraphrase_among_tasks_submitted_without_them(five, db):
    work = "Night mode", "Black backgrounds for late reading."
    assert five.check(*work) == []
    with Board(db, embed=True) as board:
        found = board.check(*work)
        assert found[0].candidate_task_id == 4
        assert "closeness in meaning" in found[0].evidence
        assert board.check(*work) == found
        assert board.suggestions(board.submit(*TASKS[1]).id)[0].suggested_action == "reference"


def test_an_old_task_that_shares_no_word_is_found_by_its_stored_embedding(db, monkeypatch):
    with Board(db, embed=True) as board:
        for task in TASKS:
            board.suggestions(board.submit(*task).id)
        monkeypatch.setattr("loop.board._overlap._NEWEST_IDS", sa.select(sa.literal(5)))
        assert board.check("Night mode", "Black backgrounds at bedtime.")[0].candidate_task_id == 4


@pytest.mark.parametrize(
    ("leads", "expected"),
    [
        ([0.1] * 149, 0.36),
        ([0.1] * 150 + [0.3] * 50, 0.3),
        ([0.1] * 200, 0.27),
        ([0.9] * 200, 0.42),
    ],
)
def test_the_bar_is_the_lead_that_a_fifth_of_many_tasks_reach_within_bounds(leads, expected):
    assert review_bar(0.2, leads) == pytest.approx(0.2 + expected)


def test_a_board_learns_its_bar_from_the_tasks_compared_by_meaning(five, db, monkeypatch):
    monkeypatch.setattr("loop.board._scores._ENOUGH_LEADS", 5)
    work = "Safari drops drafts", "People are signed out."
    with Board(db, embed=True) as board:
        before = board.check(*work)[0].similarity_score
        assert run_sql(db, "SELECT count(lead) FROM planloop_tasks") == [(0,)]
        for task in board.tasks():
            board.suggestions(task.id)
        after = board.check(*work)[0].similarity_score
        assert before < after == board.suggestions(board.submit(*work).id)[0].similarity_score
