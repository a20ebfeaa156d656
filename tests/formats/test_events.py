"""The Swiss and the knockout keep their rules, whatever results are made up for them."""

from collections import Counter
from functools import cache
from math import ceil, log2
from random import Random

import numpy as np
import pytest

from arena.commands.arguments import GameOptions
from arena.formats import format_of
from arena.records.bots import BotId
from arena.records.manifest import Division, Entrant
from arena.runner.timeouts import HANGS

SIZES = [*range(2, 20), 31, 32, 33, 64, 101, 200]
TERMS = GameOptions().terms("anirac")


def event(format, size, lead, rounds=1, pairings=None, withdrawn=()):
    """Return an event whose bots are named after their seeds, from 0.

    `lead` takes two seeds and a game's number, and returns the better seed's lead in that game.
    """

    @cache
    def leads(first, second):
        first_seed, second_seed = int(first.name), int(second.name)
        if first_seed > second_seed:
            return -leads(second, first)
        return np.array([lead(first_seed, second_seed, game) for game in range(40)], float)

    entrants = [Entrant(BotId(str(seed), "", None), seed=seed + 1) for seed in range(size)]
    for seed in withdrawn:
        entrants[seed] = entrants[seed]._replace(left_out=HANGS, withdrew=True)
    Random(0).shuffle(entrants)
    division = Division(
        terms=TERMS,
        context="",
        format=format,
        rounds=rounds,
        games=0,
        anchor=None,
        entrants=tuple(entrants),
        pairings=pairings,
    )
    return format_of(division, (), leads)


def at_random(seed):
    return lambda *game: Random(str((seed, game))).choice([-1, 0, 1])


def meetings(format, stage):
    """Return the two seeds of each tie in a stage, with None as the second for a bye."""
    return [
        (int(tie.first.name), int(tie.second.name) if tie.second else None)
        for tie in format.ties
        if tie.stage == stage
    ]


def times_met(format):
    return Counter(frozenset((tie.first, tie.second)) for tie in format.ties)


@pytest.mark.parametrize("size", SIZES)
def test_a_swiss_keeps_its_rules(size):
    for seed in range(20 if size < 13 else 2):
        swiss = event("swiss", size, at_random(seed))
        assert swiss.pairings == min(ceil(log2(size)) + 2, size - 1 + size % 2)
        for stage in range(1, swiss.pairings + 1):
            seated = Counter(bot for pair in meetings(swiss, stage) for bot in pair)
            assert seated == Counter([*range(size), *[None] * (size % 2)])
        assert max(times_met(swiss).values()) == 1
        assert sum(swiss.match_points.values()) == swiss.pairings * ((size + 1) // 2)
        assert sum(len(rounds) for _, rounds in swiss.schedule(1)) == swiss.planned_rounds()
        elo = {bot.name: Random(bot.name).random() for bot in swiss.playing}
        order = [
            (swiss.match_points[bot], swiss.buchholz[bot], elo[bot]) for bot in swiss.placings(elo)
        ]
        assert order == sorted(order, reverse=True)
        assert list(swiss.placings(elo).values()) == list(range(1, size + 1))


@pytest.mark.parametrize("size", range(2, 13))
def test_a_small_swiss_can_be_a_whole_round_robin(size):
    for seed in range(5):
        swiss = event("swiss", size, at_random(seed), pairings=size - 1 + size % 2)
        assert set(times_met(swiss).values()) == {1}


@pytest.mark.parametrize("size", [13, 14, 15, 16, 21])
def test_a_long_swiss_goes_on_when_bots_must_meet_again(size):
    swiss = event("swiss", size, at_random(0), pairings=(most := size - 1 + size % 2))
    assert len(swiss.ties) == most * ((size + 1) // 2)
    rounds = [(frozenset((tie.first, tie.second)), tie.rounds) for tie in swiss.ties if tie.second]
    assert len(set(rounds)) == len(rounds)
    byes = Counter(tie.first for tie in swiss.ties if not tie.second)
    assert set(byes.values()) <= {1}


def test_a_swiss_pairs_equals_and_gives_the_bye_to_the_lowest():
    swiss = event("swiss", 9, lambda *_: 1, pairings=2)
    assert meetings(swiss, 1) == [(0, 4), (1, 5), (2, 6), (3, 7), (8, None)]
    assert meetings(swiss, 2) == [(0, 2), (1, 3), (8, 4), (5, 6), (7, None)]
    assert (swiss.match_points["8"], swiss.buchholz["8"], swiss.buchholz["2"]) == (1, 1, 2)


@pytest.mark.parametrize("size", SIZES)
def test_a_knockout_keeps_its_rules(size):
    levels = (size - 1).bit_length()
    for seed in range(3):
        knockout = event("knockout", size, at_random(seed), rounds=2)
        assert sorted(bot for bot, rival in meetings(knockout, 1) if rival is None) == list(
            range(2**levels - size)
        )
        played = [tie for tie in knockout.ties if tie.second]
        assert len(played) == size - 1 + (size > 3)
        assert all(tie.winner and 2 <= len(tie.rounds) <= 4 for tie in played)
        assert sum(len(tie.rounds) for tie in played) == knockout.planned_rounds()
        ranks = knockout.placings({})
        assert list(ranks.values())[:4] == [1, 2, 3, 4][:size]
        assert all(ranks[tie.winner.name] < ranks[tie.loser.name] for tie in played)
    favourites = event("knockout", size, lambda *_: 1).placings({})
    shared = [seed + 1 if seed < 4 else 2 ** (seed.bit_length() - 1) + 1 for seed in range(size)]
    assert [favourites[str(seed)] for seed in range(size)] == shared


@pytest.mark.parametrize(
    ("leads", "rounds", "winner", "tie_break"),
    [
        ([0.1, 0.2, -0.3, 0, 0, 0, 0, 0], 4, "0", "the higher seed"),
        ([1, -1, 1, -1, 0, -1, 1, 1], 3, "1", "extra rounds"),
        ([1, -1, 0, -1, 1, 1, 1, 1], 2, "1", ""),
    ],
)
def test_a_level_tie_gets_one_more_round_at_a_time(leads, rounds, winner, tie_break):
    (tie,) = event("knockout", 2, lambda _, __, game: leads[game % 8], rounds=2).ties
    assert (len(tie.rounds), tie.winner.name, tie.tie_break) == (rounds, winner, tie_break)


@pytest.mark.parametrize("format", ["swiss", "knockout"])
@pytest.mark.parametrize("size", range(4, 18))
def test_the_other_first_ties_stand_when_bots_withdraw(format, size):
    for seed in range(10):
        gone = Random(seed).sample(range(size), 1 + seed % (size - 2))
        whole = event(format, size, at_random(seed))
        rest = event(format, size, at_random(seed), withdrawn=gone)
        standing = {pair for pair in meetings(whole, 1) if not {*pair} & {*gone, None}}
        assert standing <= set(meetings(rest, 1))
        seated = [bot for pair in meetings(rest, 1) for bot in pair if bot is not None]
        assert sorted(seated) == sorted(set(range(size)) - set(gone))
        assert sum(len(rounds) for _, rounds in rest.schedule(1)) == rest.planned_rounds()
        if format == "knockout":
            assert list(rest.placings({}).values())[:2] == [1, 2]
