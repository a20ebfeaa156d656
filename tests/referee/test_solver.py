"""The solver is tried on games whose answers are known."""

import random
from functools import cache, reduce
from operator import xor
from random import Random

import pytest

from arena.commands.arguments import GameOptions
from arena.games import Game, Outcome, State
from arena.games.spec import load_game
from arena.referee.solver import is_open, solve
from tests.support import EXAMPLES


def game_of(name, *rules):
    return load_game(GameOptions(rules=rules).terms(str(name)).game)


class Nim(Game):
    name = "nim"

    def deal(self, rng):
        return "".join(rng.choices("12345", k=3))

    def start(self, setup):
        return Heaps(setup)


class Heaps(State):
    __slots__ = ("heaps",)  # The heaps are then missing from `vars`, and the view hides them too.

    def __init__(self, setup):
        self.heaps = list(map(int, setup))

    def legal_moves(self):
        return [f"{heap}{left}" for heap, size in enumerate(self.heaps) for left in range(size)]

    def apply(self, move):
        self.heaps[int(move[0])] = int(move[1])
        if not any(self.heaps):
            self.outcome = Outcome.win(self.seat, 2, "last")
        self.seat = 1 - self.seat

    def view(self, seat):
        return {}


def turn_at(seed, place):
    """Return who moves at a place in a random maze, the places it leads to, and its share."""
    rng = Random(f"{seed} {place}")
    exits = [str(place + step) for step in rng.sample(range(1, 6), 3)]
    return rng.randrange(2), exits, rng.randrange(5) / 4 if place > 14 else None


class Maze(Game):
    """Seats move in any order, paths meet again, and shares come in quarters."""

    name = "maze"
    seed = 0

    def start(self, setup):
        return Place(self.seed)


class Place(State):
    def __init__(self, seed):
        self.seed = seed
        self.apply("0")

    def legal_moves(self):
        return self.exits

    def apply(self, move):
        self.seat, self.exits, share = turn_at(self.seed, int(move))
        self.place = move
        if share is not None:
            self.outcome = Outcome((share, 1 - share), "out")

    def view(self, seat):
        return {}


def test_the_solver_agrees_with_plain_minimax():
    @cache
    def minimax(seed, place):
        seat, exits, share = turn_at(seed, place)
        if share is not None:
            return share
        return (min if seat else max)(minimax(seed, int(move)) for move in exits)

    game = Maze()
    for game.seed in range(100):
        assert solve(game, 10_000) == (minimax(game.seed, 0),)


def test_each_deal_of_nim_is_won_as_its_theory_says():
    game, rng = Nim(), Random(0)
    wins = [reduce(xor, map(int, game.deal(rng))) != 0 for _ in range(400)]
    assert solve(game, 10_000) == tuple(map(float, wins))


@pytest.mark.parametrize(("pile", "share"), [(20, 0), (21, 1), (100, 0)])
def test_a_multiple_of_four_stones_is_lost(pile, share):
    assert solve(game_of(EXAMPLES / "turns.py", f"pile={pile}"), 10_000) == (share,)


@pytest.mark.parametrize(
    ("words", "share"),
    [
        ("tic_tac_toe", 0.5),
        ("nim", 0),
        ("hex board_size=3", 1),
        ("connect_four rows=4 columns=4", 0.5),
    ],
)
def test_small_openspiel_games_get_their_known_results(words, share):
    pytest.importorskip("pyspiel")
    assert solve(game_of(*f"openspiel:{words}".split()), 200_000) == (share,)


def test_a_game_that_is_too_large_or_goes_in_circles_has_no_solution(monkeypatch):
    assert solve(game_of("anirac"), 1000) == ()
    monkeypatch.setattr(Heaps, "apply", lambda self, move: None)
    assert solve(Nim(), 100_000) == ()


@pytest.mark.parametrize(
    "name", [EXAMPLES / "dice.py", EXAMPLES / "simultaneous.py", "prime-rummy"]
)
def test_a_game_with_luck_or_secrets_is_not_searched(name):
    assert not is_open(game_of(name)) and solve(game_of(name), 10_000) == ()


class Coin(Game):
    """The second seat must name the side of a coin. The game does not say that it is `hidden`."""

    name = "coin"
    seen_by = (0, 1)

    def deal(self, rng):
        return str(rng.random())

    def start(self, setup):
        return Call("ht"[float(setup) < 0.5], self.seen_by)


class Call(State):
    def __init__(self, side, seen_by):
        self.side, self.seen_by = side, seen_by

    def legal_moves(self):
        return ["h", "t"]

    def apply(self, move):
        if self.seat:
            self.outcome = Outcome.win(int(move == self.side), 2, "called")
        self.seat = 1 - self.seat

    def view(self, seat):
        return {"side": self.side if seat in self.seen_by else "?"}


@pytest.mark.parametrize(("seen_by", "shares"), [((0, 1), {0}), ((0,), set()), ((), set())])
def test_the_search_uses_no_part_of_a_deal_that_a_view_leaves_out(seen_by, shares):
    game = Coin()
    game.seen_by = seen_by
    assert set(solve(game, 10_000)) == shares and is_open(game) == bool(shares)


def test_a_game_that_tosses_coins_by_itself_has_no_solution(monkeypatch):
    def toss(self, move):
        self.outcome = Outcome.win(random.randrange(2), 2, "tossed")

    monkeypatch.setattr(Call, "apply", toss)
    assert solve(Coin(), 10_000) == ()


@pytest.mark.parametrize(
    ("deals", "points", "shares"),
    [
        ("0", {"h": (3, -3), "t": (-1, 1)}, (1.0,)),
        ("0", {"t": (1, 0), "h": (10, 100)}, ()),
        ("01", {"h": (3, -3), "t": (-1, 1)}, ()),
    ],
)
def test_being_ahead_settles_a_game_for_points_only_at_one_deal_and_a_fixed_sum(
    monkeypatch, deals, points, shares
):
    def end(self, move):
        self.outcome = Outcome.from_points(points[move], "called")

    monkeypatch.setattr(Call, "apply", end)
    game = Coin()
    game.rank_by, game.deal = "points", lambda rng: rng.choice(deals)
    assert solve(game, 10_000) == shares
