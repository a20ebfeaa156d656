"""A game's mistakes are its own, and are named before play."""

import json

import pytest

from arena.common.errors import GameError
from arena.games import blame
from arena.testing import check_game
from tests.support import BOTS, RANDOM, STONES

LISTING = "[str(count) for count in (1, 2, 3) if count <= self.stones]"
TAKING = "self.stones -= int(move)"
DEALING = "def deal(self, rng):\n        return str(rng.random())\n\n    def start"


def stones(space, *changes):
    """Write the game of stones with pairs of old and new text replaced, and return its path."""
    code = f"import random\n{STONES}"
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in code
        code = code.replace(old, new)
    return str(space.folder / space.write("stones.py", code))


def play(space, *changes):
    """Play a short league of the game of stones, with pairs of old and new text replaced."""
    return space.play(space.plain_bots(2), game=stones(space, *changes), openings=0)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ((LISTING, "['a b']"), r"Pile.legal_moves\(\) \(stones.py, line \d+\) gave 'a b'"),
        ((LISTING, "[]"), r"legal_moves\(\) .* gave no move"),
        ((LISTING, "[str(random.random())]"), r"legal_moves\(\) .* other moves each time"),
        (
            (TAKING, "self.stones = max(0, self.stones - random.randint(1, 3))"),
            r"Pile.apply\(\) \(stones.py, line 24\) uses randomness outside the deal",
        ),
        ((TAKING, "while True: pass"), r"(?s)stuck.*line 24, in apply"),
    ],
)
def test_a_mistake_is_named_by_method_and_line_before_any_game(
    scripted, monkeypatch, changes, cause
):
    monkeypatch.setattr(blame, "STUCK_SECONDS", 1)
    with pytest.raises(GameError, match=cause):
        play(scripted, *changes)
    assert scripted.stored() == 0


def test_an_exact_match_wins_and_play_need_return_nothing(scripted):
    played = play(scripted, LISTING, "['Bxc4', 'bxc4']", TAKING, "self.stones -= 1")
    assert {move for game in played.games for _, move in game["moves"]} == {"Bxc4", "bxc4"}
    played = play(scripted, "def apply", "def play")
    assert [game["ending"] for game in played.games] == ["last-stone"] * 4


def test_a_sets_order_gets_a_warning_and_still_plays(space):
    played = play(space, LISTING, f"list(set({LISTING}))")
    assert "randomness outside the deal" in played.said[0] and len(played.games) == 4
    with pytest.warns(UserWarning, match=r"legal_moves\(\).*order of a set"):
        check_game(space.folder / "stones.py", games=1)


def test_a_copy_that_fails_is_named_and_play_is_not(scripted):
    broken_copy = ("def view", "def copy(self):\n        return self.twin\n\n    def view")
    free_form = scripted.example("orders", *broken_copy)
    for game in (stones(scripted, *broken_copy), scripted.folder / free_form):
        with pytest.raises(AssertionError, match=r"(?s)copy\(\) .* failed.*twin") as breach:
            check_game(game)
        assert "may raise only" not in str(breach.getrepr(style="native"))
    assert "Pile.copy() (stones.py, line" in play(scripted, *broken_copy).said[0]


def test_check_game_names_outside_randomness(scripted):
    game = stones(scripted, TAKING, "self.stones = max(0, self.stones - random.randint(1, 3))")
    with pytest.raises(AssertionError, match=r"apply\(\).*randomness outside the deal"):
        check_game(game)


def test_a_deal_without_sample_or_hidden_gets_warnings_and_the_starter_plays(space):
    game = stones(space, "def start", DEALING)
    with pytest.warns(UserWarning) as warnings:
        check_game(game, games=1)
    said = " ".join(str(warning.message) for warning in warnings)
    assert "needs a sample()" in said and "hidden = True" in said
    space.arena("new", "starter.py", "--game", game)
    played = space.play(["starter.py", str(BOTS / "mcts.py")], game=game)
    assert [row.problem for row in played.rows] == ["", ""]


def test_what_a_game_prints_stays_out_of_the_data(space):
    game = stones(
        space,
        TAKING,
        f"__import__('sys').stdout.write('hi'); {TAKING}",
        "class Pile",
        "print('hi')\nclass Pile",
    )
    done = space.arena(
        "versus", RANDOM, RANDOM, "--game", game, "--max-games", "2", "--json", status=1
    )
    assert json.loads(done.stdout)["games"] == 2 and "hi" in done.stderr
