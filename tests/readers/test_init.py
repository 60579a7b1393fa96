import json
import shutil
from pathlib import Path

import pytest

from loop.readers.request import load_request


@pytest.mark.parametrize("example", ["tender", "sourcing", "agent", "project"])
def test_an_example_is_written_whole(cli, example):
    written = json.loads(cli("init", "work", "--example", example, "--json").stdout)
    assert Path(written["path"]) == Path("work/request.yaml")
    assert set(map(Path, written["files"])) == set(Path("work").iterdir())
    assert load_request(written["path"]).participants


def test_the_tender_has_another_winner_next_week(cli):
    def best():
        option = json.loads(cli("options", "request.yaml", "--json", "-n", "1").stdout)["options"][
            0
        ]
        return option["totals"]["cost"], {each["participant"] for each in option["quantities"]}

    cli("init", "--example", "tender")
    assert len(Path("request.yaml").read_text().splitlines()) < 40
    # Goods of 55,060, 28,920 and 41,330, and freight of 1,500, 400 and 900.
    assert best() == (128_110, {"birch", "cedar", "fir"})
    shutil.copy("bids_next_week.xlsx", "bids.xlsx")
    # Goods of 28,920, 51,975 and 48,350, and freight of 400, 2,400 EUR at 1.10, and 900.
    assert best() == (133_185, {"cedar", "dorn", "fir"})
