"""Certain breaks, bars for comparing, and the intervals of ties and of points."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

import arena
from arena.stats.points import mean_points
from arena.stats.ratings import Ratings
from arena.stats.rounds import gather_games
from arena.stats.tie_score import tie_score
from benchmarks.worlds import PointsWorld, World, scattered_over
from tests.stats.test_ratings import match


def test_a_break_is_where_all_above_are_surely_stronger_than_all_below():
    rng, outcomes = np.random.default_rng(0), set()
    for trial in range(200):
        count = int(rng.integers(2, 9))
        tables = np.array([rng.choice(count, 2, replace=False) for _ in range(2 * count)])
        if trial % 2:
            world = World(scattered_over(1500, count, rng))
            ratings = world.rate(*world.play(tables.repeat(rng.integers(1, 60), axis=0), rng))
        else:
            skill = scattered_over(12, count, rng)
            ratings = PointsWorld(skill, skill * 0).league(10, rng, tables)
        # An event's order follows strength only roughly.
        order = np.argsort(-ratings.value + rng.normal(0, np.nanstd(ratings.value) / 2, count))
        expected = [
            all(ratings.is_surely_stronger(*pair) for pair in product(order[:cut], order[cut:]))
            for cut in range(1, count)
        ]
        assert ratings.breaks(order.tolist()).tolist() == expected
        outcomes.update(expected)
    assert outcomes == {True, False}


def test_rate_draws_no_break_above_a_vague_bot_that_may_be_the_strongest():
    games = match("a", "b", 700, 300) + match("b", "c", 700, 300)
    assert list(arena.rate(pd.DataFrame(games)).separated[:2]) == [True, True]
    table = arena.rate(pd.DataFrame(games + match("c", "new", 2, 1)))
    assert table.above_next[0] > 0.99 and not table.separated.any()


def test_bars_can_be_fitted_to_margins_of_any_size():
    rng = np.random.default_rng(0)
    for _ in range(200):
        count = int(rng.integers(2, 8))
        value, sizes = 10.0 ** rng.uniform(-200, 200, (2, count))
        gaps = (sizes[:, None] + sizes) * (1 - np.eye(count))
        group = rng.integers(2, size=count)
        ratings = Ratings(value, sizes, np.where(group[:, None] == group, gaps, np.nan), group)
        with np.errstate(over="raise", invalid="raise", divide="raise"):
            bars = ratings.comparison_margins(list(range(count)))
        assert np.isfinite(bars).all() and (bars >= 0).all()


def test_mean_points_of_zero_are_not_left_as_rounding_errors():
    rng = np.random.default_rng(0)
    for _ in range(300):
        tables = np.array([rng.choice(4, 2, replace=False) for _ in range(rng.integers(1, 8))])
        bots = np.stack([tables, tables[:, ::-1]], axis=1).reshape(-1, 2)
        points = rng.integers(-2, 3, (len(bots), 1)) * [0.1, -0.1]
        ratings = mean_points(*gather_games(bots, points, np.arange(len(bots)) // 2, 4))
        sizes = np.abs([ratings.value, ratings.margin])
        assert not ((sizes > 0) & (sizes < 1e-5)).any()


@pytest.mark.parametrize(("rounds", "luck"), list(product((3, 20, 200), (0, 600))))
def test_a_tie_between_equals_is_seldom_clear(rounds, luck):
    rng, world = np.random.default_rng(0), World(np.zeros(2), luck=luck)
    is_clear = []
    for _ in range(1000):
        bots, scores, _ = world.round_robin(rounds, rng)
        _, low, high = tie_score(scores[bots == 0])
        is_clear.append(not low <= 0.5 <= high)
    assert np.mean(is_clear) <= 0.06
