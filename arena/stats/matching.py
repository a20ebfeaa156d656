"""Pairing players off, the first choosing first, without leaving the later ones stuck.

It is Edmonds' blossom algorithm. A library's choice among equal matchings may change with its
version, and pairings must never change, since they decide which stored games count.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence

Pair = tuple[int, int]
MayMeet = Callable[[int, int], bool]
Choices = Callable[[Sequence[int]], Iterable[int]]  # For the first of these, the others in order.


def _augment(root: int, players: Sequence[int], may_meet: MayMeet, mate: dict[int, int]) -> bool:
    """Find `root` a mate, moving others if need be. `mate` changes only if that succeeds."""
    parent: dict[int, int] = {}
    merged: dict[int, int] = {}  # Those in a blossom, and its base.
    queue, is_outer = deque([root]), {root}

    def to_root(one: int) -> Iterator[int]:
        while True:
            yield (one := merged.get(one, one))
            if one not in mate:
                return
            one = parent[mate[one]]

    def contract(one: int, other: int) -> None:
        above = set(to_root(one))
        base, inside = next(step for step in to_root(other) if step in above), set()
        for step, child in ((one, other), (other, one)):
            while merged.get(step, step) != base:
                inside |= {merged.get(step, step), merged.get(mate[step], mate[step])}
                parent[step], child = child, mate[step]
                step = parent[child]
        members = [player for player in players if merged.get(player, player) in inside]
        merged.update(dict.fromkeys(members, base))
        queue.extend(player for player in members if player not in is_outer)
        is_outer.update(members)

    free = [player for player in players if player not in mate and player != root]
    while queue:
        one = queue.popleft()
        if (end := next((other for other in free if may_meet(one, other)), None)) is not None:
            while one != root:
                before = mate[one]
                mate[one], mate[end], one, end = end, one, parent[before], before
            mate[root], mate[end] = end, root
            return True
        for other in players:
            is_apart = merged.get(one, one) != merged.get(other, other)
            if not is_apart or mate.get(one) == other or not may_meet(one, other):
                continue
            if other in is_outer:
                contract(one, other)
            elif other not in parent:
                parent[other] = one
                is_outer.add(mate[other])
                queue.append(mate[other])
    return False


def most_pairs(players: Sequence[int], may_meet: MayMeet) -> dict[int, int]:
    """Each one's mate, for as many as can have one."""
    mate: dict[int, int] = {}
    for player in players:
        if player not in mate:
            _augment(player, players, may_meet, mate)
    return mate


def best_pairs(players: Sequence[int], may_meet: MayMeet, choices: Choices) -> list[Pair]:
    """The first of `all_pairs`, found quickly. There must be one."""
    free, mate, pairs = list(players), most_pairs(players, may_meet), []
    while free:
        one = free[0]
        for other in (other for other in choices(free) if may_meet(one, other)):
            rest, trial = [player for player in free[1:] if player != other], mate.copy()
            for player in (one, other, mate[one], mate[other]):
                trial.pop(player, None)
            if mate[one] == other or _augment(mate[one], rest, may_meet, trial):
                break
        pairs.append((one, other))
        free, mate = rest, trial
    return pairs


def all_pairs(players: Sequence[int], may_meet: MayMeet, choices: Choices) -> Iterator[list[Pair]]:
    """Every way to pair all of a few players, the preferred first."""
    if not players:
        yield []
        return
    for other in (other for other in choices(players) if may_meet(players[0], other)):
        for pairs in all_pairs([one for one in players[1:] if one != other], may_meet, choices):
            yield [(players[0], other), *pairs]
