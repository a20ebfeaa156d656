"""These tests find the results that one rating for each bot cannot describe.

The rounds in which two bots met are the independent unit, as they are for the intervals. Each test
allows for the number of places in which it looks, so a large league gives no more false alarms.
"""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from arena.stats.ratings import ELO_PER_UNIT
from arena.stats.rounds import EMPTY, Floats, Ints, Rounds, add_up

# Each test may raise a false alarm in so many leagues. Together they stay within 5%.
_FALSE_CIRCLES = 0.03
_FALSE_SURPRISES = 0.02
_CLEAR_LEAD = 1.645  # In standard errors. A bot beats another if that is 95% sure.
_LONGEST_CIRCLE = 12
_MOST_UPSETS = 50  # The search for circles starts from so many upsets, the clearest first.
_ROUGH_FIT = 0.1  # No real game fits the model exactly, so a score may be this far from it.


class Meetings(NamedTuple):
    """The totals of each two bots that have met. Each array has an entry for each such pair."""

    first: Ints  # The lower-numbered bot.
    second: Ints  # The higher-numbered bot.
    rounds: Floats  # The number of independent rounds in which they met.
    games: Floats  # The number of games, each counted once for every two seats that they had.
    scored: Floats  # [pair, 2]: what the first and the second scored in those games.
    expected: Floats  # [pair, 2]: the shares that Elo ratings expect of them there.
    squares: Floats  # The sum, over the rounds, of the square of the first bot's lead.


class Surprise(NamedTuple):
    """A bot that scored far more against an opponent than their ratings expect."""

    bot: int
    opponent: int
    score: float  # The bot's share of what the two scored.
    expected: float


class _Wins(NamedTuple):
    """The pairs in which one bot clearly beats the other. Each array has an entry for each."""

    winner: Ints
    loser: Ints
    lead: Floats  # The winner's mean lead in a game.
    error: Floats  # The standard error of that lead, were the two level.


def meetings_in(rounds: Rounds, elo: Floats | None = None) -> Meetings:
    """Add up the rounds by pair of bots. Without `elo`, all bots are expected to score alike."""
    members = rounds.members
    strength = np.zeros(rounds.bots) if elo is None else np.nan_to_num(elo) / ELO_PER_UNIT
    at_table = np.where(members == EMPTY, -np.inf, strength[members])
    shares = np.exp(at_table - np.logaddexp.reduce(at_table, axis=1, keepdims=True))

    # An entry is two places of one round, with the lower-numbered bot's place first.
    is_pair = (members[:, :, None] != EMPTY) & (members[:, :, None] < members[:, None])
    round_of, *places = np.nonzero(is_pair[rounds.table])
    table, games = rounds.table[round_of], rounds.games[round_of]
    first, second = (members[table, place] for place in places)
    pairs, pair_of = np.unique(first * rounds.bots + second, return_inverse=True)
    scored = [rounds.points[round_of, place] for place in places]
    expected = [games * shares[table, place] for place in places]

    # Two bots' entries on one deal share its luck, and so count as one round.
    deal = round_of if rounds.deal is None else rounds.deal[round_of]
    _, entry, unit_of = np.unique(
        deal.astype(np.int64) * len(pairs) + pair_of, return_index=True, return_inverse=True
    )
    leads = add_up(unit_of, scored[0] - scored[1])
    copies = rounds.times_copies(np.ones(len(rounds.table)))[round_of]
    return Meetings(
        first=pairs // rounds.bots,
        second=pairs % rounds.bots,
        rounds=add_up(pair_of[entry], copies[entry]),
        games=add_up(pair_of, copies * games),
        scored=np.stack([add_up(pair_of, copies * side) for side in scored], axis=1),
        expected=np.stack([add_up(pair_of, copies * side) for side in expected], axis=1),
        squares=add_up(pair_of[entry], copies[entry] * leads**2),
    )


def find_circles(meetings: Meetings, ratings: Floats) -> list[list[int]]:
    """Return circles in which each bot beats the next, and the last beats the first.

    The shortest and clearest come first, and each starts with its best-rated bot.
    """
    wins = _clear_wins(meetings)
    position = np.argsort(np.argsort(-ratings, kind="stable"))
    # Whatever the order of the bots, every circle has a win against that order.
    upsets = np.flatnonzero(position[wins.winner] > position[wins.loser])
    upsets = upsets[np.argsort(-(wins.lead / wins.error)[upsets], kind="stable")]
    clarity_of: dict[tuple[int, ...], float] = {}
    for upset in upsets[:_MOST_UPSETS].tolist():
        if not (steps := _circle_through(upset, wins, len(ratings))):
            continue
        # Differences of ratings add up to zero round a circle, so these leads should too.
        clarity = float(wins.lead[steps].sum()) / math.hypot(*wins.error[steps])
        if clarity > _clarity_needed(len(steps), len(meetings.first)):
            bots = wins.winner[steps]
            clarity_of[tuple(np.roll(bots, -position[bots].argmin()).tolist())] = clarity
    return list(map(list, sorted(clarity_of, key=lambda bots: (len(bots), -clarity_of[bots]))))


