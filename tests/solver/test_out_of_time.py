"""What is said of a tender when nothing could be proven."""

import pytest

import loop
from loop.runtime import why
from loop.solver import search, shortlist
from loop.solver.questions import Found, Search
from tests.solver.brute import problem_of
from tests.solver.brute_tenders import awards, random_tender
from tests.solver.test_brute_force import within
from tests.tenders import FASTENERS, saved, tender


@pytest.fixture
def _too_large(monkeypatch):
    monkeypatch.setattr(search, "_MOST_PIECES", 0)


def test_with_no_time_there_is_still_an_award_and_none_is_called_the_best(cli):
    found = loop.options(FASTENERS, seconds=1e-9, limits={"suppliers": 2})
    for answer in (found, *found.scenarios.values()):
        assert (answer.status, answer.complete, answer.best) == ("feasible", False, {})
    assert found.options[0].gap is not None
    assert found.notes[0] == "What the limit on suppliers costs was not proven in the time."
    said = " ".join(cli("options", saved(FASTENERS), "--seconds", "1e-9").stdout.split())
    assert "not proven the best" in said
    assert "found in the time given" in said


@pytest.mark.usefixtures("_too_large")
@pytest.mark.parametrize("seed", range(40))
def test_a_guess_is_within_its_gap(seed):
    request = random_tender(seed)
    measures = {name: of | {"prefer": None} for name, of in request["measures"].items()}
    request["measures"] = {name: of for name, of in measures.items() if of.keys() - {"prefer"}}
    limits = {(n, side): of[side] for n, of in measures.items() for side in of if "at_" in side}
    costs = [totals["cost"] for _, totals in within(limits, awards(request))]
    found = search.solve(problem_of(request), 3, 60)
    assert bool(found.options) == bool(costs)
    for option in found.options:
        assert option.totals["cost"] * (1 - option.gap / 100) <= min(costs)


def test_an_unproven_worth_is_a_note_with_what_is_certain(monkeypatch):
    prove = Search.options

    def with_a_limit(self, *arguments):
        is_limited = self.problem.measures["suppliers"].at_most
        return prove(self, *arguments) if is_limited else Found([], False, "Time ran out")

    monkeypatch.setattr(Search, "options", with_a_limit)
    found = loop.options(FASTENERS, limits={"suppliers": 1})
    said = "What the limit on suppliers costs was not proven in the time: at least 100 USD."
    assert (found.worth, found.notes) == ({}, [said])


@pytest.mark.usefixtures("_too_large")
def test_why_gives_no_unproven_difference_as_a_fact(cli):
    found = loop.why(FASTENERS, "cove")
    assert (found.used, found.difference, found.price_cut) == (False, None, None)
    said = " ".join(cli("why", saved(FASTENERS), "cove").stdout.split())
    assert said.startswith("Cove is not in the option found in the time.")
    assert "20 USD worse, going by what was found in the time." in said


def test_why_changes_sides_if_the_second_search_does_better(monkeypatch):
    second, first = loop.options(FASTENERS).options[:2]
    answer = loop.options(FASTENERS, 1)
    answers = [[first.model_copy(update={"gap": 5})], [second]]
    monkeypatch.setattr(
        why, "best_of", lambda *_, **__: answer.model_copy(update={"options": answers.pop(0)})
    )
    found = loop.why(FASTENERS, "cove")
    best, other = found.best.options[0], found.other.options[0]
    assert (found.used, best.totals["cost"], best.gap) == (False, 1950, 5)
    assert other.totals["cost"] == 1970


def test_a_crowd_is_first_tried_with_one_bid_for_each_line(monkeypatch):
    monkeypatch.setattr(shortlist, "_CROWD", 0)

    def first(**ash):
        problem = problem_of(
            tender(suppliers=[{"id": "ash", **ash}, {"id": "bay"}, {"id": "cove"}])
        )
        return next(shortlist.shortlist(problem, list(problem.market.bids)).selections())

    assert first() == [("ash", "bolt"), ("bay", "nut")]
    assert first(min_order=1001) == first(capacity=999) == [("bay", "bolt"), ("bay", "nut")]
