"""These tests run on Linux and drive arena under Wine. `make test-windows` runs them."""

import shutil
import tempfile
from pathlib import Path

import pytest

from tests.windows import wine
from tests.windows.support import WindowsWorkspace


@pytest.fixture(scope="session")
def running_wine():
    """Keep Wine running, after installing what it lacks."""
    if reason := wine.obstacle():
        pytest.skip(reason)
    with wine.running():
        yield


def _workspace():
    # Code page 1252 has ë, but not Ł.
    folder = Path(tempfile.mkdtemp(prefix="Zoë Łuk ", dir=wine.DRIVE_C))
    try:
        with WindowsWorkspace(folder) as workspace:
            yield workspace
    finally:
        shutil.rmtree(folder)


@pytest.fixture
def windows(running_wine):
    """Give a `WindowsWorkspace`, whose processes and files are removed after the test."""
    yield from _workspace()


@pytest.fixture(scope="module")
def shared_windows(running_wine):
    """Give a module one `WindowsWorkspace`. Mark its tests with one `xdist_group` to share it."""
    yield from _workspace()
