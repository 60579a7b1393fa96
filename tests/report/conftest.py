import os
import re
import shutil
from html import unescape
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture
def read(cli):
    """The words on a run's page."""

    def words(run, *flags):
        assert cli("report", run, "-o", "page.html", *flags).exit_code == 0
        html = Path("page.html").read_text(encoding="utf-8")
        return " ".join(unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]+>", " ", html)).split())

    return words


@pytest.fixture
def screen(cli):
    """The words that a command prints."""
    return lambda *arguments: " ".join(cli(*arguments).stdout.split())


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("No chromium on PATH. On Debian: apt-get install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, cli):
    """Open a run's report offline. The page may ask for nothing, and complain of nothing."""
    context = browser.new_context(offline=True)
    tab, path, noise = context.new_page(), Path("page.html").resolve(), []
    tab.on("request", lambda sent: sent.url == path.as_uri() or noise.append(sent.url))
    tab.on("console", lambda message: noise.append(message.text))

    def open_report(run, width=1280):
        assert cli("report", run, "-o", path, "--everyone").exit_code == 0
        tab.set_viewport_size({"width": width, "height": 800})
        tab.goto(path.as_uri())
        assert noise == []
        return tab

    yield open_report
    context.close()
