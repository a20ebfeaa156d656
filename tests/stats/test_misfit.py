"""Results that one rating cannot describe are named, and others seldom are."""

import numpy as np
import pandas as pd
import pytest

import arena
from benchmarks.misfit import KINDS, cases, finds_circle, raises_alarm
from tests.stats.test_ratings import match

CIRCLE = match("rock", "scissors", 20, 0) + match("scissors", "paper", 20, 0)
CIRCLE += match("paper", "rock", 20, 0)


def rated_with_warning(games):
    with pytest.warns(UserWarning, match="one rating cannot describe") as said:
        table = arena.rate(pd.DataFrame(games))
    return table, str(said[0].message)


def test_a_circle_is_named():
    table, warning = rated_with_warning(CIRCLE)
    assert list(table.elo) == pytest.approx([1500] * 3)
    for win in ("rock beats scissors", "scissors beats paper", "paper beats rock"):
        assert win in warning


def test_copies_of_one_bot_make_no_certain_break_in_a_circle():
    games = list(CIRCLE)
    for copy in ("rock 2", "rock 3"):
        games += match(copy, "scissors", 20, 0) + match("paper", copy, 20, 0)
        games += match(copy, "rock", 0, 0, 20)
    table, warning = rated_with_warning(games * 10)
    assert table.bot[0] == "paper" and table.above_next[0] > 0.99
    assert "scissors beats paper" in warning and not table.separated.any()


def test_a_longer_circle_is_found_in_a_sparse_schedule():
    games = [game for bot in range(5) for game in match(f"b{bot}", f"b{(bot + 1) % 5}", 40, 10)]
    assert rated_with_warning(games)[1].count(" beats ") == 5


def test_a_circle_is_found_at_tables_of_three():
    games = [
        {"bots": [winner, loser, "extra"], "scores": [1, 0, 0]}
        for winner, loser in ("ab", "bc", "ca") * 20
    ]
    assert "c beats a" in rated_with_warning(games)[1]


def test_a_pair_that_the_ratings_get_far_wrong_is_named_without_a_circle():
    games = match("a", "b", 380, 20) + match("b", "c", 380, 20) + match("a", "c", 200, 200)
    warning = rated_with_warning(games)[1]
    assert " scores " in warning and "circle" not in warning


@pytest.mark.parametrize("name", KINDS)
def test_false_alarms_stay_within_five_percent(name):
    rng, kind = np.random.default_rng(0), KINDS[name]
    small = [case for case in cases(kind) if case[0] <= 8]
    leagues = [small[number % len(small)] for number in range(100)]
    assert np.mean([raises_alarm(kind, *case, rng) for case in leagues]) <= 0.05


def test_a_modest_circle_is_found_among_many_bots():
    rng = np.random.default_rng(0)
    assert np.mean([finds_circle(12, 0.7, 50, rng) for _ in range(20)]) >= 0.9
