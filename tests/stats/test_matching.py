from itertools import combinations
from random import Random

import pytest

from arena.stats.matching import all_pairs, best_pairs, most_pairs


def most(players, edges):
    if len(players) < 2:
        return 0
    one, *rest = players
    options = [
        1 + most([p for p in rest if p != other], edges) for other in rest if (one, other) in edges
    ]
    return max([most(rest, edges), *options])


@pytest.mark.parametrize("size", range(2, 13))
def test_it_agrees_with_trying_everything(size):
    rng, players = Random(size), list(range(size))
    for _ in range(150):
        density = rng.uniform(0.15, 0.5)
        edges = {pair for pair in combinations(players, 2) if rng.random() < density}

        def may_meet(*pair, edges=edges):
            return tuple(sorted(pair)) in edges

        mate = most_pairs(players, may_meet)
        assert all(mate[other] == one and may_meet(one, other) for one, other in mate.items())
        assert len(mate) == 2 * most(players, edges)
        if len(mate) == size:
            task = (players, may_meet, lambda free: free[:0:-1])
            assert best_pairs(*task) == next(all_pairs(*task))
