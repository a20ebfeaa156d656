import math
import os
import re
import select
import signal
import sys
import time

import psutil
import pytest

from arena.commands.arguments import GameOptions
from arena.players.bot import retire
from arena.players.starter import BotStarter
from arena.process.launcher import Launcher
from arena.process.staging import stage
from arena.process.stopwatch import Stopwatch
from arena.process.system.unix import measuring
from arena.process.usage import NOTHING, Thread, Usage
from arena.records.bots import BotSource, Hosting
from tests.support import RANDOM, needs_linux, wait_until, with_and_without_sandbox

THINK = """
def think(seconds):
    until = time.thread_time() + seconds
    while time.thread_time() < until:
        pass
"""
SHORT = {"rules": {"size": 4, "max_plies": 6}, "rounds": 1}


def keep_cores_busy(space):
    for _ in range(min(32, 4 * psutil.cpu_count())):
        space.start(
            sys.executable,
            "-c",
            "import time\nend = time.time() + 120\nwhile time.time() < end: pass",
        )


@needs_linux
@with_and_without_sandbox
def test_a_busy_machine_times_out_only_the_bots_that_overrun(space, sandbox):
    bots = [
        RANDOM,
        space.bot("careful", start=THINK, go="think(0.030)"),
        space.bot("careless", start=THINK, go="think(0.075)"),
        space.bot("sleepy", go="time.sleep(0.4)"),
    ]
    keep_cores_busy(space)
    keys = {"format": "gauntlet", "rules": {"size": 4, "max_plies": 10}, "sandbox": sandbox}
    played = space.play(bots, time="50ms", rounds=2, workers=2, **keys)
    assert played.faults_of("careful") == played.faults_of("random_bot") == []
    assert played.row("careful").games == 4
    for name in ("careless", "sleepy"):
        assert [fault["kind"] for fault in played.faults_of(name)] == ["timeout"] * 4


@pytest.mark.parametrize(
    "overrun",
    [
        "think(0.06); time.sleep(0.1)",
        "time.sleep(0.1); think(0.06)",
        "for _ in range(3): os.fork() or (think(0.07), os._exit(0))\n"
        "think(0.07)\nfor _ in range(3): os.wait()",
        "import hashlib, threading\n"
        "work = lambda: hashlib.pbkdf2_hmac('sha256', b'', b'', 10**7)\n"
        "for _ in range(6): threading.Thread(target=work, daemon=True).start()\nthink(0.08)",
    ],
    ids=["think-then-sleep", "sleep-then-think", "children", "threads"],
)
def test_sleep_threads_and_children_buy_no_time(space, overrun):
    played = space.play([space.bot("sly", start=THINK, go=overrun), RANDOM], time="110ms", **SHORT)
    assert [fault["kind"] for fault in played.faults_of("sly")] == ["timeout"] * 2


def test_a_game_clock_runs_down_and_gains_its_increment(space):
    bot = space.bot("steady", start=THINK, go="sys.stderr.write(line); think(0.3)")
    played = space.play([bot, RANDOM], time="750ms+100ms", rounds=1, rules={"size": 8})
    assert [fault["kind"] for fault in played.faults_of("steady")] == ["timeout"] * 2
    offered = re.findall(r"go time=(\d+) increment=100", played.logs_of("steady")[0])
    assert offered[0] == "750" and 350 < int(offered[1]) <= 680 and len(offered) in (3, 4, 5)


def test_a_bot_may_have_its_own_time(space):
    slow = space.bot("slow", go="time.sleep(0.2)")
    played = space.play(
        [{"path": slow, "name": "allowed", "time": "5s"}, slow], time="50ms", **SHORT
    )
    assert (played.row("allowed").faults, played.row("slow").faults) == (0, 2)


