"""What other programs and the machine do during a run costs no bot a game, and loses nothing."""

import os
import shutil
import signal
import sqlite3
import time
from contextlib import closing, suppress
from textwrap import dedent

import psutil
import pytest

from tests.support import ARENA, STONES, wait_until


def steady_league(space, rounds=1000, **keys):
    """Start a run of two slowish bots, and return it once it has stored a game."""
    bots = [space.bot(f"b{n}", go="time.sleep(0.01)") for n in range(2)]
    space.league(bots, rounds=rounds, **keys)
    run = space.start_run()
    wait_until(space.stored)
    return run


def test_a_lock_is_named_and_an_interrupt_still_works_and_loses_nothing(space):
    run = steady_league(space)
    with closing(sqlite3.connect(space.folder / "out/results.db")) as other:
        other.execute("BEGIN")
        (before,) = other.execute("SELECT count(*) FROM games").fetchone()
        wait_until(lambda: "waiting for another program" in run.stderr.readline())
        assert "partial" in space.arena("standings", "out").stdout
        run.send_signal(signal.SIGINT)
        assert run.wait(20) == 130
    space.league(["b0.py", "b1.py"], rounds=1)
    space.play()
    assert space.stored() > max(before, 2)


def test_a_reader_that_stops_early_does_not_cost_the_report(space):
    space.league(space.plain_bots(2))
    script = 'set -o pipefail; "$@" run league.yaml --out out 2>&1 | head -1'
    space.run("bash", "-c", script, "-", *ARENA)
    assert (space.folder / "out/index.html").exists()


def test_deleting_the_output_folder_is_named_as_the_cause(space):
    run = steady_league(space)
    wait_until(lambda: shutil.rmtree(space.folder / "out", ignore_errors=True) or run.poll())
    assert "was deleted" in run.communicate()[1] and run.returncode == 2


@pytest.mark.parametrize("with_bots", [True, False], ids=["machine", "ctrl-z"])
def test_a_pause_is_no_fault(space, with_bots):
    # A view fills a bot's pipe only in a worker, since the report would take long to show it.
    huge = STONES.replace('{"stones": str', '{"pad": PAD, "stones": str') + dedent(f"""
        import sys
        PAD = "x"
        if "multiprocess" in sys.modules and sys.modules["multiprocess"].parent_process():
            PAD *= 500_000
            open({str(space.folder / "padded")!r}, "w").close()
    """)
    run = steady_league(space, 8, time="1s", game=space.write("game.py", huge))
    stopped = [psutil.Process(run.pid), *psutil.Process(run.pid).children(recursive=with_bots)]
    for number, seconds in ((signal.SIGSTOP, 3), (signal.SIGCONT, 0)):
        for process in stopped:
            with suppress(OSError):
                os.kill(process.pid, number)
        time.sleep(seconds)
    assert run.wait(100) == 0
    assert [game["fault"] for game in space.export()] == [None] * 16
    assert (space.folder / "padded").exists()


@pytest.mark.parametrize("out", ["fb", "fb/deep/out"])
def test_no_copy_of_a_bot_holds_results(space, out):
    look = "say(' '.join(name for _, _, names in os.walk('.') for name in names) + '\\n')"
    space.bot("fb/main", go=look)
    space.league(["fb", *space.plain_bots(1)])
    space.arena("run", "league.yaml", "--out", out)
    assert space.play(out=out).said == ["anirac: reusing 4 stored games, nothing to play"]
    logs = space.play(out=out, redo=["fb"]).logs_of("fb")
    assert set(" ".join(logs).split()) == {"main.py"}


def test_a_worker_that_is_stuck_in_a_game_dies_with_the_runner(space):
    stick = "while 'spawn' in str(sys.orig_argv): open('stuck', 'w').close()"
    code = "import sys\n" + STONES.replace("self.stones -= ", f"{stick}\n        self.stones -= ")
    space.league(space.plain_bots(2), game=space.write("game.py", code), openings=0)
    run = space.start_run()
    wait_until((space.folder / "stuck").exists)
    run.kill()
    space.assert_nothing_left()
