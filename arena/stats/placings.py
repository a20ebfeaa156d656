"""Games that place all sides, as results between each pair of them."""

import numpy as np

from arena.stats.rounds import EMPTY, Flags, Floats, Ints, Rounds, sum_by

_ROUNDING = 0.011


def duels(scores: Floats) -> Floats:
    """[game, side, other side]: 1, 0.5 or 0."""
    return np.asarray((np.sign((scores[:, :, None] - scores[:, None]).round(9)) + 1) / 2)


def pairwise_shares(scores: Floats, seated: Flags) -> Floats:
    """Each pair of the `seated` sides splits an equal part of the one point."""
    sides = seated.sum(axis=1, keepdims=True)
    won = (duels(scores) * seated[:, None]).sum(axis=2) - 0.5
    return np.asarray(won * seated / np.maximum(sides * (sides - 1) / 2, 1))


def are_pairwise(scores: Floats, seated: Flags | None = None) -> bool:
    """Whether these shares, of games with points, came from comparing each pair."""
    seated = np.ones(scores.shape, bool) if seated is None else seated
    if scores.shape[1] < 3 or not len(scores):
        return False
    return bool((np.abs(pairwise_shares(scores, seated) - scores) < _ROUNDING).all())


def rounds_of_pairs(rounds: Rounds, round_of: Ints, scores: Floats) -> Rounds:
    """`rounds` as if each pair at a table had played on its own, on the one deal. `scores` are by
    game and place."""
    first, second = np.triu_indices(scores.shape[1], 1)
    pairs, count = len(first), len(rounds.table)
    won = sum_by(
        round_of, (np.sign((scores[:, first] - scores[:, second]).round(9)) + 1) / 2, count
    )
    members = np.stack([rounds.members[:, first], rounds.members[:, second]], axis=2).reshape(-1, 2)
    games = np.repeat(rounds.games, pairs)
    deal = np.arange(count) if rounds.deal is None else rounds.deal
    found = Rounds(
        rounds.bots,
        members,
        (rounds.table[:, None] * pairs + np.arange(pairs)).ravel(),
        games,
        np.stack([won.ravel(), games - won.ravel()], axis=1),
        np.repeat(deal, pairs),
    )
    is_pair = (members != EMPTY).all(axis=1)
    return found._replace(members=members * is_pair[:, None]).where(is_pair[found.table])
