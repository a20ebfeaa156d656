import re
from types import SimpleNamespace

import pytest

from arena.games import Game, Outcome, State
from arena.games.anirac import Anirac
from arena.players.arena_protocol import ArenaDialect, ArenaDriver
from arena.players.player import Answer, Player
from arena.records.time_control import TimeControl
from arena.referee.deal import GamePlan
from arena.referee.referee import Referee
from tests.scripted import ScriptedPlayer


class Counting(Game):
    """Three seats say `a` or `b`, twice each."""

    name = "counting"
    seats = (3,)

    def start(self, setup):
        return Count()


class Count(State):
    said = 0

    def legal_moves(self):
        return ["a", "b"]

    def view(self, seat):
        return {}

    def apply(self, move):
        self.said += 1
        self.seat = self.said % 3
        self.outcome = Outcome.draw(3, "done") if self.said == 6 else None


class Witness(Player):
    """This player always says `A`, and lists all that it hears in `events`."""

    def start(self, game, state, seat, seed, players):
        super().start(game, state, seat, seed, players)
        self.events = [seed]

    def hear(self, seat, move):
        self.events.append(f"{seat}{move}")

    def choose(self):
        return Answer("A"), 0.0

    def finish(self, outcome):
        self.events.append(outcome.ending)


def play(game, players, opening=()):
    seats = range(game.players)
    return Referee(game).play(GamePlan(0, tuple(seats), seats, "", opening), players)


@pytest.mark.parametrize(
    ("secret", "heard"), [(False, "0b 1a 2a 0a 1a 2a"), (True, "0? 1a 2? 0? 1a 2?")]
)
def test_a_player_hears_of_the_start_each_move_and_the_end(secret, heard):
    game, players = Counting(), [Witness() for _ in range(3)]
    game.secret_moves = secret
    record = play(game, players, opening=["b"])
    assert players[1].events == [1, *heard.split(), "done"]
    assert (record.opening, record.moves, record.movers) == (1, list("baaaaa"), [0, 1, 2] * 2)


@pytest.mark.parametrize(
    ("code", "ending", "kind"),
    [
        ("move = None", "resignation", None),
        ("move = 'c'", "fault", "illegal"),
        ("fail('crash')", "fault", "crash"),
    ],
)
def test_whoever_resigns_or_fails_loses_to_all_the_others(code, ending, kind):
    record = play(Counting(), [Witness(), ScriptedPlayer(code), Witness()])
    assert (record.scores, record.ending, record.moves) == ((0.5, 0, 0.5), ending, ["a"])
    faults = [(fault.seat, fault.problem.kind) for fault in record.faults]
    assert faults == ([(1, kind)] if kind else [])


def test_each_seat_has_its_own_clock_and_its_info_is_kept_by_ply():
    code = "seconds = 0.25; info = f'turn {turn}'"
    players = [ScriptedPlayer(code, TimeControl(1000, 100)), ScriptedPlayer("seconds = 0.5")]
    record = play(Anirac(rules={"max_plies": 6}), players)
    offers = [re.findall(r"go time=(\d+)", player.heard) for player in players]
    assert offers == [["1000", "850", "700"], ["1000"] * 3]
    assert record.infos == {0: "turn 1", 2: "turn 2", 4: "turn 3"}
    assert record.seconds == [0.25, 0.5] * 3


@pytest.mark.parametrize(("move", "listings"), [("a", 6), ("A", 12)])
def test_moves_are_listed_again_only_to_mend_a_spelling(monkeypatch, move, listings):
    asked = []
    monkeypatch.setattr(Count, "legal_moves", lambda state: asked.append(state) or ["a", "b"])
    channel = SimpleNamespace(ask=lambda prompt, limit: (Answer(move), 0.0), tell=None)
    players = [ArenaDriver(TimeControl(1000), channel, ArenaDialect()) for _ in range(3)]
    assert play(Counting(), players).moves == ["a"] * 6
    assert len(asked) == listings
