"""Short seeded rounds of benchmarks/soak.py and benchmarks/fuzz.py."""

import pytest

from benchmarks.fuzz import READERS, case
from benchmarks.soak import FAULTS, soak


def test_runs_against_a_failing_server_end_replay_and_release_what_they_held(tmp_path):
    found = soak(tmp_path, waves=1, size=60)
    assert set(found.calls) == {"sound", *FAULTS}
    assert found.replays == {"verified": 60}
    assert found.outcomes["passed"] > 30
    assert found.waves[0].threads > found.before.threads >= found.closed.threads
    assert found.waves[0].handles > found.before.handles >= found.closed.handles


@pytest.mark.parametrize("reader", READERS, ids=lambda reader: reader.__name__)
def test_damaged_input_is_used_or_refused(reader):
    outcomes = {case(reader, seed) for seed in range(12)}
    assert len(outcomes) > 1, "The damage should lead to more than one outcome."