def _clear_wins(meetings: Meetings) -> _Wins:
    lead = (meetings.scored[:, 0] - meetings.scored[:, 1]) / meetings.games
    error = np.sqrt(meetings.squares) / meetings.games
    is_clear = (np.abs(lead) > _CLEAR_LEAD * error) & (error > 0)
    return _Wins(
        winner=np.where(lead > 0, meetings.first, meetings.second)[is_clear],
        loser=np.where(lead > 0, meetings.second, meetings.first)[is_clear],
        lead=np.abs(lead)[is_clear],
        error=error[is_clear],
    )


def _circle_through(start: int, wins: _Wins, bots: int) -> list[int]:
    """Return the wins of the shortest circle that has the win `start`, in order, or none.

    The search is breadth-first. Of equally short paths to a bot, it keeps the clearest.
    """
    reached_by = np.full(bots, -1)  # The last win on the path to each bot.
    clarity = np.zeros(bots)  # That path's leads in standard errors, added up.
    reached_by[wins.loser[start]] = start
    for _ in range(_LONGEST_CIRCLE - 1):
        is_reached = reached_by >= 0
        onward = np.flatnonzero(is_reached[wins.winner] & ~is_reached[wins.loser])
        if not len(onward):
            break
        losers = wins.loser[onward]
        totals = clarity[wins.winner[onward]] + wins.lead[onward] / wins.error[onward]
        np.maximum.at(clarity, losers, totals)
        is_best = totals == clarity[losers]
        reached_by[losers[is_best]] = onward[is_best]
        if reached_by[wins.winner[start]] >= 0:
            steps = [int(reached_by[wins.winner[start]])]
            while steps[-1] != start:
                steps.append(int(reached_by[wins.winner[steps[-1]]]))
            return steps[::-1]
    return []


def _clarity_needed(length: int, pairs: int) -> float:
    """Return how many standard errors a circle needs, given how many `pairs` of bots have met.

    This is Bonferroni's correction. Circles of three get half of the false alarms that are allowed,
    circles of four a quarter, and so on.
    """
    most_circles = (2 * pairs) ** (length / 2) / length
    return -NormalDist().inv_cdf(_FALSE_CIRCLES / 2 ** (length - 2) / most_circles)


def find_surprise(meetings: Meetings) -> Surprise | None:
    """Return the pair whose shares are most surely far from what Elo expects, if any is."""
    total, expected_total = meetings.scored.sum(axis=1), meetings.expected.sum(axis=1)
    pairs = np.flatnonzero((total > 0) & (expected_total > 0))
    if not len(pairs):
        return None
    # Each pair is looked at from both sides, as [pair, side].
    score = meetings.scored[pairs] / total[pairs, None]
    expected = meetings.expected[pairs] / expected_total[pairs, None]
    # At a larger table, only the games that went to one of the two compare them.
    trials = (meetings.rounds * np.minimum(total / meetings.games, 1))[pairs, None]
    evidence = trials * _divergence(score, np.minimum(expected + _ROUGH_FIT, score))
    pair, side = np.unravel_index(evidence.argmax(), evidence.shape)
    # By Hoeffding's bound, luck gives so much evidence with a chance below exp(-evidence).
    if evidence[pair, side] <= math.log(evidence.size / _FALSE_SURPRISES):
        return None
    bots = int(meetings.first[pairs[pair]]), int(meetings.second[pairs[pair]])
    return Surprise(
        bot=bots[side],
        opponent=bots[1 - side],
        score=float(score[pair, side]),
        expected=float(expected[pair, side]),
    )


def _divergence(seen: Floats, chance: Floats) -> Floats:
    """Return the Kullback-Leibler divergence of the share `seen` from a coin with that `chance`."""
    seen, chance = np.clip(seen, 1e-12, 1 - 1e-12), np.clip(chance, 1e-12, 1 - 1e-12)
    return np.asarray(seen * np.log(seen / chance) + (1 - seen) * np.log((1 - seen) / (1 - chance)))


class Misfit(NamedTuple):
    """The results that a division's ratings cannot describe."""

    circles: list[list[int]]
    surprise: Surprise | None = None


def misfit_of_elo(rounds: Rounds, elo: Floats) -> Misfit:
    """Return the circles in the rounds or, failing those, a pair that `elo` gets far wrong."""
    meetings = meetings_in(rounds, elo)
    circles = find_circles(meetings, elo)
    return Misfit(circles, None if circles else find_surprise(meetings))


def misfit_of_points(rounds: Rounds, means: Floats) -> Misfit:
    """Return the circles of bots that outscore each other. The rounds hold the game's points."""
    unit = np.abs(rounds.points).max(initial=0) or 1.0  # In this unit, squares stay finite.
    return Misfit(find_circles(meetings_in(rounds._replace(points=rounds.points / unit)), means))
