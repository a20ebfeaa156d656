"""These fixtures and hooks are shared by all the tests."""

import os
import shutil
import sys
from contextlib import closing, nullcontext
from unittest import mock

# As in arena's own commands, numpy's threads would only spin. This must come before its import.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from hypothesis import settings

from arena.common.garbage import collect_less_often
from arena.process.machine import usable_cores
from tests.scripted import ScriptedWorkspace
from tests.support import Workspace
from tests.warm.servers import ForkServers

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")
# Hundreds of commands are run, and each would compile arena again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
collect_less_often()


@pytest.fixture(scope="session", autouse=True)
def private_build_cache(tmp_path_factory):
    """Keep the tests' builds out of the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session", autouse=True)
def fork_servers(private_build_cache):
    """Give every workspace the servers from which it forks its commands and workers."""
    with closing(ForkServers()) as Workspace.servers:
        yield Workspace.servers


@pytest.fixture(autouse=True)
def unchanged_variables():
    """Undo a library's changes to the environment, which would make all later starts cold."""
    with mock.patch.dict(os.environ):
        yield


@pytest.fixture(autouse=True)
def cold_starts(request, fork_servers):
    """Start a new Python for every process of a test that is marked `cold`."""
    with fork_servers.turned_off() if request.node.get_closest_marker("cold") else nullcontext():
        yield


@pytest.fixture
def space(tmp_path):
    """Give a folder in which to run real bots and commands."""
    with Workspace(tmp_path) as workspace:
        yield workspace


@pytest.fixture
def scripted(tmp_path):
    """Give a folder whose leagues are played by scripted players, without any process."""
    return ScriptedWorkspace(tmp_path)


@pytest.fixture
def trusted_games(monkeypatch):
    """Leagues in this process do without vetting their games, which takes a second each time."""
    monkeypatch.setattr("arena.runner.screening.vet", lambda *_, **__: None)


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs playwright")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()


@pytest.fixture
def tab(browser):
    """Give a tab in which a console error, a dialog or a network request fails the test."""
    tab = browser.new_page()
    tab.trouble = trouble = []

    def note_network_request(request):
        if not request.url.startswith("file:"):
            trouble.append(request)

    tab.on("console", lambda message: trouble.append(message.text))
    for event in ("pageerror", "dialog", "requestfailed"):
        tab.on(event, lambda what: trouble.append(what))
    tab.on("request", note_network_request)
    yield tab
    tab.close()
    assert trouble == []


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    return min(8, 2 * usable_cores())  # A test spends about half of its time waiting.


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark the tests that start processes, and keep those that share a league on one worker."""
    for item in items:
        if "league" in item.fixturenames and "space" not in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group(item.path.parent.name))
        if {"space", "league", "browser"} & set(item.fixturenames):
            item.add_marker("processes")


def pytest_sessionfinish(session):
    """Fail the run if ARENA_NO_SKIPS is set and a test was skipped."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("ARENA_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nARENA_NO_SKIPS is set, so a skipped test is a failure.")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
