"""However a run is stopped, it leaves nothing behind and loses no finished game."""

import json
import os
import resource
import signal
import sys
import time
from contextlib import suppress
from random import Random

import psutil
import pytest

from tests.support import ARENA, RANDOM, needs_linux, wait_until, with_and_without_sandbox


def workers_of(run):
    workers = []
    for child in psutil.Process(run.pid).children():
        with suppress(psutil.Error):
            if "--multiprocessing-fork" in child.cmdline():
                workers.append(child)
    return workers


def stalling_league(space, **keys):
    """Write a league with three quick games, and then a move that outlasts any test."""
    count = "games += word == 'game'"
    stall = space.bot("staller", start="games = 0", line=count, go="if games == 4: time.sleep(900)")
    space.league([stall, RANDOM], time="1000s", rounds=10, workers=1, **keys)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_an_interrupt_cuts_a_long_move_short_and_keeps_finished_games(space, number, send):
    stalling_league(space)
    run = space.start_run()
    wait_until(lambda: space.stored() == 3)
    send(run.pid, number)
    _, said = run.communicate(timeout=30)
    assert run.returncode == 130
    assert "run the same command again" in said and "Traceback" not in said
    assert len(space.export()) == 3
    space.assert_nothing_left()


@with_and_without_sandbox
def test_killing_the_runner_with_its_workers_leaves_nothing(space, sandbox):
    stalling_league(space, sandbox=sandbox)
    run = space.start_run()
    wait_until(lambda: space.stored() == 3)
    os.killpg(run.pid, signal.SIGKILL)
    space.assert_nothing_left()


@pytest.mark.parametrize(
    ("keys", "kills"),
    [({"game": "prime-rummy", "rounds": 40}, 4), ({"format": "adaptive", "games": 120}, 3)],
)
def test_kills_at_random_moments_and_a_resume_give_the_games_of_an_unbroken_run(space, keys, kills):
    bots = [space.bot(f"b{n}", line="word == 'game' and time.sleep(0.008)") for n in range(3)]
    unbroken = space.play(bots, out="unbroken", workers=2, **keys)
    rng = Random(3)
    counts = []
    for kill in range(kills):
        run = space.start_run("--workers", "2")
        if kill:  # The first kill comes while the run starts, and the others while it plays.
            wait_until(lambda run=run: space.stored() > counts[-1] or run.poll() is not None)
        time.sleep(rng.uniform(0, 0.1 if kill else 1))
        run.kill()
        run.wait()
        space.assert_nothing_left()
        counts.append(space.stored())
    assert counts == sorted(counts)
    assert space.play().games == unbroken.games
    assert space.stored() == len(unbroken.games)


@with_and_without_sandbox
def test_a_killed_worker_is_replaced_and_no_bot_is_blamed(space, sandbox):
    bots = [space.bot(f"b{n}", go="time.sleep(0.02)") for n in range(2)]
    unbroken = space.play(bots, out="unbroken", rounds=20, workers=2, sandbox=sandbox)
    run = space.start_run("--workers", "2")
    for _ in range(2):
        before = space.stored()
        wait_until(lambda before=before: space.stored() > before)
        workers_of(run)[0].kill()
    assert run.wait(120) == 0
    assert space.export() == unbroken.games
    space.assert_nothing_left()


def test_a_second_run_is_refused_while_standings_and_report_work(space):
    stalling_league(space)
    space.start_run()
    wait_until(lambda: space.stored() == 3)
    assert (
        "another run is using out"
        in space.arena("run", "league.yaml", "--out", "out", status=2).stderr
    )
    assert "partial: 3 of 20 games" in space.arena("standings", "out").stdout
    space.arena("report", "out")
    assert "Partial results" in (space.folder / "out/index.html").read_text()


def test_a_full_disk_gives_a_clear_error_and_whole_games(space):
    space.league(space.plain_bots(2), rounds=750, game="prime-rummy")

    def cap_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    said = space.arena("run", "league.yaml", "--out", "out", status=2, preexec_fn=cap_files).stderr
    assert "the disk is full" in said and "Traceback" not in said
    kept = space.export()
    space.assert_nothing_left()
    finished = space.play().games
    assert len(kept) < len(finished) == 1500
    assert {json.dumps(game) for game in kept} <= set(map(json.dumps, finished))


def test_sixty_four_open_files_are_enough(space):
    bots = [*space.plain_bots(5), space.bot("crasher", go="if random.random() < 0.1: os._exit(1)")]
    space.league(bots, game="prime-rummy", players=4, rounds=2)
    space.run(
        "bash", "-c", 'ulimit -n 64; exec "$@"', "-", *ARENA, "run", "league.yaml", "--out", "out"
    )
    games = space.export()
    assert len(games) == 120
    assert {game["bots"][game["fault"]["seat"]] for game in games if game["fault"]} == {"crasher"}


@needs_linux
@pytest.mark.parametrize(
    ("bots", "keys", "words"),
    [
        (2, {"rounds": 10_000_000}, ["20,000,000 games to play"]),
        (
            40,
            {"game": "prime-rummy", "players": 4, "rounds": 10},
            ["3,655,600 games", "format: adaptive"],
        ),
    ],
)
def test_a_vast_league_starts_at_once_and_no_bot_twice_for_a_rotation(space, bots, keys, words):
    space.league(space.plain_bots(bots), workers=1, sandbox=False, **keys)
    run = space.start_run()
    said = ""
    while " left" not in said:
        line = run.stderr.readline()
        assert line, said
        said += line
    wait_until(lambda: space.stored() > 200)
    assert len(workers_of(run)[0].children()) <= bots * keys.get("players", 1) + 1
    assert all(word in said for word in words)


KILLED_WHILE_COMPILING = """
from pathlib import Path
from arena.process.scratch import Scratch
from arena.process.sdk_copy import copy_sdk
scratch = Scratch()
copy_sdk(scratch.folder / "library", Path("python").resolve(), scratch)
"""


def test_a_kill_while_the_sdk_is_compiled_leaves_no_folder(space):
    space.write("python", '#!/bin/sh\nkill -9 $PPID; sleep 3; mkdir -p "$PWD/__pycache__"\n')
    (space.folder / "python").chmod(0o755)
    space.run(sys.executable, "-c", KILLED_WHILE_COMPILING, status=-signal.SIGKILL)
    space.assert_nothing_left()
