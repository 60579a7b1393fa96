import shutil
from pathlib import Path

import pytest

from tests.golden.record import CURRENT, record_threads


@pytest.fixture(scope="session")
def current(tmp_path_factory):
    """This release's golden threads. Until it is released, they are recorded here."""
    if CURRENT.exists():
        return CURRENT
    record_threads(folder := tmp_path_factory.mktemp("golden"))
    return folder


@pytest.fixture
def golden(request):
    """Copy a scene, such as `0.2.0/limits` or this release's `award`, and list its runs."""

    def copy(name):
        base = CURRENT.parent if "/" in name else request.getfixturevalue("current")
        is_one = (base / name / "events.jsonl").exists()
        shutil.copytree(base / name, "runs/one" if is_one else "runs")
        return sorted(log.parent for log in Path("runs").glob("*/events.jsonl"))

    return copy
