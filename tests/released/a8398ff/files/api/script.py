"""A script that uses the Python API in the ways that the first release's script leaves out."""

import json
import sys
import warnings
from pathlib import Path

import pandas as pd

import arena
from arena.games import Game, IllegalMove, Option, Outcome, State
from arena.testing import check_game


class Count(Game):
    """Count to the goal."""

    name = "count"
    options = {"goal": Option(default=5, help="where to stop", low=3, high=9, choices=())}

    def start(self, setup):
        return Counting(self.rules["goal"])


class Counting(State):
    def __init__(self, left):
        self.left = left

    def legal_moves(self):
        return ["Up"]

    def apply(self, move):
        self.left -= 1
        if not self.left:
            self.outcome = Outcome(scores=(1.0, 0.0), ending="counted")
        self.seat = 1 - self.seat

    def view(self, seat):
        return {"left": str(self.left)}


class Stuck(Count):
    def start(self, setup):
        state = Counting(3)
        state.legal_moves = list
        return state


def raises(kind, function, *arguments):
    try:
        function(*arguments)
    except kind:
        return True
    return False


def records(table):
    return json.loads(table.round(3).to_json(orient="records"))


check_game(Count, rules={"goal": 4}, games=2)
check_game(game=Count(), games=2)
check_game(Path("../kinds/auction"), games=2)
check_game("light-cycles", players=3, games=1)

game = Count(players=2, rules={"goal": 3})
state = game.start("")
state.play("up")
outcomes = [
    Outcome.from_points(points=[7, 3, 3, 0], ending="pairs"),
    Outcome.from_points([7, 7, 3], "best", winner_takes_all=True),
    Outcome.win(seat=1, players=3, ending="won"),
    Outcome.draw(players=2, ending="drawn"),
]
defaults = "seats hidden secret_moves openings revision rank_by plays_on lists_moves has_chance"

results = arena.load(out=Path("../kinds/out"))
points = results.games[results.games.division == "Points"]
by_hand = pd.DataFrame({"bots": [["a", "b"], ["b", "a"]] * 2, "scores": [[1, 0], [0.5, 0.5]] * 2})
with warnings.catch_warnings(record=True) as warned:
    warnings.simplefilter("always")
    played = arena.run(file=Path("league.yaml"))

found = {
    "defaults": {name: getattr(game, name) for name in defaults.split()},
    "state": [state.seat, state.outcome, state.copy().view(0), state.describe(None), state.draw(0)],
    "outcomes": [[one.scores, one.ending, one.points] for one in outcomes],
    "errors": [
        raises(IllegalMove, state.play, "down"),
        raises(AssertionError, check_game, Stuck),
        raises(arena.ArenaError, arena.run, "absent.yaml"),
    ],
    "games": records(points),
    "standings": records(results.standings[results.standings.division == "Solo"]),
    "pairs": records(results.pairs[results.pairs.division == "Points"]),
    "rate": records(arena.rate(games=points)),
    "rate by hand": records(arena.rate(by_hand, "b")),
    "played": records(played.games),
    "default folder": Path("reports/league/index.html").exists(),
    "warned": any("absent" in str(one.message) for one in warned),
}
json.dump(found, sys.stdout)
