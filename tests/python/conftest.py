"""The tests run on the installed package: scripts/check-python. Their ground is a plane or a wall,
on which every answer follows from arithmetic."""

from pathlib import Path

import numpy as np
import pytest

from terrain import Terrain


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped:
        report.outcome = "failed"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    report = yield
    if report.skipped:
        report.outcome = "failed"
    return report


@pytest.fixture
def checkout():
    return Path(__file__).resolve().parents[2]


@pytest.fixture
def samples():
    rows, columns = np.mgrid[:20, :30]
    return 2 * columns + 3 * rows


@pytest.fixture
def plane(samples):
    """z = 2x + 3y, up to (29, 19)."""
    return Terrain.from_samples(samples)


@pytest.fixture
def points():
    return np.random.default_rng(1).uniform(0, (29, 19), (1000, 2))


@pytest.fixture
def level():
    """z = 5, up to (40, 40)."""
    return Terrain.from_samples(np.full((41, 41), 5.0))


@pytest.fixture
def walled(level):
    """The same with a wall 10 high along x = 20, which ends at y = 30."""
    level.heights[:31, 20] = 15
    return level
