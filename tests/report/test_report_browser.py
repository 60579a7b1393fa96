"""The report in Chromium."""

import re
from pathlib import Path

import pytest

from loop import Reply
from tests.report.scenes import FirstChoice, make_run
from tests.samples import GOOD, LESSONS, REFERRALS, REQUEST, THREE_ATTEMPTS, batch, changed, plan

PHONE = 320
HOSTILE = (
    "</title></pre></style>\"'><script>document.title='owned'</script>"
    '<img src=x onerror="document.title=1"><a href="javascript:1">{{ 7 * 7 }}</a><!--'
)
CHINESE = "居民把坏掉的电器带到图书馆，由退休电工免费修理。"


def boxes(tab, selector):
    return tab.eval_on_selector_all(
        selector, "all => all.map(e => e.getBoundingClientRect().toJSON())"
    )


def hostile_run():
    worded = changed(LESSONS, title=HOSTILE, summary=HOSTILE + "\u202e", details={HOSTILE: HOSTILE})
    worded["edges"][0]["what"] = worded["stages"][0]["description"] = HOSTILE
    stray = changed(worded, operator=HOSTILE)
    replies = [Reply(HOSTILE + "\ud800", model=HOSTILE), batch(stray, worded, GOOD[0], GOOD[2])]
    return make_run(replies, REQUEST | {"goal": HOSTILE, "constraints": [HOSTILE]})


def awkward_run():
    """Long words, Chinese, a large cast, edges between roles, no stages, deep details."""
    names = ["社区图书馆的志愿者服务小组", "an_identifier_without_any_break_" * 3, *"abcd"]
    crowd = plan(
        CHINESE * 2,
        "co_creation",
        [*(f"{name} receiver" for name in names), "library supplier shelf"],
        [f"{names[n]} informs {names[n - 1]}" for n in range(6)] + ["receiver informs receiver"],
        [],
        summary="W" * 300,
        details={"费用": {"parts": [{"a": {"b": {"c": ["https://" + "x" * 200]}}}]}, "days": 3},
    )
    crowd["edges"][1]["what"] = CHINESE * 2
    referrals = changed(REFERRALS, facets={"duration": "weeks"})
    referrals["edges"][1] |= {"from": "provider", "to": "receiver"}
    people = [*REQUEST["participants"], *names]
    request = REQUEST | {"goal": CHINESE * 8, "participants": people, "constraints": ["W" * 200]}
    return make_run([batch(crowd, referrals, LESSONS)], request)


def fifty_run():
    plans = [
        plan(f"Option {n}", "pooling", [f"p{n} receiver", f"p{n // 5 + 50} receiver"], [], [])
        for n in range(50)
    ]
    request = {"goal": "Pair up.", "participants": [f"p{n}" for n in range(60)], "plans": 50}
    return make_run([batch(*plans)], request, policy={"frozen": True, "disguise_check": False})


def steps_run():
    return make_run([], model=FirstChoice(), strategy="steps")


def test_plans_stand_side_by_side_with_their_sections_level(visit):
    tab = visit(make_run(THREE_ATTEMPTS))
    stages = boxes(tab, ".stages")
    assert len({box["x"] for box in stages}) == 3
    assert len({box["y"] for box in stages}) == 1


def test_an_arrow_runs_from_the_giver_to_the_taker(visit):
    both_ways = changed(REFERRALS)
    both_ways["edges"].append({"from": "residents", "type": "pays", "to": "library"})
    tab = visit(make_run([batch(both_ways, *GOOD[1:])]))
    library, repairer, residents = (
        box["x"] + box["width"] / 2 for box in boxes(tab, "#plan-1 .parties p")
    )
    ends = [x for box in boxes(tab, "#plan-1 .line") for x in (box["x"], box["x"] + box["width"])]
    assert ends == pytest.approx(
        [library, repairer, repairer, residents, library, residents], abs=4
    )
    heads = tab.locator("#plan-1 .line").evaluate_all(
        """lines => lines.map(line => ['::before', '::after']
            .map(end => getComputedStyle(line, end).content != 'none'))"""
    )
    assert heads == [[False, True], [False, True], [True, False]]


