"""Draw docs/report.png from examples/tender: python docs/make_picture.py

Needs Playwright for Python, and `chromium` on PATH. It looks best with the fonts Inter and Charis.
"""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

import loop
from loop.report.page import page
from loop.report.story import read_story
from loop.runs.references import find_run

DOCS = Path(__file__).resolve().parent
WIDTH = 1100


def report(folder: Path) -> str:
    """A choice, the next week's prices, and a second choice."""
    shutil.copytree(DOCS.parent / "examples" / "tender", folder)
    runs = folder / "runs"
    first = loop.PlanLoop(model="none", runs=runs).run(folder / "request.yaml")
    loop.choose(first, 1, by="Purchasing", reason="The cheapest.", runs=runs)
    (folder / "bids_next_week.xlsx").replace(folder / "bids.xlsx")
    later = loop.update(first, runs=runs)
    loop.choose(later, 1, by="Purchasing", reason="The cheapest at the new prices.", runs=runs)
    return page(read_story(find_run(first, runs)))


def main() -> None:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": WIDTH, "height": 900}, device_scale_factor=1.5)
        tab.set_content(report(Path(folder, "tender")))
        bottom = tab.evaluate("document.querySelector('#timeline').getBoundingClientRect().bottom")
        tab.set_viewport_size({"width": WIDTH, "height": round(bottom) + 24})
        tab.screenshot(path=DOCS / "report.png")


if __name__ == "__main__":
    main()
