"""The referee's loop for plain turns and its stepwise loop must play every game alike."""

from collections import Counter
from random import Random

import pytest

from arena.games import SimultaneousState, lookup
from arena.games.spec import GameChoice, load_game
from arena.games.traits import traits_of
from arena.records.games import ADJUDICATED, RESIGNED
from arena.records.terms import Adjudication
from arena.records.time_control import TimeControl
from arena.referee.deal import GamePlan, draw_deal
from arena.referee.referee import Referee
from arena.referee.stepwise import StepwiseGame
from tests.scripted import ScriptedPlayer
from tests.support import EXAMPLES

CASES = 120
# Each of these has plain turns. A test below checks that no other game has.
PLAIN_GAMES = [
    ("anirac", 2, {"size": 4}),
    ("anirac", 2, {"size": 5, "swap": True}),
    ("chess", 2, {}),
    ("chess", 2, {"chess960": True}),
    ("go", 2, {"size": 5}),
    ("prime-rummy", 2, {}),
    ("prime-rummy", 4, {}),
    (str(EXAMPLES / "turns.py"), 2, {}),
]
TIMES = [TimeControl(1000), TimeControl(2000, 0), TimeControl(900, 100), TimeControl(900, 0, 3)]
ADJUDICATIONS = [
    None,
    Adjudication(max_moves=2),
    Adjudication(resign=(500, 1)),
    Adjudication(draw=(10, 1, 1)),
    Adjudication(resign=(500, 2), draw=(10, 2, 3), max_moves=30),
]
SCRIPT = """
    seconds = random.random() / 3
    info = random.choice(["", "thinking", "score cp 0", "score cp 600", "score cp -600"])
    if random.random() < 0.2:
        move = move.upper()
    if turn == last_turn:
        if mishap in ("crash", "timeout"):
            fail(mishap)
        move = {"resign": None, "illegal": "nonsense", "empty": ""}[mishap]
"""


class OpinionatedPlayer(ScriptedPlayer):
    """This player says that any stones on three fixed points are dead, if it is asked."""

    def final_opinion(self):
        self.heard += "[asked for its opinion]\n"
        return "a1 b2 c3"


def load(reference, players=None, rules=None):
    if reference == "chess":
        pytest.importorskip("chess", reason="needs the chess extra")
    return load_game(GameChoice(reference).specify(players, rules or {}))


def new_players(game, seed):
    rng = Random(seed)
    return [
        OpinionatedPlayer(
            SCRIPT,
            rng.choice(TIMES),
            mishap=rng.choice(["crash", "timeout", "resign", "illegal", "empty"]),
            last_turn=rng.choice([1, 2, 5, None, None, None, None, None]),
        )
        for _ in range(game.players)
    ]


def compare_loops(game, cases=CASES):
    """Play seeded games in both loops, assert that they agree, and count the kinds of ending."""
    endings = Counter()
    for seed in range(cases // 2):
        rng = Random(seed)
        rules = rng.choice(ADJUDICATIONS)
        if rules and rules.resign and game.players > 2:
            rules = None
        sandboxed = rng.random() < 0.5
        referee = Referee(game, sandboxed, rules)
        plain_players = new_players(game, seed)
        stepwise_players = new_players(game, seed)
        for number in range(2):  # The second game shows what a player or a referee carries over.
            deal = draw_deal(game, rng.choice([0, 1, 2]), b"%d" % seed, number)
            seeds = [rng.getrandbits(31) for _ in range(game.players)]
            plan = GamePlan(number, tuple(range(game.players)), seeds, *deal)
            record = referee.play(plan, plain_players)
            stepwise = StepwiseGame(game, plan, stepwise_players, rules, sandboxed)
            assert record == stepwise.play(), f"seed {seed}"
            for plain_player, stepwise_player in zip(plain_players, stepwise_players, strict=True):
                assert plain_player.heard == stepwise_player.heard, f"seed {seed}"
                assert plain_player.farewell() == stepwise_player.farewell(), f"seed {seed}"
            if record.fault:
                endings[record.fault.problem.kind] += 1
            else:
                endings[record.ending if record.ending in (RESIGNED, ADJUDICATED) else "rules"] += 1
    return endings


@pytest.fixture(autouse=True)
def keep_the_referee_in_its_plain_loop(monkeypatch):
    monkeypatch.setattr("arena.referee.referee.StepwiseGame", None)


@pytest.mark.parametrize(("reference", "players", "rules"), PLAIN_GAMES)
def test_both_loops_give_equal_records_and_send_equal_input(reference, players, rules):
    endings = compare_loops(load(reference, players, rules))
    assert set(endings) == {"rules", RESIGNED, ADJUDICATED, "crash", "timeout", "illegal"}


def test_every_plain_game_is_compared():
    examples = [str(path) for path in EXAMPLES.iterdir() if path.name[0] != "_"]
    for reference in {*lookup.built_in_names(), *examples} - {game[0] for game in PLAIN_GAMES}:
        game = load(reference)
        if traits_of(game).is_plain:
            assert isinstance(game.start(game.deal(Random(0))), SimultaneousState), reference


@pytest.mark.parametrize("returned", ["self", "None", "True", "''", "move", "f'+{int(move)}'"])
def test_only_text_that_play_returns_respells_a_move(scripted, returned):
    play = f"def play(self, move):\n        super().play(move.strip('+')); return {returned}"
    file = scripted.example("turns", "def view", f"{play}\n\n    def view")
    compare_loops(load(str(scripted.folder / file)), cases=30)


@pytest.mark.parametrize(
    "change",
    [
        ('name = "stones"', 'name = "stones"\n    secret_moves = True'),
        ("self.seat = 1 - self.seat", "self.seat = self.stones % 2"),
        ('win(self.seat, 2, "last-stone")', 'from_points([self.seat, 0.5], "last-stone")'),
    ],
    ids=["secret-moves", "moving-again", "points"],
)
def test_the_loops_agree_on_less_usual_games_of_turns(scripted, change):
    compare_loops(load(str(scripted.folder / scripted.example("turns", *change))), cases=30)
