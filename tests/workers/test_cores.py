import os
import sys
from unittest.mock import Mock

import pytest

from arena.common.errors import ArenaError
from arena.process.cores import own_core
from arena.process.machine import usable_cores, usual_workers
from arena.process.monitor import ResourceMonitor
from arena.process.usage import Thread, Usage
from tests.support import ARENA, RANDOM, needs_linux, needs_sandbox

pytestmark = needs_linux
SHOW_CORES = "print(sorted(os.sched_getaffinity(0)))"


def test_no_two_claims_share_a_core_and_none_leaves_the_allowed_ones(space):
    code = "import os\nfrom arena.process.cores import own_core"
    code += f"\nwith own_core(True):\n  {SHOW_CORES}; input()"
    allowed = sorted(os.sched_getaffinity(0))[:3]
    claims = [
        space.start(
            sys.executable,
            "-uc",
            code,
            stdin=-1,
            preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        )
        for _ in range(len(allowed) + 1)
    ]
    reported = [claim.stdout.readline().strip() for claim in claims]
    pinned = [cores for cores in reported if cores != str(allowed)]
    assert len(set(pinned)) == len(pinned) < len(claims)
    assert set(pinned) <= {str([core]) for core in allowed}


@needs_sandbox
@pytest.mark.parametrize("pin", [True, False])
def test_bots_share_their_workers_core_unless_the_league_says_no(space, pin):
    space.league([space.bot("bot", go=SHOW_CORES), RANDOM], workers=1, pin=pin, sandbox=False)
    unclaimed = ("bwrap", "--dev-bind", "/", "/", "--unshare-net")  # Out of other tests' sight.
    space.run(*unclaimed, *ARENA, "run", "league.yaml", "--out", "out")
    cores = space.play().logs_of("bot")[0].splitlines()[0].count(",") + 1
    assert cores == (1 if pin else len(os.sched_getaffinity(0)))


def test_a_claim_ends_with_the_cores_as_they_were():
    everywhere = os.sched_getaffinity(0)
    with own_core(True):
        assert os.sched_getaffinity(0) <= everywhere
    assert os.sched_getaffinity(0) == everywhere


@needs_sandbox
@pytest.mark.skipif(usable_cores() < 2, reason="needs two cores")
def test_each_division_gets_its_own_number_of_cores_and_threads(space):
    show = "print(len(os.sched_getaffinity(0)), os.environ['OMP_NUM_THREADS'])"
    divisions = [{"name": "wide", "cores": 2}, {"name": "narrow"}]
    bots = [space.bot("bot", go=show), space.bot("other")]
    space.league(bots, divisions=divisions, rounds=1, sandbox=False)
    unclaimed = ("bwrap", "--dev-bind", "/", "/", "--unshare-net")
    space.run(*unclaimed, *ARENA, "run", "league.yaml", "--out", "out")
    assert [log[:3] for log in space.play().logs_of("bot")] == ["2 2", "2 2", "1 1", "1 1"]


def test_more_cores_than_the_machine_has_is_an_error_before_any_game(space):
    with pytest.raises(ArenaError, match=f"has only {usable_cores()}; lower `cores`"):
        space.play(space.plain_bots(2), cores=usable_cores() + 1)
    assert space.stored() == 0


def test_fewer_games_run_at_a_time_when_each_has_more_cores(monkeypatch):
    monkeypatch.setattr("arena.process.machine.usable_cores", lambda: 7)
    monkeypatch.setattr("arena.process.machine.usable_memory", lambda: 2**40)
    assert [usual_workers(cores) for cores in (1, 2, 8)] == [7, 3, 1]


@pytest.mark.parametrize(("cores", "charged", "ponders"), [(1, 1.0, True), (2, 0.5, False)])
def test_two_busy_threads_are_allowed_for_on_two_cores(cores, charged, ponders):
    # In one second, each of two threads ran for half of it, and waited for the other half.
    threads = dict.fromkeys((1, 2), Thread(ran=5 * 10**8, waited=0.5, runnable=False))
    child = Mock(
        has_network=False, usage=lambda: Usage(cpu=1.0, resident=0, threads=threads, pids=[])
    )
    monitor = ResourceMonitor(child, memory=2**30, limit=10.0, cores=cores)
    assert monitor.stopwatch(100.0).read(101.0, child.usage(), spoke=False) == charged
    monitor.in_turn = 0.5  # On two free cores, the same work takes half a second of quick moves.
    monitor.inspect()
    assert monitor.ponders == ponders


def test_a_thread_gains_no_time_by_keeping_another_waiting():
    # One thread ran for the whole second, on the core that the other was waiting for.
    threads = {1: Thread(10**9, waited=0.0, runnable=False), 2: Thread(0, 1.0, runnable=False)}
    child = Mock(
        has_network=False, usage=lambda: Usage(cpu=1.0, resident=0, threads=threads, pids=[])
    )
    monitor = ResourceMonitor(child, memory=2**30, limit=10.0, cores=2)
    assert monitor.stopwatch(100.0).read(101.0, child.usage(), spoke=False) == 1.0
