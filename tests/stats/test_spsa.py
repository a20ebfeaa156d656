import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.records.tuning import Parameter
from arena.stats.matches import PointsLeads, ScoreLeads
from arena.stats.search import Comparison, Search
from arena.stats.spsa import WIDENING, Spsa

PARAMETERS = [
    Parameter(f"p{number}", 30, 0, 100, is_whole=number % 2 == 0, r_end=0.01)
    for number in range(44)
]


def searched(height, *, fails=lambda values: False, has_opponent=False, rounds=6000):
    """Return a search that has played simulated games, and how many of its tries failed."""
    search, rng, failures = Spsa(PARAMETERS, 1, rounds), np.random.default_rng(0), 0
    while rounds:
        sizes = search.plan_wave(rounds, 32)
        pairs = search.propose(len(sizes))
        tried = [values for pair in pairs for values in pair]
        assert np.min(tried) >= 0 and np.max(tried) <= 100
        assert not (np.array(tried)[:, ::2] % 1).any()
        if has_opponent:
            pairs = [(values, None) for values in tried]
        failed = [values for values in tried if fails(values)]
        comparisons = []
        for (first, second), size in zip(pairs, sizes, strict=False):
            if first not in failed and second not in failed:
                lead = height(first) - (height(second) if second else -1)
                wins = rng.binomial(2 * size, 1 / (1 + np.exp(-lead)))
                comparisons.append(Comparison(first, second, 0, 0, 2.0 * (wins - size)))
        search.learn(comparisons, failed, [values for values in tried if values not in failed])
        rounds -= sum(sizes)
        failures += len(failed)
    return search, failures


def bowl(values):
    """Only four parameters matter, and two of them are best at an end of their ranges."""
    return -float((((np.array(values[:4]) - (60, 60, 0, 0)) / 60) ** 2).sum())


@given(st.integers(1, 20_000), st.integers(1, 1000))
def test_waves_spend_the_budget_exactly(rounds, wanted):
    search = Spsa(PARAMETERS[:1], 0, rounds)
    while rounds > 0:
        sizes = search.plan_wave(rounds, wanted)
        assert min(sizes) > 0
        rounds -= sum(sizes)
    assert rounds == 0


@pytest.mark.parametrize("has_opponent", [False, True])
def test_it_climbs_within_the_ranges(has_opponent):
    search, _ = searched(bowl, has_opponent=has_opponent)
    assert search.best[:4] == pytest.approx((60, 60, 0, 0), abs=15)


def test_the_last_step_is_r_end_times_c_end_for_each_win():
    search = Spsa([Parameter("a", 500, 0, 1000, False, c_end=10, r_end=0.004)], 0, 10**7)
    search.plan_wave(2, 8)
    ((first, second),) = search.propose(1)
    assert sorted(first + second) == [500 - 10 * WIDENING, 500 + 10 * WIDENING]
    search.learn([Comparison(max(first, second), min(first, second), 0, 0, surplus=50)], [])
    assert search.best == (500 + 0.004 * 10 * 50,)


def test_a_whole_number_in_a_short_range_is_tried_at_its_centre_too():
    search = Spsa([Parameter("a", 1, 0, 2, True)], 0, 256)
    search.plan_wave(256, 8)
    assert set(np.ravel(search.propose(32))) == {0, 1, 2}


def test_it_stops_at_the_edge_of_the_values_that_fail():
    search, failures = searched(bowl, fails=lambda values: values[1] > 45 or values[2] < 20)
    assert {hazard.axis for hazard in search.hazards} == {1, 2}
    assert (
        38 < search.best[1] <= 45 and 20 <= search.best[2] < 27 and failures < 100
    )  # Of 384 tries.


def test_a_sound_start_near_values_that_fail_is_not_given_up():
    search, _ = searched(lambda _: 0, fails=lambda values: values[0] > 35, rounds=1500)
    assert search.hazards[0].axis == 0 and 24 <= search.best[0] <= 35


def test_it_retreats_while_every_try_fails():
    search, failures = searched(bowl, fails=lambda values: max(values[4:]) > 45, rounds=1500)
    assert 16 <= failures < 80 and search.best[0] > 32


def test_failures_at_random_are_not_laid_to_any_values():
    rng = np.random.default_rng(0)
    search, failures = searched(bowl, fails=lambda _: rng.random() < 0.2)
    assert failures > 50 and search.hazards == []


def test_a_small_search_starts_as_narrowly_as_c_end_says():
    search = Search([Parameter("a", 0, -1000, 1000, False, c_end=2, r_end=0.002)], 0)
    assert 10 < np.abs(search.propose(20)).max() <= 20


def test_a_surplus_is_wins_less_losses():
    assert ScoreLeads(2).surplus([2, 1.5, 1, 0]) == 2 + 1 + 0 - 2
    assert ScoreLeads(4).surplus([0, 2, 1]) == 0
    leads = PointsLeads()
    leads.add([10, 30, 50])
    assert leads.surplus([10, 30, 50]) == 90 / 20
    leads.add([-170, -150, -130])
    assert leads.surplus([10, 30, 50]) == pytest.approx(90 / np.std([10, 30, 50, -170, -150, -130]))
