from pathlib import Path

import pytest
import yaml


@pytest.fixture
def example():
    return Path(__file__).parents[2] / "examples" / "capabilities.yaml"


@pytest.fixture
def shop(example):
    """The example's utterances, by id."""
    return {
        each["id"]: each["utterances"]
        for each in yaml.safe_load(example.read_text())["capabilities"]
    }
