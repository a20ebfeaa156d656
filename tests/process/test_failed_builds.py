"""These tests say which failed builds are run again."""

import os

import pytest

from arena.process import build, failed_builds
from arena.process.installs import Install
from arena.process.launcher import Launcher
from arena.process.usage import NOTHING, Thread
from arena.records.bots import Bot, Hosting
from arena.records.games import BotError


@pytest.fixture(scope="module")
def launcher():
    with Launcher(Hosting(sandbox=False)) as launcher:
        yield launcher


@pytest.fixture
def fail(launcher, tmp_path, monkeypatch):
    """Give a function that asks for a failing build. It returns the runs and the problem."""
    runs = tmp_path / "runs"
    for folder in ("bot", "bin"):
        (tmp_path / folder).mkdir()
    monkeypatch.setattr(failed_builds, "_INSTALL_FOLDERS", [tmp_path / "bin"])
    monkeypatch.setattr(failed_builds, "out_of_memory_kills", lambda: 0)

    def fail(command, files="first", rebuild=False, retry=False):
        command = f"echo >> {runs}; {command}"
        bot = Bot("bot", files, files, "true", command, (), (), None, None)
        with pytest.raises(BotError) as caught:
            build.built_folder(bot, tmp_path / "bot", launcher, lambda: None, rebuild, retry=retry)
        return len(runs.read_text()), caught.value.problem

    return fail


def test_an_endless_build_is_waited_for_only_once(fail, monkeypatch):
    monkeypatch.setattr(build, "BUILD_SECONDS", 0)
    monkeypatch.setattr(build, "_CHECK_EVERY", 1)
    runs, problem = fail("sleep 9999")
    runs_later, recalled = fail("sleep 9999")
    assert runs == runs_later == 1
    assert recalled.cause == problem.cause == "its build took over 0 s"
    assert "--redo" in recalled.detail


def test_what_makes_a_failed_build_run_again(fail, tmp_path):
    command = "echo no such header; exit 1"
    assert fail(command)[0] == fail(command)[0] == 1
    assert fail(command)[1].quote == "no such header"
    assert fail(command, rebuild=True)[0] == 2
    assert fail(command, retry=True)[0] == 3
    assert fail(command, files="changed")[0] == 4
    os.utime(tmp_path / "bin", (1, 1))  # Some program has been installed.
    assert fail(command)[0] == fail(command)[0] == 5


def test_a_new_toolchain_is_tried_and_hides_none_of_the_systems_programs(
    fail, tmp_path, monkeypatch
):
    command = "rare; uname; exit 1"
    assert fail(command)[0] == 1
    (tmp_path / "conda").mkdir()
    for name in ("rare", "uname"):
        (tmp_path / "conda" / name).write_text(f"#!/bin/sh\necho other {name}")
        (tmp_path / "conda" / name).chmod(0o755)
    installs = [Install(program=tmp_path / "conda/rare", paths=())]
    for module in ("launcher", "failed_builds"):
        monkeypatch.setattr(f"arena.process.{module}.toolchains_for_builds", lambda: installs)
    runs, problem = fail(command)
    assert runs == 2 and "other rare" in problem.output and "other uname" not in problem.output


@pytest.mark.parametrize("command", ["kill -9 $$", "echo cc: No space left on device; exit 1"])
def test_a_failure_of_the_machine_is_not_remembered(fail, command):
    assert [fail(command)[0], fail(command)[0]] == [1, 2]


def test_a_build_is_not_charged_for_waiting_for_a_core():
    def charged(cpu, is_runnable):
        usage = NOTHING._replace(cpu=cpu, threads={1: Thread(0, 0, is_runnable)})
        return build._seconds_to_charge(1.0, NOTHING, usage)

    assert [charged(0, False), charged(0.5, True), charged(8, True), charged(0, True)] == [
        1,
        0.5,
        1,
        0.25,
    ]
