import numpy as np
import pytest

from arena.results.balance import Balance
from arena.results.fairness import difference, verdict_on
from arena.stats.balance import mean_with_interval

SEATS = ("Black", "White")


def balance(share, games, different=None):
    won = (np.arange(games) < share * games).astype(float)
    seats = [mean_with_interval(scores, np.arange(games)) for scores in (won, 1 - won)]
    return Balance(games, seats, (0, 0, 0), {}, 1, [], [], None, "", different or games)


@pytest.mark.parametrize(
    ("found", "headline"),
    [
        (balance(0.75, 20), "Too few games"),
        (balance(0.53, 1000), "Fair within 7 points"),
        (balance(0.5, 20_000), "Fair within 1 point"),
        (balance(0.58, 500), "Unfair in favour of Black"),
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
