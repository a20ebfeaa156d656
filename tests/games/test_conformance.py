import json
from pathlib import Path

import pytest

from arena.games import Outcome, lookup
from arena.games.anirac import Anirac, AniracState
from arena.testing import check_game

FINISHED = [
    json.loads(line)
    for line in Path(__file__).with_name("finished_games.jsonl").read_text().splitlines()
]


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("anirac", {}),
        ("anirac", {"size": 5, "ko": True, "swap": True, "flips": "orthogonal"}),
        ("anirac", {"size": 19, "max_plies": 40}),
        ("prime-rummy", {}),
        ("prime-rummy", {"upcard_offer": True, "ignore_faces": True, "max_turns": 5}),
    ],
)
def test_the_built_in_games_conform(name, rules):
    check_game(name, rules=rules, games=8)


@pytest.mark.parametrize("case", FINISHED, ids=lambda case: case["shows"])
def test_finished_games(case):
    state = lookup.load_class(case["game"])(case["players"], case["rules"]).start(case["setup"])
    for move in case["moves"].split():
        assert move in state.legal_moves()
        state.play(move)
    assert state.outcome == (tuple(case["scores"]), case["ending"])


def play_for_two_points(self, move):
    """Play as Anirac does, but end with scores that do not sum to 1."""
    played = AniracState.play(self, move)
    self.outcome = self.outcome and Outcome((2, 0), "chain")
    return played


@pytest.mark.parametrize(
    ("flaw", "breach"),
    [
        ({"copy": lambda self: self}, "must"),
        ({"legal_moves": lambda self: ["two words"]}, "one word"),
        ({"view": lambda self, seat: {"ply": self.ply}}, "values must be text"),
        ({"view_text": lambda self, seat: "board="}, "must match view"),
        ({"play": play_for_two_points}, "sum to 1"),
    ],
)
def test_the_suite_finds_a_flaw(flaw, breach):
    flawed = type("Flawed", (AniracState,), flaw)
    game = type("Game", (Anirac,), {"start": lambda self, setup: flawed(self)})
    with pytest.raises((AssertionError, ValueError), match=f"{breach}|not empty"):
        check_game(game, rules={"size": 3})
