"""These tests take the path that macOS takes: no /proc, no sandbox and none of Linux's own calls.

Bubblewrap hides /proc here, and the machine's other processes, which psutil would all read. Its
first process stays for as long as any other does, so it ends nothing that arena has left.
"""

import os
import shutil
import signal
from pathlib import Path

import psutil
import pytest

from tests.support import ARENA, RANDOM, needs_sandbox, wait_until

pytestmark = needs_sandbox
RUN = ("run", "league.yaml", "--out", "out")
HOG = "hoard = b'x' * (150 << 20)"
TOO_LARGE = "is left out: used more than its 100 MB of memory"
PARENT_OF_HOG = f"""
import subprocess
code = "{HOG}; print(flush=True); input()"
child = subprocess.Popen([sys.executable, "-c", code], stdin=-1, stdout=-1)
child.stdout.readline()
"""
# The child leaves the bot's process group, so only a search of all processes finds it.
STRAY = """
import subprocess
subprocess.Popen([sys.executable, "-c", "import time; time.sleep(300)"], start_new_session=True)
"""


def start(space, *words, **variables):
    """Start an arena command that cannot see /proc or bubblewrap, and takes Linux for macOS."""
    (moved := space.folder / "moved-proc").mkdir()
    (programs := space.folder / "programs").mkdir()
    for name in ("bash", "env", "sh"):
        (programs / name).symlink_to(shutil.which(name))
    mounts = ("--dev-bind", "/", "/", "--unshare-pid", "--proc", moved, "--tmpfs", "/proc")
    startup = Path(__file__).with_name("startup")
    variables |= {"PATH": str(programs), "PYTHONPATH": str(startup), "MOVED_PROC": str(moved)}
    return space.start(shutil.which("bwrap"), *mounts, *ARENA, *words, env=space.env | variables)


def finish(run, status=0):
    """Wait for a command to end with `status`, and return its warnings in one line."""
    printed, said = run.communicate(timeout=300)
    assert run.returncode == status and "Traceback" not in said, printed + said
    return " ".join(said.split())


def fault_kinds(space):
    faults = [(game["bots"], game["fault"]) for game in space.export() if game["fault"]]
    return {(bots[fault["seat"]], fault["kind"]) for bots, fault in faults}


def test_a_league_gives_linuxs_games_and_warns_of_the_sandbox_and_the_clock(space):
    look = f"os.listdir('/proc') or open({str(space.folder / 'seen')!r}, 'w').close()"
    on_linux = space.play([space.bot("seer", start=look), RANDOM], out="linux")
    said = finish(start(space, *RUN))
    assert space.export() == on_linux.games and len(on_linux.games) == 4
    assert "bubblewrap needs Linux" in said and "clocks are wall clocks" in said
    assert (space.folder / "out/index.html").is_file()
    assert (space.folder / "seen").exists()
    space.assert_nothing_left()


def test_a_league_that_requires_the_sandbox_is_refused(space):
    space.league(space.plain_bots(2), sandbox=True)
    assert "bubblewrap needs Linux" in finish(start(space, *RUN), status=2)
    assert space.stored() == 0


def test_the_limits_on_time_memory_and_output_hold(space):
    bots = [
        space.bot("fair"),
        space.bot("hog", start=HOG),
        space.bot("parent", start=PARENT_OF_HOG),
        space.bot("sleeper", go="time.sleep(300)"),
        space.bot("flooder", go="say(b'x' * (20 << 20))"),
    ]
    space.league(bots, format="gauntlet", rounds=1, time="1s", memory="100MB")
    said = finish(start(space, *RUN), status=1)
    assert f"hog {TOO_LARGE}" in said and f"parent {TOO_LARGE}" in said
    assert fault_kinds(space) == {("sleeper", "timeout"), ("flooder", "flood")}
    space.assert_nothing_left()


def test_the_limit_on_memory_holds_where_the_details_of_a_process_are_refused(space):
    words = ("check", space.bot("hog", start=HOG), "--game", "prime-rummy", "--memory", "100MB")
    printed, _ = start(space, *words, NOT_ROOT="1").communicate(timeout=300)
    assert "used more than its 100 MB" in printed


@pytest.mark.parametrize("ending", ["ctrl-c", "kill -9"])
def test_nothing_is_left_of_a_run_that_is_stopped(space, ending):
    count, stall = "games += word == 'game'", "if games == 2: time.sleep(300)"
    staller = space.bot("staller", start=f"games = 0{STRAY}", line=count, go=stall)
    space.league([staller, space.bot("fair")], time="1000s")
    run = start(space, *RUN)
    wait_until(lambda: space.stored() == 1)
    assert any("time.sleep(300)" in " ".join(each.cmdline()) for each in space.processes())
    if ending == "ctrl-c":
        os.killpg(run.pid, signal.SIGINT)
    else:
        (first,) = psutil.Process(run.pid).children()
        next(child for child in first.children() if "league.yaml" in child.cmdline()).kill()
    space.assert_nothing_left()
    assert ("run the same command again" in run.communicate()[1]) == (ending == "ctrl-c")
    assert len(space.export()) == 1
