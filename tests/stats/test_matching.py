"""The blossom algorithm is compared with brute force on small random graphs."""

from itertools import combinations
from random import Random

import pytest

from arena.stats.matching import all_pairs, best_pairs, most_pairs


def largest_matching(players, edges):
    """Return the most pairs that can be made, by trying everything."""
    if len(players) < 2:
        return 0
    first, *rest = players
    with_first = [
        1 + largest_matching([player for player in rest if player != mate], edges)
        for mate in rest
        if (first, mate) in edges
    ]
    return max([largest_matching(rest, edges), *with_first])


@pytest.mark.parametrize("size", range(2, 13))
def test_it_agrees_with_trying_everything(size):
    rng = Random(size)
    players = list(range(size))
    for _ in range(150):
        density = rng.uniform(0.15, 0.5)
        edges = {pair for pair in combinations(players, 2) if rng.random() < density}

        def may_meet(*pair, edges=edges):
            return tuple(sorted(pair)) in edges

        mate = most_pairs(players, may_meet)
        assert all(
            mate[mate[player]] == player and may_meet(player, mate[player]) for player in mate
        )
        assert len(mate) == 2 * largest_matching(players, edges)
        if len(mate) == size:
            task = (players, may_meet, lambda free: free[:0:-1])
            assert best_pairs(*task) == next(all_pairs(*task))
