"""Draw the top of a run's report as docs/report.png: python docs/make_picture.py RUN

Needs Playwright for Python, and `chromium` on PATH. It looks best with the fonts Inter and Charis.
"""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from loop.report.page import page
from loop.report.story import read_story
from loop.runs.references import RUNS, find_run

WIDTH = 1280


def main(run: str) -> None:
    html = page(read_story(find_run(run, RUNS)))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": WIDTH, "height": 900}, device_scale_factor=1.5)
        tab.set_content(html)
        # Down to the first plan's diagram, or to the end of the header if there is no plan.
        last = (
            tab.locator("header.top, .card:first-child section:has(.diagram)")
            .all()[:2][-1]
            .bounding_box()
        )
        top = {"x": 0, "y": 0, "width": WIDTH, "height": last["y"] + last["height"]}
        tab.screenshot(path=Path(__file__).with_name("report.png"), full_page=True, clip=top)
        browser.close()


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
