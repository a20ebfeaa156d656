"""The expected lines are fastchess's own for the same counts, with `nan` for its `-nan`."""

import subprocess
import sys
from itertools import product

import pytest

from arena.results.block import Block
from arena.stats.counts import Counts
from arena.stats.llr import MODELS, Sprt


def counts_of(ll, ld, wl, dd, wd, ww):
    return Counts(wl + wd + 2 * ww, wl + ld + 2 * ll, ld + wd + 2 * dd, ll, ld, wl, dd, wd, ww)


USUAL = counts_of(12, 480, 500, 350, 520, 20)


def lines(counts, sprt=None, paired=True):
    return Block.of_counts("new", "old", ["8+0.08", "1t"], counts, paired=paired, sprt=sprt).lines()


def test_the_pentanomial_block():
    assert lines(USUAL, Sprt(0, 5)) == [
        "--------------------------------------------------",
        "Results of new vs old (8+0.08, 1t):",
        "Elo: 5.17 +/- 6.07, nElo: 9.45 +/- 11.10",
        "LOS: 95.24 %, DrawRatio: 45.16 %, PairsRatio: 1.10",
        "Games: 3764, Wins: 1060, Losses: 1004, Draws: 1700, Points: 1910.0 (50.74 %)",
        "Ptnml(0-2): [12, 480, 850, 520, 20], WL/DD Ratio: 1.43",
        "LLR: 1.08 (36.8%) (-2.94, 2.94) [0.00, 5.00]",
        "--------------------------------------------------",
    ]


def test_the_trinomial_block_which_the_bayesian_model_always_has():
    expected = [
        "Elo: 5.17 +/- 8.22, nElo: 6.98 +/- 11.10",
        "LOS: 89.12 %, DrawRatio: 45.16 %",
        "Games: 3764, Wins: 1060, Losses: 1004, Draws: 1700, Points: 1910.0 (50.74 %)",
    ]
    assert lines(USUAL, paired=False)[2:-1] == expected
    assert lines(USUAL, Sprt(0, 5, model="bayesian"))[2:-2] == expected


@pytest.mark.parametrize(
    ("counts", "sprt", "paired", "figures"),
    [
        (USUAL, Sprt(-1.75, 0.25, model="logistic"), True, "1.23 (41.9%)"),
        (USUAL, Sprt(0, 5), False, "0.70 (23.7%)"),
        (USUAL, Sprt(0, 5, model="logistic"), False, "0.76 (25.8%)"),
        (USUAL, Sprt(0, 5, model="bayesian"), False, "0.72 (24.4%)"),
        (counts_of(0, 0, 0, 0, 0, 60), Sprt(0, 10, model="logistic"), True, "1.70 (57.8%)"),
        (counts_of(7, 0, 0, 0, 0, 0), Sprt(0, 5, model="bayesian"), False, "0.00 (0.0%)"),
        (counts_of(0, 0, 0, 6161, 0, 0), Sprt(-5, 0), True, "2.55 (86.7%)"),
        (counts_of(562, 13319, 4335, 1442, 0, 0), Sprt(-1.75, 0.25), True, "-98.74 (-3353.3%)"),
    ],
)
def test_each_models_ratio(counts, sprt, paired, figures):
    assert lines(counts, sprt, paired)[-2].startswith(f"LLR: {figures} (-2.94, 2.94)")


@pytest.mark.parametrize(
    ("pairs", "elo", "los"),
    [
        ((0, 0, 0, 0, 0, 60), "inf +/- nan, nElo: inf +/- nan", "100.00 %, DrawRatio: 0.00"),
        ((0, 0, 0, 9, 0, 0), "-0.00 +/- 0.00, nElo: nan +/- nan", "nan %, DrawRatio: 100.00"),
        ((0, 0, 1, 0, 0, 1), "190.85 +/- nan, nElo: 245.67 +/- 340.48", "92.14 %"),
        ((0, 0, 0, 0, 0, 0), "nan +/- nan, nElo: nan +/- nan", "nan %, DrawRatio: nan"),
    ],
)
def test_counts_that_define_no_figure(pairs, elo, los):
    block = lines(counts_of(*pairs))
    assert block[2] == f"Elo: {elo}" and block[3].startswith(f"LOS: {los}")


def test_no_counts_or_bounds_raise_an_error():
    for pairs, elo1, model in product(product((0, 10**7), repeat=5), (5, 400, 10**6), MODELS):
        block = lines(counts_of(*pairs[:3], 0, *pairs[3:]), Sprt(-1, elo1, model=model))
        assert block[-2].startswith("LLR: ")


def test_pairs_are_counted_by_their_kind_and_from_either_side():
    total = Counts()
    for first, second in [*product((0, 0.5, 1), repeat=2), (1, 0.75)]:
        total = total.plus(Counts.of_pair(first, second))
    assert total == counts_of(1, 2, 2, 1, 2, 2)
    assert USUAL.for_opponent() == counts_of(20, 520, 500, 350, 480, 12)


def test_the_block_needs_no_numpy():
    code = "import sys, arena.results.block; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
