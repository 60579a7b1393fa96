"""The layout of who gives what to whom."""

from loop.records.plan import Plan
from loop.report.diagram import panels
from tests import samples


def test_an_edge_between_roles_joins_their_holders():
    roles = ["ann partner", "bo partner", "cy funder"]
    edges = ["funder pays partner", "partner meets partner", "cy informs funder"]
    (panel,) = panels(Plan.model_validate(samples.plan("", "x", roles, edges, [])), {"meets"}, str)
    assert [party.members for party in panel.parties] == [("cy",), ("ann", "bo")]
    assert [arrow[1:] for arrow in panel.arrows] == [(1, 2, False), (2, 2, True), (1, 1, False)]


def test_a_large_cast_is_drawn_in_panels_with_every_edge():
    roles, edges = [f"p{n} r" for n in range(9)], [f"p{n} pays p{(n * 2) % 9}" for n in range(9)]
    drawn = panels(Plan.model_validate(samples.plan("", "x", roles, edges, [])), (), str)
    assert max(len(panel.parties) for panel in drawn) == 4
    assert edges == sorted(
        " pays ".join(panel.parties[end - 1].members[0] for end in (arrow.source, arrow.target))
        for panel in drawn
        for arrow in panel.arrows
    )
