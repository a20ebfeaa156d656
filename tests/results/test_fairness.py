import numpy as np
import pytest

from arena.records.study import Level, Variant
from arena.results.balance import Balance
from arena.results.fairness import difference, verdict_on
from arena.results.game_facts import GameFacts
from arena.results.strength import Strength
from arena.results.study import LevelResult, verdict_on_study
from arena.stats.balance import edges_and_stake, mean_with_interval

SEATS = ("Black", "White")


def balance(share, games, different=None):
    won = (np.arange(games) < share * games).astype(float)
    seats = [mean_with_interval(scores, np.arange(games)) for scores in (won, 1 - won)]
    return Balance(games, seats, (0, 0, 0), {}, 1, [], [], None, "", different or games)


@pytest.mark.parametrize(
    ("found", "headline"),
    [
        (balance(0.75, 20), "Too few games"),
        (balance(0.53, 1000), "Fair within 7 percentage points"),
        (balance(0.5, 20_000), "Fair within 1 percentage point"),
        (balance(0.58, 500), "Unfair in favour of Black"),
        (balance(0.556, 600), "Too few games"),
        (balance(0.2, 100), "Unfair for Black"),
        (balance(1, 1000, different=2), "Too few games"),
    ],
)
def test_the_verdict_follows_the_size_and_the_certainty_of_an_edge(found, headline):
    assert verdict_on(found, SEATS).headline == headline


def test_variants_differ_only_beyond_their_intervals():
    assert not difference(balance(0.6, 100), balance(0.5, 100), SEATS).is_clear
    found = difference(balance(0.6, 1000), balance(0.5, 1000), SEATS)
    assert "nearer to even" in found.text
    assert (found.low, found.high) == pytest.approx((-0.143, -0.056), abs=0.002)


def test_a_verdict_on_any_bots_holds_only_for_them_and_does_not_urge_random_openings():
    assert "only for these players" in str(verdict_on(balance(0.5, 1000), SEATS))
    assert "can hide" in str(verdict_on(balance(1, 1000, different=2), SEATS))


def study(*balances, seats=SEATS, is_weak=False, steps=(0.5, 0.5), **variant):
    """Return the verdict on levels with these balances, the strongest first.

    `steps` are their scores against the level below.
    """
    level = Level("bot at 9 playouts", "", is_weak=is_weak)
    results = [
        LevelResult(level, found, Strength((step, step - 0.1, step + 0.1)))
        for found, step in zip(balances, steps, strict=False)
    ]
    return verdict_on_study(Variant((), **variant), results, GameFacts(list(seats)))


@pytest.mark.parametrize(
    ("shares", "keys", "kind", "said"),
    [
        ((0.51, 0.49), {}, "fair", "holds for bot at 9 playouts, and for the level below"),
        ((0.47, 0.49), {"steps": (0.62, 0.5)}, "unknown", "still improving"),
        ((0.47, 0.49), {"steps": (0.58, 0.61)}, "unknown", "still improving"),
        ((0.47, 0.49), {"steps": (0.52, 0.7)}, "fair", "may be as strong"),
        ((0.47, 0.49), {"steps": (0.58, 0.5)}, "fair", "may be as strong"),
        ((0.8, 0.8), {"steps": (0.7, 0.7)}, "unfair", "Black scores 80%"),
        ((0.51,), {}, "fair", "only for bot at 9 playouts"),
        ((0.8, 0.5), {}, "unfair", "has grown"),
        ((0.8, 0.88), {}, "unfair", "played by bot at 9 playouts"),
        ((0.545, 0.57), {}, "unfair", "Over the two strongest levels, Black scores 56%"),
        ((0.62, 0.8), {}, "unknown", "has shrunk"),
        ((0.54, 0.44), {}, "unknown", "have changed"),
        ((0.5, 0.7), {}, "unknown", "have changed"),
        ((0.5, 0.5), {"is_open": True}, "unknown", "forced win"),
        ((0.7,), {"is_weak": True}, "unknown", "random"),
        ((0.5, 0.5), {"solution": (0.0,)}, "unfair", "White can force a win"),
        ((0.7, 0.7), {"solution": (0.5,)}, "fair", "Imperfect players find otherwise"),
        ((0.5, 0.5), {"solution": (1.0, 1.0, 1.0, 0.0) * 100}, "unfair", "Black scores 75%"),
        ((0.5, 0.5), {"solution": (1.0,) * 224 + (0.0,) * 176}, "unknown", "Too close to call"),
    ],
)
def test_a_study_says_only_what_holds_as_the_players_get_stronger(shares, keys, kind, said):
    verdict = study(*(balance(share, 400) for share in shares), **keys)
    assert verdict.kind == kind and said in str(verdict)


def for_points(*results, games=400):
    """Return the balance of a game in which Black wins each of these amounts from White in turn."""
    won = np.resize(np.array(results, float), games)
    edges, stake = edges_and_stake(np.stack([won, -won], axis=1), np.arange(games))
    return balance(np.mean(won > 0), games)._replace(edges=edges, stake=stake)


@pytest.mark.parametrize(
    ("found", "said"),
    [
        (for_points(10, -1), "Unfair in favour of Black. Black gets +4.5 points a game (+3.9"),
        (for_points(1, 1, 1, -9), "Unfair for Black. Black gets -1.5 points a game"),
        (for_points(1, 1, 1, -3), "Fair within 0.17"),
        (for_points(0), "Fair within"),
        (for_points(5, games=4), "Too few games"),
    ],
)
def test_a_game_that_ranks_by_points_is_judged_by_them_and_not_by_its_wins(found, said):
    assert str(verdict_on(found, SEATS)).startswith(said)
    assert str(study(found, found)).startswith(said)


def test_variants_that_are_won_equally_often_can_differ_in_points():
    found = difference(for_points(10, -1), for_points(1, -1), SEATS)
    assert found.text.startswith("Differs, and is nearer to even: Black -4.5 points a game")


@pytest.mark.parametrize("players", [2, 4])
def test_a_fair_game_is_seldom_called_unfair(players):
    rng = np.random.default_rng(0)

    def played():
        winners = rng.integers(players, size=400)
        seats = [
            mean_with_interval(1.0 * (winners == seat), np.arange(400)) for seat in range(players)
        ]
        return balance(0.5, 400)._replace(seats=seats)

    kinds = [study(played(), played(), seats="ABCD"[:players]).kind for _ in range(300)]
    assert kinds.count("unfair") <= 9


def test_a_level_is_stronger_by_what_its_game_ranks_by():
    at_a_table_of_four = Strength((0.4, 0.3, 0.5), sides=4)
    assert at_a_table_of_four.is_surely_ahead
    assert at_a_table_of_four.spell("them") == "scores 40% against them, where 25% is even"
    wins_often_by_little = Strength((0.9, 0.8, 1.0), points=10, lead=(-5, -7, -3))
    assert not wins_often_by_little.is_surely_ahead
    assert wins_often_by_little.spell("them") == "averages 10 points to 15 against them"
