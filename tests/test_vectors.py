import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from loop.errors import InputError
from loop.vectors import embed

TEXTS = ["My bicycle has a flat tyre", "The bike's wheel is punctured", "Bake a lemon cake"]


def test_rows_have_unit_length_and_follow_meaning():
    vectors = embed(TEXTS)
    assert (vectors.shape, vectors.dtype) == ((3, 384), np.float32)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert vectors[0] @ vectors[1] > 0.5 > 0.2 > vectors[0] @ vectors[2]


def test_a_row_does_not_depend_on_its_neighbours_or_its_thread():
    with ThreadPoolExecutor(3) as pool:
        alone = np.vstack(list(pool.map(lambda text: embed([text]), TEXTS)))
    assert alone == pytest.approx(embed(TEXTS), abs=1e-5)


def test_empty_long_and_ill_formed_texts_get_a_vector():
    assert embed([]).shape == (0, 384)
    assert np.isfinite(embed(["", "word " * 5000, "half a pair \ud83d"])).all()


def test_a_missing_extra_names_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "numpy", None)
    with pytest.raises(InputError, match=r'pip install ".\[embed\]"'):
        embed(TEXTS)


def test_a_failed_download_says_what_to_do(tmp_path):
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    code = "from loop.vectors import embed; embed(['a'])"
    done = subprocess.run([sys.executable, "-c", code], env=offline, capture_output=True, text=True)
    last = done.stderr.splitlines()[-1]
    assert last.startswith("loop.errors.PlanLoopError: The embedding model")
    assert "HF_HOME" in last