def test_a_cell_opens_its_pair_in_words_and_nothing_moves(visit):
    tab = visit(make_run([batch(*GOOD)]))
    shown, cell = tab.locator("#distances .pair:visible"), tab.get_by_label("Plans 2 and 3")
    assert re.match("Plans 1 and 2: .*most alike", shown.inner_text())
    assert "Repairer as provider" in shown.locator(".shared").inner_text()
    assert "Stage 3: hand over" in shown.inner_text()
    assert "stage:3:hand_over" not in tab.inner_text("body")

    cell.scroll_into_view_if_needed()
    before = cell.bounding_box(), tab.evaluate("document.body.scrollHeight")
    cell.click()
    assert (cell.bounding_box(), tab.evaluate("document.body.scrollHeight")) == before
    assert shown.inner_text().startswith("Plans 2 and 3:")
    ringed = "all => all.map(each => getComputedStyle(each).boxShadow.includes('3px'))"
    assert tab.locator("#distances summary").evaluate_all(ringed) == [False, False, True]

    tab.keyboard.press("ArrowUp")
    assert shown.inner_text().startswith("Plans 2 and 3:")
    tab.keyboard.press("Shift+Tab")
    tab.keyboard.press("Enter")
    assert shown.inner_text().startswith("Plans 1 and 3:")


@pytest.mark.parametrize(
    ("run", "plans"), [(awkward_run, 3), (hostile_run, 3), (steps_run, 3), (fifty_run, 50)]
)
def test_a_phone_needs_no_sideways_scroll(visit, run, plans):
    tab = visit(run(), PHONE)
    tab.evaluate(
        "document.querySelectorAll('details:not([name])').forEach(each => each.open = true)"
    )
    overflowing = tab.evaluate(
        """[...document.querySelectorAll('html, .card, .box, .pair, td')]
            .filter(each => each.scrollWidth > each.clientWidth).map(each => each.innerText)"""
    )
    assert overflowing == []
    assert [box["width"] for box in boxes(tab, ".card")] == [PHONE - 32] * plans
    assert tab.locator("#distances td summary").count() == plans * (plans - 1) // 2


def test_dark_mode_is_dark_but_prints_light_with_every_pair(visit):
    def brightness(part):
        colour = tab.evaluate(f"getComputedStyle(document.body).{part}.match(/\\d+/g).map(Number)")
        return sum(colour) / 3

    tab = visit(make_run(THREE_ATTEMPTS))
    assert brightness("color") < 50 < 200 < brightness("backgroundColor")
    tab.emulate_media(color_scheme="dark")
    assert brightness("backgroundColor") < 50 < 200 < brightness("color")
    tab.emulate_media(media="print", color_scheme="dark")
    assert brightness("color") < 50 < 200 < brightness("backgroundColor")
    assert tab.locator("#distances .pair:visible").count() == 3
    assert not tab.locator("nav").is_visible()


def test_hostile_text_stays_text(visit):
    tab = visit(hostile_run())
    assert tab.locator("script, img, [onerror], a:not([href^='#'])").count() == 0
    assert tab.title().startswith("</title>")
    assert tab.locator("h1").text_content() == HOSTILE
    assert tab.locator(".card h3").first.text_content() == HOSTILE
    assert tab.locator(".reply").first.text_content() == HOSTILE + "\ufffd"
    assert "\u202e" not in tab.content()


def test_the_policy_would_stop_what_escaping_missed(visit):
    tab = visit(make_run([batch(*GOOD)]))
    path = Path("page.html")
    planted = "<script>document.title = 'owned'</script><style>h1 { display: none }</style><main>"
    path.write_bytes(path.read_bytes().replace(b"<main>", planted.encode()))
    tab.reload()
    assert tab.locator("script").count() == 1
    assert tab.title() != "owned"
    assert tab.locator("h1").is_visible()
