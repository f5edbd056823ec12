import numpy as np
import pytest


def numpy_life(cells, generations=1, wraps=True):
    """Life in NumPy alone, as the judge."""
    cells = np.asarray(cells, np.uint8)
    for _ in range(generations):
        padded = np.pad(cells, 1, "wrap" if wraps else "constant")
        block = np.lib.stride_tricks.sliding_window_view(padded, (3, 3)).sum(axis=(2, 3))
        cells = ((block == 3) | (block == 4) & (cells == 1)).astype(np.uint8)
    return cells


@pytest.fixture
def judge():
    return numpy_life


@pytest.fixture
def soup():
    return np.random.default_rng(1).random((71, 133)) < 0.4


@pytest.fixture(autouse=True)
def in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
