"""The report in Firefox, where that is installed. Playwright cannot drive a stock one."""

import base64
import re
import shutil
from io import BytesIO
from pathlib import Path

import pytest
from pypdf import PdfReader

from tests.report import scenes
from tests.report.test_report_browser import awkward_run, hostile_run
from tests.report.test_report_layout import BROKEN_WORDS, OVERFLOWING

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
pytestmark = [
    pytest.mark.skipif(not FIREFOX, reason="No Firefox on PATH."),
    pytest.mark.filterwarnings("ignore:'telnetlib' is deprecated"),
]


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    from marionette_driver.marionette import Marionette

    folder = tmp_path_factory.mktemp("firefox")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MOZ_DISABLE_NONLOCAL_CONNECTIONS", "1")
        driver = Marionette(
            bin=FIREFOX, headless=True, port=0, workspace=folder, gecko_log=str(folder / "log")
        )
    driver.start_session()
    yield driver
    driver.cleanup()


@pytest.fixture
def show(firefox, cli):
    """Open a run's report, and give a way to evaluate an expression there."""

    def open_report(run, width=None):
        assert cli("report", run, "-o", "page.html", "--everyone").exit_code == 0
        # No window can be as narrow as a phone, but a frame can.
        Path("frame.html").write_text(f'<iframe src="page.html" width="{width}" height="800">')
        firefox.navigate(Path("frame.html" if width else "page.html").resolve().as_uri())
        if width:
            firefox.switch_to_frame(0)
        return lambda expression: firefox.execute_script(f"return {expression}")

    return open_report


@pytest.mark.parametrize("scene", [scenes.thread, scenes.awarded, scenes.replanned, awkward_run])
def test_nothing_is_cut_off(show, scene):
    run = scene()
    for width in (320, 1100):
        evaluate = show(run, width)
        assert (evaluate("innerWidth"), evaluate(OVERFLOWING)) == (width, [])
        assert scene is awkward_run or evaluate(f"({BROKEN_WORDS})()") == []


def test_a_cell_opens_its_pair_and_no_other(show, firefox):
    evaluate = show(scenes.thread(), 1100)
    firefox.find_element("css selector", "[aria-label^='Plans 1.1 and 2.1']").click()
    (shown,) = evaluate(
        """[...document.querySelectorAll('.pair')]
            .filter(pair => pair.checkVisibility({visibilityProperty: true}))
            .map(pair => pair.innerText)"""
    )
    assert re.match(r"(?s)Plans 1.1 and 2.1:.*106,000\s+119,000\s+\+13,000", shown)


def test_hostile_text_stays_text(show):
    evaluate = show(hostile_run())
    assert evaluate("document.querySelectorAll('script, img, [onerror]').length") == 0
    assert evaluate("document.title").startswith("</title>")


def test_paper_opens_with_the_decision_alone(show, firefox):
    show(scenes.awarded())
    printed = firefox._send_message("WebDriver:Print", {}, key="value")  # It has no method.
    first, second, *_ = PdfReader(BytesIO(base64.b64decode(printed))).pages
    assert re.search(
        r"(?s)3,261.48.*Rhein doubled its prices.*Signed\s*Date\s*$", first.extract_text()
    )
    assert second.extract_text().startswith("How it came about")
