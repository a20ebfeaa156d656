"""A game that places all its sides is treated here as a result between each pair of them."""

import numpy as np

from arena.stats.rounds import EMPTY, Flags, Floats, Ints, Rounds, sum_by

_ROUNDING = 0.011  # Shares that were written with two decimals can be this far out.


def _result_of(lead: Floats) -> Floats:
    """Return 1 for a positive lead, 0 for a negative one, and 0.5 for a tie."""
    return np.asarray((np.sign(lead.round(9)) + 1) / 2)


def duels(scores: Floats) -> Floats:
    """Return each side's result against each side, as [game, side, opponent]: 1, 0.5 or 0."""
    return _result_of(scores[:, :, None] - scores[:, None])


def _pairwise_shares(scores: Floats, seated: Flags) -> Floats:
    """Share out each game's one point so that every pair of seated sides contests an equal part.

    The arguments and the result are [game, side].
    """
    sides = seated.sum(axis=1, keepdims=True)
    won = (duels(scores) * seated[:, None]).sum(axis=2) - 0.5  # Each side draws with itself.
    return np.asarray(won * seated / np.maximum(sides * (sides - 1) / 2, 1))


def are_pairwise(scores: Floats, seated: Flags | None = None) -> bool:
    """Return whether every game's scores are the shares that comparing each pair of sides gives.

    Both arrays are [game, side]. Games of fewer than three sides never count as pairwise.
    """
    if scores.shape[1] < 3 or not len(scores):
        return False
    if seated is None:
        seated = np.ones(scores.shape, bool)
    return bool((np.abs(_pairwise_shares(scores, seated) - scores) < _ROUNDING).all())


def rounds_of_pairs(rounds: Rounds, round_of: Ints, scores: Floats) -> Rounds:
    """Split each round into a two-sided round for every pair at its table.

    Those rounds share a deal, so they do not count as independent. `round_of` is each game's round,
    and `scores` are [game, place].
    """
    first, second = np.triu_indices(scores.shape[1], 1)
    pair_count, round_count = len(first), len(rounds.table)
    won = sum_by(round_of, _result_of(scores[:, first] - scores[:, second]), round_count)
    members = np.stack([rounds.members[:, first], rounds.members[:, second]], axis=2).reshape(-1, 2)
    is_pair = (members != EMPTY).all(axis=1)
    games = np.repeat(rounds.games, pair_count)
    deal = np.arange(round_count) if rounds.deal is None else rounds.deal
    split = Rounds(
        bots=rounds.bots,
        # A pair with an empty place stays as a table, but none of its rounds is kept.
        members=np.where(is_pair[:, None], members, 0),
        table=(rounds.table[:, None] * pair_count + np.arange(pair_count)).ravel(),
        games=games,
        points=np.stack([won.ravel(), games - won.ravel()], axis=1),
        deal=np.repeat(deal, pair_count),
    )
    return split.where(is_pair[split.table])
