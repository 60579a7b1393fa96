"""Vocabularies that extend others."""

from pathlib import Path

import pytest

from loop import InputError, PlanLoop, replay
from loop.checks.judged.labels import map_label
from loop.readers.vocabulary import load_vocabulary
from loop.testing import ScriptedModel
from tests.samples import GOOD, REQUEST


def saved(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)
    return Path(path)


def test_an_extension_adds_labels_and_changes_only_what_it_names():
    base = load_vocabulary("procurement")
    mine = load_vocabulary(
        saved(
            "mine.yaml",
            """
            Extends: procurement
            operators:
              auction: {means: Sellers bid., needs: {supplier: 3}}
              Dual-Source: {Synonyms: hedge, needs: {supplier: {at_least: 2, at_most: 2}}}
              buy: Bought outright.
            roles:
            facets: {transport: [road, barge]}
            """,
        )
    )
    assert list(mine.operators) == [*base.operators, "auction"]
    dual, before = mine.operators["dual_source"], base.operators["dual_source"]
    assert (dual.means, dual.outline) == (before.means, before.outline)
    assert dual.synonyms == [*before.synonyms, "hedge"]
    assert str(dual.needs["supplier"]) == "exactly 2"
    assert mine.operators["buy"].means == "Bought outright."
    assert mine.operators["buy"].outline == base.operators["buy"].outline
    assert (mine.name, mine.roles) == ("custom", base.roles)
    assert mine.facets == {**base.facets, "transport": ["road", "barge"]}


def test_a_word_that_the_extension_claims_stops_being_an_inherited_synonym():
    mine = load_vocabulary({"extends": "procurement", "operators": {"lease": "Paid monthly."}})
    assert map_label(mine, "operator", "leasing") == "lease"
    assert list(mine.collisions()) == []


def test_paths_start_at_each_file_and_replay_needs_none_of_them():
    base = saved("words/base/b.yaml", "{extends: collaboration, roles: {patron: Lends a name.}}")
    mine = saved("words/a.yaml", "{extends: base/b.yaml, name: ours}")
    assert "patron" in load_vocabulary(mine).roles
    result = PlanLoop(model=ScriptedModel([GOOD]), vocabulary=mine).run(REQUEST)
    base.unlink()
    mine.unlink()
    assert replay(result.path).status == "verified"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("extends: ./a.yaml", "a.yaml, line 1, extends: './a.yaml' leads in a circle"),
        ("extends: b.yaml", "b.yaml, line 1, extends: 'a.yaml' leads in a circle"),
        ("extends: procurment", "line 1, extends: No built-in .* Did you mean 'procurement'"),
        ("extends: gone.yaml", "line 1, extends: gone.yaml: cannot be read"),
        ("extends: [software, procurement]", "should be one built-in"),
        ("extends: software\nroles: [a]", "line 2, roles: should be a mapping"),
        ("extends: software\nroles:\n  x: {mens: y}", "line 3, .* Did you mean 'means'"),
        (
            "extends: procurement\noperators:\n  buy: {needs: {suplier: 1}}",
            "line 3, operators.buy.needs.suplier: .* Did you mean 'supplier'",
        ),
        (
            "extends: procurement\noperators: {buy: {needs: {buyer: {at_least: 2, at_most: 1}}}}",
            "at_least is above at_most",
        ),
    ],
)
def test_a_mistake_names_its_place(text, message):
    saved("b.yaml", "extends: a.yaml")
    with pytest.raises(InputError, match=message):
        load_vocabulary(saved("a.yaml", text))


def test_an_operator_without_needs_is_logged_as_it_always_was():
    assert all("needs" not in each for each in load_vocabulary(None).plain["operators"].values())
