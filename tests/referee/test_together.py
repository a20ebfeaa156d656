"""Bots with `network` that move simultaneously are asked at once, and the record is the same."""

import threading
import time

import pytest

from arena.common.errors import MachineError
from arena.common.side_threads import as_chores
from arena.games import HostedGame, Outcome
from arena.games.hosted import Offer
from arena.games.prisoners_dilemma.rules import DilemmaState, PrisonersDilemma
from arena.referee.deal import GamePlan
from arena.referee.referee import Referee
from tests.scripted import ScriptedPlayer

MEET = "meeting.wait()"  # A player that runs this answers only once the other has been asked.


class Bids(HostedGame):
    name = "bids"
    seats = (3,)
    legal = ("1", "2", "3")

    def run(self, host):
        points = [0] * self.players
        for _ in range(3):
            requests = {seat: ({"points": points[seat]}, self.legal) for seat in (2, 0, 1)}
            for seat, move in host.ask_all(requests).items():
                points[seat] += sum(map(ord, move))
        return Outcome.from_points(points, "finished")


def dilemma():
    return PrisonersDilemma(rules={"turns": 3})


@pytest.fixture
def play(monkeypatch):
    """Give a function that plays a game, in which the first two seats may have `network`."""

    def play(game, *scripts, network=True, **names):
        for module in ("stepwise", "hosted"):
            seats = {0, 1} if network else set()
            monkeypatch.setattr(f"arena.referee.{module}.seats_with_network", lambda _, s=seats: s)
        names |= {"meeting": threading.Barrier(2 if network else 1, timeout=60)}
        scripts += ("",) * (game.players - len(scripts))
        players = [ScriptedPlayer(code, threading=threading, **names) for code in scripts]
        threads = set(threading.enumerate())
        seats = tuple(range(game.players))
        try:
            record = Referee(game).play(GamePlan(0, seats, seats, "1", ()), players)
        finally:
            assert set(threading.enumerate()) <= threads
        return repr(record), [player.heard for player in players]

    return play


@pytest.mark.parametrize("make_game", [dilemma, Bids])
@pytest.mark.parametrize("first", ["info = 'hm'", "fail('crash')", "move = 'odd'", "move = None"])
@pytest.mark.parametrize("second", ["seconds = 0.5", "fail('timeout')", "move = None"])
def test_the_record_equals_that_of_asking_in_turn(play, make_game, first, second):
    scripts = [f"if turn <= 2: {MEET}\nif turn == 2: {code}" for code in (first, second)]
    assert play(make_game(), *scripts) == play(make_game(), *scripts, network=False)


def test_a_bot_without_network_has_the_core_to_itself(play):
    alone = "assert threading.active_count() == threads; seen.append(threading.current_thread())"
    seen = []
    play(Bids(), MEET, MEET, alone, seen=seen, threads=threading.active_count())
    assert seen == [threading.current_thread()] * 3


def test_no_code_of_a_game_runs_in_another_thread(play, monkeypatch):
    seen = set()

    def noting(function):
        return lambda *args: seen.add(threading.current_thread()) or function(*args)

    for name in ("view_text", "legal_moves"):
        monkeypatch.setattr(DilemmaState, name, noting(getattr(DilemmaState, name)))
    monkeypatch.setattr(Bids, "legal", Offer(example=noting(lambda _: "an-example")))
    play(dilemma(), MEET, MEET)
    assert "example an-example" in play(Bids(), MEET, MEET)[1][0]
    assert seen == {threading.current_thread()}


@pytest.mark.parametrize("make_game", [dilemma, Bids])
def test_trouble_with_one_bot_is_raised_once_the_other_has_answered(play, make_game):
    answered = []
    scripts = f"{MEET}; raise trouble", f"{MEET}; answered.append(move)"
    with pytest.raises(MachineError, match="down"):
        play(make_game(), *scripts, trouble=MachineError("down"), answered=answered)
    assert len(answered) == 1


@pytest.mark.parametrize("make_game", [dilemma, Bids])
def test_ctrl_c_in_the_chores_ends_every_wait(play, make_game):
    seen = []

    def chores():
        seen.append(threading.current_thread())
        raise KeyboardInterrupt

    def wait_for_ever():
        while True:
            as_chores(chores)
            time.sleep(0.005)

    with pytest.raises(KeyboardInterrupt):
        play(make_game(), *[f"{MEET}; wait()"] * 2, wait=wait_for_ever)
    assert seen == [threading.current_thread()]


def test_bots_are_asked_in_turn_where_no_thread_can_start(play, monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert play(dilemma()) == play(dilemma(), network=False)
