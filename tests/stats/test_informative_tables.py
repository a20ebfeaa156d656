"""The adaptive format's tables rank simulated bots well, link them all, and favour newcomers."""

import numpy as np
import pytest

from arena.stats.informative_tables import choose_wave
from arena.stats.ratings import rate
from benchmarks.worlds import World, coverage, scattered_over, share_in_order, spread_over


def test_half_the_games_rank_as_well_as_a_round_robin():
    rng = np.random.default_rng(0)
    worlds = [World(scattered_over(1200, 30, rng)) for _ in range(12)]
    trials = [rate(world.adaptive(435 * 5, rng)) for world in worlds]
    assert share_in_order(trials) >= 0.979
    assert coverage(trials, np.array([world.long_run() for world in worlds])) >= 0.9


@pytest.mark.parametrize(("bots", "seats", "budget"), [(12, 2, 11), (40, 4, 13), (100, 4, 200)])
def test_even_the_smallest_budget_links_all_bots(bots, seats, budget):
    played = World(spread_over(3000, bots), seats).adaptive(budget, np.random.default_rng(1))
    assert len(played.table) == budget
    assert set(rate(played).group) == {0}
    assert all(len(set(table)) == seats for table in played.members.tolist())


@pytest.mark.parametrize("seats", [2, 4])
def test_newcomers_come_first(seats):
    played = World(spread_over(600, 10), seats).adaptive(500, np.random.default_rng(2))
    wave = choose_wave(played._replace(bots=12), seats, 600)
    assert all({10, 11} & set(table) for table, _ in wave)
