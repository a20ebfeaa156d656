"""Ratings and their intervals are checked against known values, choix and simulated leagues."""

from itertools import combinations

import choix
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.stats import model, sparse
from arena.stats.ratings import ELO_PER_UNIT, rate, t_quantile
from arena.stats.rounds import gather_rounds
from benchmarks.worlds import World, coverage, spread_over


def match(bot, opponent, wins, losses, draws=0):
    """Return the games of a match in which `bot` has these results."""
    scores = [[1, 0]] * wins + [[0, 1]] * losses + [[0.5, 0.5]] * draws
    return [{"bots": [bot, opponent], "scores": score} for score in scores]


def rated(games, **options):
    """Rate the games through the public API, and return the table indexed by bot."""
    return arena.rate(pd.DataFrame(games), **options).set_index("bot")


def split_rounds(count):
    """Return so many rounds between a and b, in which the first seat always wins."""
    seatings = (["a", "b"], ["b", "a"])
    return [{"bots": bots, "scores": [1, 0], "deal": n} for n in range(count) for bots in seatings]


def test_a_chain_of_75_percent_scores_gives_gaps_of_191():
    table = rated(match("a", "b", 750, 250) + match("b", "c", 750, 250))
    assert list(table.elo) == pytest.approx([1691, 1500, 1309], abs=1)


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_ratings_agree_with_choix(seats):
    world = World(spread_over(700, 5), seats, advantage=100)
    bots, scores, deals = world.round_robin(1000 // seats, np.random.default_rng(seats))
    choices = [
        (row[won], np.delete(row, won))
        for row, won in zip(bots, scores.argmax(axis=1), strict=True)
    ]
    theirs = choix.ilsr_top1(5, choices) * ELO_PER_UNIT + 1500
    ours = rated({"bots": list(bots), "scores": list(scores), "deal": deals}).sort_index()
    assert list(ours.elo) == pytest.approx(theirs, abs=1)


def test_the_prior_is_half_a_virtual_draw_for_each_bot():
    elo = rated(match("a", "b", 20, 0)).elo
    assert elo["a"] - elo["b"] == pytest.approx(400 * np.log10(20.5 / 0.5))


@pytest.mark.parametrize(
    ("games", "least_width"),
    [
        (match("a", "b", 20, 0), 300),
        (match("a", "b", 0, 0, 20), 100),
        (split_rounds(10), 100),
        (split_rounds(1), 500),
    ],
    ids=["20-0", "all draws", "ten split rounds", "one round"],
)
def test_a_small_sample_never_looks_precise(games, least_width):
    table = rated(games)
    assert np.isfinite(table[["elo", "low", "high"]].to_numpy()).all()
    assert (table.high - table.low).min() > least_width


def test_twenty_to_nothing_does_separate_two_bots():
    table = rated(match("a", "b", 20, 0))
    assert table.low["a"] > table.high["b"]


def test_an_anchor_shifts_ratings_and_intervals_alike():
    games = match("a", "b", 30, 10) + match("b", "c", 30, 10)
    plain, anchored = rated(games), rated(games, anchor="c")
    columns = ["elo", "low", "high"]
    assert (anchored[columns] - plain[columns]).to_numpy() == pytest.approx(1500 - plain.elo["c"])


def test_groups_that_never_meet_get_a_warning():
    with pytest.warns(UserWarning, match="cannot be compared"):
        table = rated(match("a", "b", 6, 4) + match("c", "d", 9, 1))
    assert table.elo["a"] + table.elo["b"] == pytest.approx(3000)


def test_a_deal_played_at_many_tables_counts_once():
    luck = np.random.default_rng(0).integers(0, 2, 100)
    games = [
        {"bots": ["a", opponent], "scores": [won, 1 - won], "deal": deal}
        for deal, won in enumerate(luck)
        for opponent in "bcde"
    ]
    together, apart = rated(games), rated([game | {"deal": None} for game in games])
    assert (together.high - together.low)["a"] == pytest.approx(
        2 * (apart.high - apart.low)["a"], rel=0.1
    )


tables = st.lists(st.sampled_from("abcdef"), min_size=2, max_size=4, unique=True)


@pytest.mark.filterwarnings("ignore:.*cannot be compared")
@given(st.lists(st.tuples(tables, st.integers(1, 300)), min_size=1, max_size=12), st.randoms())
@pytest.mark.filterwarnings("ignore:one rating cannot describe")
def test_any_results_give_finite_ratings_in_any_order(results, rng):
    games = [
        {"bots": bots, "scores": [1] + [0] * (len(bots) - 1)}
        for bots, times in results
        for _ in range(times)
    ]
    table = rated(games).sort_index()
    assert (table.low < table.elo).all() and np.isfinite(table.high).all()
    assert table.elo.mean() == pytest.approx(1500)
    np.random.default_rng(rng.getrandbits(8)).shuffle(games)
    assert list(rated(games).sort_index().high) == pytest.approx(list(table.high))


@pytest.mark.parametrize(
    ("games", "cause"),
    [
        ({"bots": [["a", "b"]]}, "no column `scores`"),
        ({"bots": [], "scores": []}, "no games"),
        ({"bots": ['["a", "b"]'], "scores": [[1, 0]]}, "row 0: `bots` is not a list"),
        ({"bots": [["a", "b"]], "scores": [[1]]}, "differ in length"),
        ({"bots": [["a"]], "scores": [[1]]}, "at least two bots"),
        ({"bots": [["a", "b"]] * 2, "scores": [[1, 0], [3, 1]]}, "row 1: .* sum to 1"),
        ({"bots": [["a", "b"]], "scores": [[None, 1]]}, "missing or negative"),
        ({"bots": [["a", "b"]], "scores": [["won", 0]]}, "`scores` numbers"),
        ({"bots": [["a", None]], "scores": [[1, 0]]}, "no name"),
        ({"bots": [["a", "a"]], "scores": [[1, 0]]}, "never met another bot"),
    ],
)
def test_data_that_cannot_be_rated_says_why(games, cause):
    with pytest.raises(arena.ArenaError, match=cause):
        rated(games)


def test_students_quantiles():
    assert t_quantile(np.array([5.0, 10, 49])) == pytest.approx([2.571, 2.228, 2.010], abs=0.005)


@pytest.mark.parametrize(("bots", "seats"), [(4, 2), (5, 4)])
def test_intervals_cover_despite_seats_and_luck_and_are_narrower_than_by_game(bots, seats):
    world = World(spread_over(300, bots), seats, advantage=300, luck=300)
    rng = np.random.default_rng(1)
    truth = world.long_run()
    leagues = [world.round_robin(50, rng) for _ in range(400)]
    trials = [world.rate(*games) for games in leagues]
    assert 0.93 <= coverage(trials, truth) <= 0.97
    assert (trials[0].margin < 0.95 * world.rate(*leagues[0][:2], None).margin).all()
    assert coverage([world.rate(*world.round_robin(5, rng)) for _ in range(300)], truth) > 0.95


def test_thirty_bots_over_1200_elo_are_covered():
    world = World(spread_over(1200, 30))
    rng = np.random.default_rng(2)
    trials = [world.rate(*world.round_robin(10, rng)) for _ in range(40)]
    assert coverage(trials, world.long_run()) >= 0.93


def test_the_chance_of_being_stronger_is_calibrated():
    world = World(np.zeros(3), advantage=200, luck=200)
    rng = np.random.default_rng(3)
    trials = [world.rate(*world.round_robin(100, rng)) for _ in range(300)]
    chances = np.array(
        [trial.chance_stronger(*pair) for trial in trials for pair in combinations(range(3), 2)]
    )
    assert (chances > 0.8).mean() == pytest.approx(0.2, abs=0.04)
    assert trials[0].chance_stronger(0, 1) + trials[0].chance_stronger(1, 0) == pytest.approx(1)


@pytest.mark.parametrize(
    "games",
    [
        pd.DataFrame([{"bots": ["a", "b"], "scores": [1, 0], "deal": [1]}]),
        pd.DataFrame([[["a", "b"], [1, 0], [1, 0]]], columns=["bots", "scores", "scores"]),
        pd.DataFrame([{"bots": [["a"], "b"], "scores": [1, 0]}]),
    ],
)
def test_odd_frames_are_arenas_errors(games):
    with pytest.raises(arena.ArenaError):
        arena.rate(games)


def test_the_way_for_many_bots_gives_the_same_ratings(monkeypatch):
    rng = np.random.default_rng(1)
    games = [
        {"bots": rng.choice(150, 2, replace=False), "scores": rng.permutation(2), "deal": n // 3}
        for n in range(1500)
    ]
    few = rated(games)
    monkeypatch.setattr(model, "_FEW_BOTS", 16)
    monkeypatch.setattr(sparse, "_PIVOTS_AT_ONCE", 32)
    pd.testing.assert_frame_equal(rated(games), few, atol=1e-4)


def test_bars_overlap_only_where_bots_are_not_separated_even_beside_a_hopeless_one():
    results = [
        (0, 1, 130, 70),
        (1, 2, 105, 95),
        (0, 2, 135, 65),
        *((n, 3, 50, 0) for n in range(3)),
    ]
    games = [game for result in results for game in match(*result)]
    bots = np.array([game["bots"] for game in games])
    scores = np.array([game["scores"] for game in games], float)
    ratings = rate(gather_rounds(bots, scores, None, 4))
    bars = ratings.comparison_margins([0, 1, 2, 3])
    # The plain intervals of these two overlap, though the two are separated.
    assert ratings.value[0] - ratings.value[1] < ratings.margin[:2].sum()
    assert ratings.separates(0, 1)
    for bot, rival in combinations(range(4), 2):
        apart = abs(ratings.value[bot] - ratings.value[rival]) > bars[bot] + bars[rival]
        assert apart == ratings.separates(bot, rival)
