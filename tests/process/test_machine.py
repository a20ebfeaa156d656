"""arena keeps to the machine's limits, warns of its gaps, and gives programs what they expect."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from arena.process import machine, system
from arena.process.launcher import Launcher
from arena.process.system.unix import measuring
from arena.records.bots import Hosting
from tests.support import BOTS, RANDOM, needs, needs_linux, needs_sandbox


@needs_linux
@pytest.mark.parametrize(
    ("groups", "files"),
    [
        (
            "0::/a/b",
            {"a/cpu.max": "250000 100000", "a/b/cpu.max": "max 100000", "memory.max": 2**30},
        ),
        (
            "2:cpu,cpuacct:/x\n1:memory:/x",
            {
                "cpu,cpuacct/cpu.cfs_quota_us": 200_000,
                "cpu,cpuacct/cpu.cfs_period_us": 100_000,
                "memory/x/memory.limit_in_bytes": 2**30,
            },
        ),
    ],
)
def test_workers_fit_a_containers_limits(scripted, monkeypatch, groups, files):
    for name, text in (files | {"own": groups}).items():
        scripted.write(name, f"{text}\n")
    monkeypatch.setattr(machine, "CGROUPS", scripted.folder)
    monkeypatch.setattr(machine, "OWN_CGROUPS", scripted.folder / "own")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(32)))
    assert (machine.usual_workers(), machine.usable_memory()) == (2, 2**30)


# Four processes share 60 MB. The parent prints a line once all of them exist.
FORKS = """
import os, sys
held = b"x" * 60_000_000
if all(os.fork() for _ in range(3)):
    print(flush=True)
sys.stdin.read()
"""


@needs_linux
def test_without_schedstat_there_is_a_warning_and_shared_memory_counts_once(space, monkeypatch):
    for module in (system, measuring):
        monkeypatch.setattr(module, "KNOWS_WAITS", False)
    with Launcher(Hosting(sandbox=False)) as launcher:
        assert "wall clocks" in launcher.warnings[0]
    bot = space.start(sys.executable, "-c", FORKS, stdin=subprocess.PIPE)
    bot.stdout.readline()
    used = measuring.measure_portably(bot.pid)
    assert used.resident > 200 * 2**20 > 2 * measuring.peak_resident(used, 200 * 2**20)


@needs_sandbox
def test_libraries_find_a_user_a_group_a_home_and_a_cache(space):
    checks = """
    import getpass, grp, pathlib, pwd, socket
    getpass.getuser(), grp.getgrgid(os.getgid()), socket.gethostbyname(socket.gethostname())
    assert pathlib.Path.home() == pathlib.Path(pwd.getpwuid(os.getuid()).pw_dir)
    os.makedirs(os.environ["XDG_CACHE_HOME"] + "/library")
    """
    played = space.play([space.bot("curious", start=checks), RANDOM], sandbox=True)
    assert (played.row("curious").games, played.row("curious").problem) == (4, "")


@needs_sandbox
@needs("javac")
def test_a_jdk_that_is_reached_through_a_link_runs(space):
    (space.folder / "current").symlink_to(Path(shutil.which("javac")).resolve().parent.parent)
    space.env["PATH"] = f"{space.folder}/current/bin:{space.env['PATH']}"
    done = space.arena("check", str(BOTS / "java_bot"), "--game", "anirac", "--time", "5s")
    assert "OK" in done.stdout and "without a sandbox" not in done.stderr


@needs_sandbox
def test_an_older_bubblewrap_gives_a_sandbox_and_says_what_it_lacks(space):
    old_bwrap = f"""#!/bin/bash
    for word; do case $word in --size|--disable-userns) exit 1;; esac; done
    [ "$1" = --help ] && echo "--perms" || exec {shutil.which("bwrap")} "$@"
    """
    (space.folder / space.write("old/bwrap", old_bwrap)).chmod(0o755)
    space.env["PATH"] = f"{space.folder}/old:{space.env['PATH']}"
    space.league(space.plain_bots(2), sandbox=True)
    assert "older than 0.8" in space.arena("run", "league.yaml", "--out", "out").stderr
    assert len(space.export()) == 4


def test_a_virtual_environment_in_a_bots_folder_is_skipped_with_a_note(scripted):
    scripted.bot("mine/main")
    scripted.write("mine/venv/pyvenv.cfg", "")
    (scripted.folder / "mine/venv/python").symlink_to(sys.executable)
    played = scripted.play(["mine", scripted.bot("other")])
    assert "venv/ is not copied" in played.said[0] and played.row("mine").games == 4
