import os

import pytest
from hypothesis import settings

from arena.process.machine import usable_cores
from tests.scripted import ScriptedWorkspace
from tests.support import Workspace

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")
# Hundreds of commands are run, and each would compile arena again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture(scope="session", autouse=True)
def private_build_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def space(tmp_path):
    with Workspace(tmp_path) as workspace:
        yield workspace


@pytest.fixture
def scripted(tmp_path):
    return ScriptedWorkspace(tmp_path)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    return min(8, 2 * usable_cores())  # A test spends about half of its time waiting.


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "league" in item.fixturenames and "space" not in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group(item.path.parent.name))  # It is played once.
        if {"space", "league", "browser"} & set(item.fixturenames):
            item.add_marker("processes")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("ARENA_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nARENA_NO_SKIPS is set, so a skipped test is a failure.")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
