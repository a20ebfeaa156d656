"""A newcomer's first rivals span the ranking, and leave its interval honest."""

import numpy as np
import pytest

from arena.stats.placement import Field
from arena.stats.ratings import rate
from arena.stats.rounds import gather_rounds
from benchmarks.worlds import World, newcomers_coverage, spread_over


@pytest.mark.parametrize("seats", [2, 4])
def test_rivals_are_rated_and_come_from_all_of_the_ranking(seats):
    games = World(spread_over(1500, 30)).round_robin(5, np.random.default_rng(0))
    played = gather_rounds(*games, 32)
    field = Field(played, np.zeros(32, int), np.ones(32, bool))
    tables = field.tables_for(31, 10, seats)
    assert [len(set(table)) for table in tables] == [seats] * 10
    rivals = [bot for table in tables for bot in table[:-1]]
    assert 30 not in rivals
    places = np.argsort(np.argsort(rate(played).value[:30]))[rivals]
    assert set(places // 3) == set(range(10))


def test_a_crowd_of_newcomers_does_not_swamp_the_few_that_are_rated():
    games = World(spread_over(100, 2)).round_robin(5, np.random.default_rng(0))
    field = Field(gather_rounds(*games, 50), np.zeros(50, int), np.ones(50, bool))
    for bot in range(2, 50):
        field.tables_for(bot, 10, 2)
    assert field.rounds.max() <= 30


def test_a_newcomers_interval_covers_its_strength():
    assert newcomers_coverage(10, 150, np.random.default_rng(0)) >= 0.9
