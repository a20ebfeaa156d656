"""A worker waits for bots with `network` at once, and spares their games and their processes."""

import signal
from contextvars import copy_context
from threading import Barrier
from unittest.mock import Mock

import pytest

from arena.commands.arguments import GameOptions
from arena.common.errors import MachineError
from arena.players.bot import ReadyBot
from arena.process import monitor, stopwatch
from arena.process.staging import stage
from arena.process.stopwatch import Stopwatch, ceiling, game_has_network
from arena.process.usage import NOTHING, Thread, Usage
from arena.records.bots import BotSource, Hosting
from arena.records.identity import Context
from arena.workers.process_cache import ProcessCache
from tests.endpoint import MODEL, Endpoint
from tests.support import wait_until
from tests.workers.test_process_cache import NAMED, processes_of

DILEMMA = {"game": "prisoners-dilemma", "rules": {"turns": 2}, "time": "60s", "workers": 1}


def with_network(space, **code):
    return [{"path": space.bot(name, **code), "network": True} for name in "ab"]


def call(endpoint):
    """Return a bot's code that waits for the endpoint's answer."""
    body = f'{{"model": "{MODEL}", "messages": [{{"content": ""}}]}}'
    request = f"POST /v1/chat/completions HTTP/1.0\r\nContent-Length: {len(body)}\r\n\r\n{body}"
    return (
        f"import socket; link = socket.create_connection(('127.0.0.1', {endpoint.server_port}))\n"
        f"link.sendall({request.encode()!r}); link.recv(9999)"
    )


class Meeting(Endpoint):
    """This endpoint answers requests only in pairs."""

    def __init__(self):
        super().__init__()
        self._pair = Barrier(2, timeout=60)

    def reply_to(self, *words):
        self._pair.wait()
        return super().reply_to(*words)


def test_bots_are_asked_at_once_even_if_they_must_first_be_started_again(space):
    with Meeting() as endpoint:
        bots = with_network(space, go=call(endpoint), line="if word == 'result': break")
        played = space.play(bots, rounds=1, **DILEMMA)
    assert [game["fault"] for game in played.games] == [None, None]
    assert len(endpoint.requests) == 8


def test_a_run_that_is_stopped_while_both_wait_leaves_nothing(space):
    with Endpoint(delay=600) as endpoint:
        space.league(with_network(space, go=call(endpoint)), **DILEMMA)
        run = space.start_run()
        wait_until(lambda: endpoint.most_at_once == 2)
        run.send_signal(signal.SIGINT)
        assert "Traceback" not in run.communicate(timeout=60)[1]
    assert run.returncode == 130 and space.stored() == 0
    space.assert_nothing_left()


def test_an_outage_of_one_ends_the_run_and_stores_no_game(space, monkeypatch):
    monkeypatch.setenv("ARENA_OUTAGE_SECONDS", "0.1")
    ready = "if word == 'arena': say('ready uses=unavailable\\n'); continue"
    down = "if seat == '0': say('unavailable down\\n'); continue"
    seat = "if word == 'game': seat = line.split('seat=')[1][0]"
    played = space.play(with_network(space, line=f"{ready}\n{seat}", go=down), **DILEMMA)
    assert "stayed unavailable" in played.said[-1] and space.stored() == 0
    space.assert_nothing_left()


def test_a_process_plays_either_rotation_but_never_meets_a_deal_twice(space):
    played = space.play(with_network(space, **NAMED), game="prime-rummy", rounds=3, workers=1)
    seen = processes_of(played, "ab")
    assert len(set(seen)) == len(seen) and len({process for _, process, _ in seen}) == 4


def test_a_worker_with_one_game_of_each_round_starts_each_bot_once(space):
    bots = [stage(BotSource(name, space.folder / space.bot(name)), space.temp) for name in "ab"]
    (terms,) = GameOptions("prime-rummy").candidates([])
    table = Context("1", terms).table(bots)
    starter = Mock()
    starter.start.side_effect = lambda bot, *_, **__: Mock(ReadyBot, bot=bot, peak_memory=0)
    cache = ProcessCache(starter, Hosting())
    cache.use_table(table)
    starts = []
    for number in (0, 3, 4, 5, 7):
        cache.expect_game(table, number)
        cache.seated((number % 2, 1 - number % 2), number % 2)
        starts.append(starter.start.call_count)
    assert starts == [2, 2, 2, 4, 4]


def test_a_long_pause_is_not_charged_and_ends_only_a_game_without_network(monkeypatch):
    monkeypatch.setattr(stopwatch, "own_wait", lambda: 0.0)

    def charge_after_pause(has_network):
        watch = Stopwatch(100.0, NOTHING, 0.0, 0.0, has_network=has_network)
        watch.allow_for_pause(700.0)
        return watch.read(700.5, Usage(0.0, 0, {}, [1]), spoke=False)

    with pytest.raises(MachineError):
        charge_after_pause(has_network=False)
    assert charge_after_pause(has_network=True) == 0.5
    at_its_table = copy_context()
    at_its_table.run(game_has_network.set, True)
    assert at_its_table.run(charge_after_pause, has_network=False) == 0.5


def test_a_referee_that_loses_its_core_while_it_measures_sees_no_paused_machine(monkeypatch):
    watch = Stopwatch(100.0, NOTHING, 0.0, 0.0)
    monkeypatch.setattr(stopwatch, "own_wait", lambda: 2.0)  # It waited just after 100.02.
    watch.read(100.02, Usage(0.0, 0, {}, [1]), spoke=False)
    watch.allow_for_pause(102.04)
    assert watch.read(102.04, Usage(0.0, 0, {}, [1]), spoke=False) < 0.05
    with pytest.raises(MachineError):
        watch.allow_for_pause(104.0)


@pytest.mark.parametrize("has_network", [True, False])
def test_waiting_for_a_core_brings_no_bot_with_network_to_the_ceiling(has_network):
    watch = Stopwatch(0.0, NOTHING, 0.0, 0.0, has_network=has_network)
    starved = Usage(2.0, 0, {1: Thread(2 * 10**9, 198.0, False)}, [1])
    assert watch.read(200.0, starved, spoke=False) == 2.0
    assert (200.0 - watch.started > ceiling(10)) != has_network


def test_a_sleeping_bot_is_seldom_measured_and_then_charged_in_full(monkeypatch):
    now = 0.0
    monkeypatch.setattr(monitor, "perf_counter", lambda: now)
    monkeypatch.setattr(monitor, "read_clocks", lambda _: 1.0)
    child = Mock(has_network=True, usage=Mock(side_effect=lambda: Usage(1.0, 0, {}, [], 1.0)))
    watched = monitor.ResourceMonitor(child, memory=2**30, limit=60.0)
    watched.measure()
    watch = watched.stopwatch(now)
    watched.on_move = True
    for step in range(1, 101):
        now = step / 50
        charged = watch.read(now, watched.measure(), spoke=False)
    assert (charged, child.usage.call_count) == (2.0, 5)


@pytest.mark.parametrize(("cpu", "ponders"), [(0.2, False), (2.0, True)])
def test_a_client_may_tidy_up_after_its_answer_but_not_ponder(cpu, ponders):
    child = Mock(has_network=True, usage=lambda: Usage(cpu, 0, {}, []))
    watched = monitor.ResourceMonitor(child, memory=2**30, limit=60.0)
    watched.inspect()
    assert watched.ponders == ponders
