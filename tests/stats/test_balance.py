"""The estimates of a game's balance are checked on simulated rounds."""

import numpy as np
import pytest

from arena.stats.balance import luck_share, mean_with_interval


@pytest.mark.parametrize("decided_by_deal", [0, 0.5, 1])
def test_the_luck_share_is_the_deals_part_and_not_the_bots(decided_by_deal):
    rng = np.random.default_rng(0)
    rounds = 20_000
    by_deal = np.repeat(rng.random(rounds) < decided_by_deal, 2)
    by_skill = rng.random(2 * rounds) < np.tile([0.8, 0.2], rounds)
    first = np.where(by_deal, np.repeat(rng.integers(0, 2, rounds), 2), by_skill).astype(float)
    sitters = np.tile([[0, 1], [1, 0]], (rounds, 1))
    share = luck_share(np.stack([first, 1 - first], axis=1), sitters, np.repeat(range(rounds), 2))
    assert share == pytest.approx(decided_by_deal, abs=0.1 if decided_by_deal == 0.5 else 0.02)


def test_an_interval_counts_rounds_that_agree_as_one():
    results = np.random.default_rng(1).integers(0, 2, 400).astype(float)
    single = mean_with_interval(results, np.arange(400))
    doubled = mean_with_interval(np.repeat(results, 2), np.repeat(range(400), 2))
    assert doubled == pytest.approx(single, abs=1e-3)
    _, low, high = single
    assert high - low == pytest.approx(0.098, abs=0.002)
    _, low_after_ten_wins, _ = mean_with_interval(np.ones(20), np.repeat(range(10), 2))
    assert low_after_ten_wins < 0.75
