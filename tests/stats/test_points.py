"""Mean points, placings and the test on points are checked in simulated leagues."""

import numpy as np
import pytest

from benchmarks.simulations import POINTS_WORLDS, WORLDS
from benchmarks.worlds import PointsWorld, coverage, points_trial


@pytest.mark.parametrize("world", POINTS_WORLDS.values(), ids=POINTS_WORLDS)
def test_intervals_for_mean_points_cover(world):
    rng = np.random.default_rng(1)
    assert 0.92 <= coverage([world.league(50, rng) for _ in range(300)], world.long_run()) <= 0.975


def test_intervals_for_elo_from_placings_cover():
    world = WORLDS["5 bots, placings of 4"]
    rng = np.random.default_rng(1)
    trials = [world.rate(*world.round_robin(50, rng)) for _ in range(250)]
    assert 0.93 <= coverage(trials, world.long_run()) <= 0.975


def test_a_bot_that_met_only_generous_opponents_gets_no_credit_for_it():
    world = PointsWorld(np.array([0.0, 1, 0, 0, 0]), np.array([0.0, 0, 30, 30, 0]))
    tables = np.array([(0, 2), (0, 3), (2, 3), (1, 4), (1, 2), (3, 4)])
    ratings = world.league(2000, np.random.default_rng(1), tables)
    assert ratings.value == pytest.approx(world.long_run(), abs=0.5)


@pytest.mark.parametrize(("lead", "wrong"), [(0, "accepted"), (40, "rejected")])
def test_the_sequential_test_on_points_keeps_its_errors(lead, wrong):
    rng = np.random.default_rng(1)
    assert sum(points_trial(lead, 40, rng).verdict == wrong for _ in range(600)) <= 0.07 * 600
