from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.games.light_cycles import LightCycles, Race
from arena.testing import check_game
from tests.support import BOTS, RANDOM

CAREFUL = "move = random.choice(list(state.exits(state.heads[seat])) or legal)"


def test_it_conforms():
    check_game("light-cycles", games=5)


@given(st.integers(7, 20), st.integers(0, 200), st.integers())
def test_the_grid_is_the_same_from_every_start(size, obstacles, seed):
    game = LightCycles(4, {"size": size, "obstacles": obstacles})
    race = game.start(game.deal(Random(seed)))
    assert {(size - 1 - y, x) for x, y in race.walls} == set(race.walls)
    assert [len(race.exits(head)) for head in race.heads.values()] == [4] * 4


@pytest.mark.parametrize(
    ("steps", "points", "ending"),
    [("ew", (0, 0), "crash"), ("ss sn", (3, 1), "last-one")],
)
def test_points_are_turns_survived_and_one_for_the_last(steps, points, ending):
    race = Race(7, {(0, 0): "0", (2, 0): "1"}, {0: (0, 0), 1: (2, 0)}, [0, 0])
    for step in steps.split():
        race.play(dict(enumerate(step)))
    assert (race.outcome.points, race.outcome.ending) == (points, ending)


def test_one_of_four_times_out_and_the_others_race_on(scripted):
    bots = [scripted.bot(name, go=CAREFUL) for name in "abc"]
    late = scripted.bot("late", go=f"{CAREFUL}; turn == 2 and fail('timeout')")
    for game in scripted.play([*bots, late], game="light-cycles", players=4).games:
        seat = game["bots"].index("late")
        assert (game["scores"][seat], game["points"][seat]) == (0, 0)
        assert sorted(game["scores"])[1] > 0 and max(game["points"]) > 5


def test_the_house_cyclists_rank_as_they_should(space):
    bots = [
        RANDOM,
        *(str(BOTS / f"light_cycles/{name}.py") for name in ("wanderer", "flood_fill", "voronoi")),
    ]
    played = space.play(bots, game="light-cycles", rules={"size": 11}, rounds=8)
    assert [row.bot for row in played.rows] == ["voronoi", "flood_fill", "wanderer", "random_bot"]
