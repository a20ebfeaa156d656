"""A replay tells the game that was played, or says why it cannot."""

import pytest

from arena.common.errors import GameError
from arena.results.playback import positions, transcript
from arena.store.reader import Store

pytestmark = pytest.mark.usefixtures("trusted_games")
IMPORT = ("from arena.games", "import random\nfrom arena.games")
TAKING = "self.stones -= int(move)"
LISTING = "[str(count) for count in (1, 2, 3) if count <= self.stones]"


def stored_games(scripted, *changes):
    game = scripted.example("turns", *IMPORT, *changes)
    played = scripted.play(scripted.plain_bots(2), game=game, openings=0, rules={"pile": 60})
    with Store(played.out) as store:
        return [store.find_game(game["id"]) for game in played.games]


@pytest.mark.parametrize(
    "changes",
    [
        (TAKING, "self.stones = max(0, self.stones - random.randint(1, 9))"),
        ("self.seat = 1 - self.seat", "self.seat = random.randrange(2)"),
        (
            "self.stones = stones",
            "self.stones, self.coin = stones, random.randrange(2)",
            "str(self.stones)}",
            'str(self.stones), "coin": str(self.coin)}',
        ),
    ],
    ids=["the moves", "the order", "only the view"],
)
def test_a_game_with_luck_of_its_own_is_refused_with_the_line(scripted, changes):
    cause = r"this game cannot be replayed: Pile\.\w+\(\) \(turns_game.py, line \d+\) uses random"
    for stored in stored_games(scripted, *changes):
        with pytest.raises(GameError, match=cause):
            list(positions(stored))
        with pytest.raises(GameError, match=cause):
            transcript(stored, 0)


def test_luck_that_changes_no_position_is_no_obstacle(scripted):
    for stored in stored_games(
        scripted, LISTING, f"sorted({LISTING}, key=lambda _: random.random())"
    ):
        *_, (last, _) = positions(stored)
        assert list(last.outcome.scores) == stored.record.scores