@with_and_without_sandbox
def test_a_bot_that_computes_out_of_turn_is_stopped_between_turns(space, sandbox):
    ponder = """
        import hashlib, threading
        work = lambda: hashlib.pbkdf2_hmac("sha256", b"", b"", 10**9)
        threading.Thread(target=work, daemon=True).start()
    """
    bots = [
        space.bot("ponderer", start=ponder, go="print(time.process_time())"),
        space.bot("honest", start=THINK, go="think(0.3)"),
    ]
    played = space.play(
        bots, time="500ms", rounds=1, workers=1, sandbox=sandbox, rules={"max_plies": 12}
    )
    assert [game["fault"] for game in played.games] == [None, None]
    assert [text for text in played.said if "out of turn" in text] == [
        "ponderer computes out of turn, so it is stopped between its turns"
    ]
    used = [float(word) for word in played.logs_of("ponderer")[1].split()]
    assert used[-1] - used[0] < 0.3  # Left alone, it would have had over a second.


def test_what_a_bot_used_before_its_greeting_is_not_out_of_turn(space):
    start = f"{THINK}think(0.1)\nprint('loaded', file=sys.stderr, flush=True)"
    bot = stage(BotSource("slow", space.folder / space.bot("slow", start=start)), space.temp)
    (terms,) = GameOptions("anirac").candidates([])

    class HeldUp(Launcher):
        def spawn(self, *words, **keys):
            child = super().spawn(*words, **keys)
            select.select([child.stderr], [], [], 30)
            return child

    with HeldUp(Hosting()) as launcher:
        player = BotStarter(launcher, space.temp).start(bot, terms)
        player.inspect_if_due(math.inf)
        retire([player])
    assert not player.ponders


def test_a_wait_that_is_still_going_on_is_not_charged():
    waiting = Usage(0.0, 0, {1: Thread(0, 0.0, True)}, [1])
    watch = Stopwatch(100.0, NOTHING, 0.0, 0.0)
    assert watch.read(101.0, waiting, spoke=False) == 0
    slept = Usage(0.1, 0, {1: Thread(10**8, 1.5, False)}, [1])
    assert watch.read(102.0, slept, spoke=False) == pytest.approx(0.5)


@needs_linux
def test_the_portable_measure_agrees_with_the_one_for_linux(space):
    code = f"import os, time\n{THINK}\nos.fork(); x = b'x' * 2**25; think(0.2); print(flush=True)"
    process = space.start(sys.executable, "-c", f"{code}; os.read(0, 1)", stdin=-1)
    process.stdout.readline(), process.stdout.readline()
    quick = measuring.measure_from_proc(process.pid)
    portable = measuring.measure_portably(process.pid)
    assert quick.pids == portable.pids and len(quick.pids) == 2
    assert quick.resident == pytest.approx(portable.resident, rel=0.05) and quick.resident > 2**26
    assert quick.cpu == pytest.approx(portable.cpu, abs=0.06) and quick.cpu > 0.4


def test_a_suspended_run_costs_no_bot_its_time(space):
    bots = [space.bot(name, go="time.sleep(0.02)") for name in "ab"]
    space.league(bots, time="2s+0s", rounds=8, workers=1, rules={"size": 8, "max_plies": 20})
    run = space.start_run()
    wait_until(space.stored)
    os.killpg(run.pid, signal.SIGSTOP)
    time.sleep(2.5)
    os.killpg(run.pid, signal.SIGCONT)
    assert run.wait(120) == 0
    assert [game["fault"] for game in space.export()] == [None] * 16


def test_quick_moves_also_run_a_clock_out(space):
    quick = {"path": space.bot("quick", start=THINK, go="think(0.0005)"), "time": "3ms+0s"}
    played = space.play([quick, RANDOM], rounds=1, rules={"size": 19})
    assert [fault["kind"] for fault in played.faults_of("quick")] == ["timeout"] * 2


@pytest.mark.parametrize(("knows_waits", "toward_ceiling"), [(True, 0), (False, 5)])
def test_without_counted_waits_a_slow_referee_cannot_put_the_ceiling_off(
    monkeypatch, knows_waits, toward_ceiling
):
    monkeypatch.setattr("arena.process.system.KNOWS_WAITS", knows_waits)
    monkeypatch.setattr("arena.process.stopwatch.own_wait", lambda: 0.0)
    watch = Stopwatch(0.0, NOTHING, in_turn=0.0, referee_wait=0.0)
    for look in range(1, 21):
        watch.allow_for_pause(look / 4)
        assert watch.read(look / 4, NOTHING, spoke=False) == 0
    assert 5 - watch.started == toward_ceiling
