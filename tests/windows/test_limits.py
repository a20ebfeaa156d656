"""On Windows a bad bot costs only itself, and nothing outlives a run."""

from pathlib import Path

import pytest

from tests.support import wait_until
from tests.windows.support import PYTHON

CHILD = "import subprocess; subprocess.Popen([sys.executable, '-S', '-c', {code!r}], {options})"
# This child has no console, no parent's variables, and a group of its own.
DETACHED = CHILD.format(
    code="import time; time.sleep(300)", options="env={}, creationflags=0x208, close_fds=True"
)
HOG = "x = b'x' * 2**28; import time; time.sleep(300)"
BAD_BOTS = {
    "sleeper": ("time.sleep(300)", "timeout", "did not answer within 1s"),
    "hog": (HOG, "memory", "used more than its 200 MB"),
    "parent": (CHILD.format(code=HOG, options="") + "; time.sleep(300)", "memory", "200 MB"),
    "flooder": ("while True: say('x' * 9999)", "flood", "wrote over 1 MB"),
    "crasher": (
        "import _winapi; _winapi.ExitProcess(0xC0000005)",
        "crash",
        "was ended by the error 0xC0000005 (access violation)",
    ),
    "raiser": (f"{DETACHED}; 1 / 0", "crash", "exited with status 1"),
}


def test_each_limit_holds_and_blames_the_right_bot(windows):
    bots = [windows.bot(name, go=code) for name, (code, _, _) in BAD_BOTS.items()]
    bots[0] = {"path": bots[0], "time": "1s"}  # Only the sleeper's clock must run out.
    keys = {"format": "gauntlet", "rounds": 1, "time": "60s", "memory": "200MB"}
    said, games = windows.play([windows.bot("good"), *bots], **keys)
    assert "bots run without a sandbox" in said and "wall clocks" in said
    assert len(games) == 2 * len(bots)
    for game in games:
        (fault,) = game["faults"]
        _, kind, cause = BAD_BOTS[game["bots"][fault["seat"]]]
        assert fault["kind"] == kind and cause in fault["detail"], fault
    assert "arena-" not in str(games)  # No log holds a temporary path.
    windows.assert_nothing_left()


PONDERS = """\
import threading
def spin():
    while True:
        pass
threading.Thread(target=spin, daemon=True).start()
"""


def test_only_a_bot_that_ponders_is_stopped_and_it_plays_on(windows):
    windows.env["PYTHONPATH"] = windows.path(Path(__file__).with_name("job_times"))
    bots = [windows.bot("ponderer", start=PONDERS), windows.bot("slow", go="time.sleep(0.2)")]
    said, games = windows.play(bots, rounds=1, time="30s")
    assert "ponderer computes out of turn" in said and "slow computes" not in said
    assert [game["faults"] for game in games] == [[], []]


def runner_of(windows):
    """Return the real Python behind arena.exe and the venv's python.exe."""
    return windows.processes()[2]


@pytest.mark.parametrize("ending", ["Ctrl-C", "runner killed", "arena.exe killed"])
def test_nothing_is_left_after_a_run_is_stopped(windows, ending):
    started = windows.folder / "started"
    stuck = f"{DETACHED}; open({windows.path(started)!r}, 'w').close(); time.sleep(300)"
    windows.league([windows.bot(name, go=stuck) for name in "ab"], time="300s", startup="60s")
    run = windows.start_run()
    wait_until(started.exists, 180)
    if ending == "Ctrl-C":
        windows.interrupt(run)
        said = run.communicate(timeout=60)[1]
        assert run.returncode == 130 and "Interrupted" in said and "Traceback" not in said
    else:
        (runner_of(windows) if ending == "runner killed" else run).kill()
    windows.assert_nothing_left()
    assert windows.stored() == 0  # No bot is blamed for the ending.


OWNS_A_SCRATCH = """\
import sys
from arena.process.scratch import Scratch
with Scratch() as scratch:
    print(scratch.folder.name, flush=True)
    sys.stdin.read()
"""


def test_a_run_sweeps_up_after_the_dead_and_spares_the_living(windows):
    owners = [windows.start(PYTHON, "-c", OWNS_A_SCRATCH, stdin=-1)]
    dead = windows.temp / owners[0].stdout.readline().strip()
    doomed = windows.processes()
    for process in doomed:
        process.suspend()
    for process in doomed:
        process.kill()
    (dead / "read-only").touch(0o444)
    living = windows.start(PYTHON, "-c", OWNS_A_SCRATCH, stdin=-1).stdout.readline().strip()
    windows.python("-c", OWNS_A_SCRATCH, input="")
    assert [folder.name for folder in windows.temp.glob("arena-*")] == [living]
