import os

import pytest
from hypothesis import settings

from tests.support import Workspace

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def private_build_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def space(tmp_path):
    with Workspace(tmp_path) as workspace:
        yield workspace


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("ARENA_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nARENA_NO_SKIPS is set, so a skipped test is a failure.")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
