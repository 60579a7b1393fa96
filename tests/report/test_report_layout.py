"""The report of a sourcing decision in Chromium: on phones, on paper, and its links."""

import re
from io import BytesIO

import pytest
from pypdf import PdfReader

from tests.report import scenes
from tests.samples import GOOD, batch, changed

OVERFLOWING = """[...document.querySelectorAll('html, .card, .box, .pair, .plot, td, h4')]
    .filter(each => each.scrollWidth > each.clientWidth).map(each => each.innerText)"""
BROKEN_WORDS = """() => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), broken = []
    while (walker.nextNode()) {
        const node = walker.currentNode, range = new Range()
        if (node.parentElement.closest('pre, code, .unseen')) continue
        for (const word of node.data.matchAll(/[A-Za-z]+|[0-9][0-9,]+[0-9]/g)) {
            range.setStart(node, word.index), range.setEnd(node, word.index + word[0].length)
            const rows = [...range.getClientRects()].map(box => Math.round(box.bottom / 8))
            if (Math.max(...rows) - Math.min(...rows) > 1) broken.push(word[0])
        }
    }
    return broken
}"""
SMALLEST_POINTS = """0.75 * Math.min(...[...document.querySelectorAll('body *')]
    .filter(each => each.checkVisibility() && !each.children.length && each.textContent.trim())
    .map(each => parseFloat(getComputedStyle(each).fontSize)))"""


def pages(tab):
    return [
        " ".join(p.extract_text().split()) for p in PdfReader(BytesIO(tab.pdf(format="A4"))).pages
    ]


@pytest.mark.parametrize("scene", [scenes.crowded, scenes.thread, scenes.awarded, scenes.replanned])
def test_nothing_is_cut_off_and_no_word_is_broken(visit, scene):
    tab = visit(scene())
    for media, width in [("screen", 320), ("screen", 390), ("screen", 1100), ("print", 703)]:
        tab.emulate_media(media=media)
        tab.set_viewport_size({"width": width, "height": 800})
        assert (tab.evaluate(OVERFLOWING), tab.evaluate(BROKEN_WORDS)) == ([], []), width


def test_the_first_page_is_used_however_tall_the_plans_are(visit):
    tall = [changed(plan, summary=plan["summary"] + " And so on." * 120) for plan in GOOD]
    assert "Saturday repairs, in brief." in pages(visit(scenes.make_run([batch(*tall)])))[0]


def test_paper_opens_with_the_decision_and_loses_no_stage(visit):
    tab = visit(scenes.thread())
    tab.emulate_media(media="print")
    printed = pages(tab)
    assert "The line stops on day 35." in printed[0]
    assert "Cheapest: 1.1, 13,000 less" in printed[0]
    assert re.search("Constraint: No supplier .* Digest of the choice: .* Signed Date$", printed[0])
    assert [
        page for page in printed if re.match("(?i)stages|what it rests on|who gives", page)
    ] == []
    assert tab.evaluate(SMALLEST_POINTS) >= 8.5
    assert " ".join(printed).count("The plant inspects each delivery.") == 5


def test_a_large_award_has_one_page_to_sign_and_every_line_within_the_margins(visit):
    tab = visit(scenes.large(), 703)
    tab.emulate_media(media="print")
    assert tab.evaluate("document.documentElement.scrollWidth") == 703
    assert tab.evaluate(SMALLEST_POINTS) >= 8.5
    first, *rest = pages(tab)
    # Half the lines are in EUR: 100 x 12,500 x 17.35 x (1 + 1.08).
    assert re.search("45,110,000 USD.* Brightwater Industrial 29.* Signed Date$", first)
    with_lines = [page for page in rest if "Gasket" in page and "12,500" in page]
    assert sum(page.count("12,500") for page in with_lines) == 200
    assert all(re.search("Line Item Supplier Quantity", page) for page in with_lines)


def test_cards_lead_to_their_sources_and_participants(visit):
    tab = visit(scenes.thread())
    astray = """all => all.map(a => a.hash.slice(1)).filter(id => !document.getElementById(id))"""
    assert tab.locator("a").evaluate_all(astray) == []
    ids = tab.locator("[id]").evaluate_all("all => all.map(each => each.id)")
    assert len(ids) == len(set(ids))
    card = tab.locator(".card").first
    card.get_by_role("link", name="call_notes").click()
    assert tab.locator(":target mark:visible").inner_text() == scenes.OFFER
    card.get_by_role("link", name="Corvo Metals").first.click()
    assert "a 30% deposit" in tab.locator(":target").inner_text()


def test_the_plot_puts_the_cheap_plan_low_and_the_quick_one_left(visit):
    dots = visit(scenes.sourced()).locator(".plot circle")
    cheap, split, beaten, quick = (dot.bounding_box() for dot in dots.all())
    assert quick["x"] < split["x"] < beaten["x"] < cheap["x"]
    assert quick["y"] < beaten["y"] < split["y"] < cheap["y"]
    assert [dot.get_attribute("class") for dot in dots.all()] == ["dot", "dot", "beaten", "dot"]
