"""Players are paired off here, the first choosing first, without leaving the later ones stuck.

The method is Edmonds' blossom algorithm for a maximum matching. It is not taken from a library,
since a library's choice among equal matchings may change with its version. Pairings must never
change, since they decide which stored games count.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence

Pair = tuple[int, int]
MayMeet = Callable[[int, int], bool]
# Given the unpaired players, this lists the opponents of the first of them, the preferred first.
Choices = Callable[[Sequence[int]], Iterable[int]]


def most_pairs(players: Sequence[int], may_meet: MayMeet) -> dict[int, int]:
    """Pair as many players as possible, and return the mate of each that has one."""
    mate: dict[int, int] = {}
    for player in players:
        if player not in mate:
            _AlternatingTree(player, players, may_meet, mate).augment()
    return mate


def all_pairs(players: Sequence[int], may_meet: MayMeet, choices: Choices) -> Iterator[list[Pair]]:
    """Yield every way to pair all the players, the preferred first. This is slow for many."""
    if not players:
        yield []
        return
    chooser = players[0]
    for opponent in choices(players):
        if may_meet(chooser, opponent):
            rest = [player for player in players[1:] if player != opponent]
            for pairs in all_pairs(rest, may_meet, choices):
                yield [(chooser, opponent), *pairs]


def best_pairs(players: Sequence[int], may_meet: MayMeet, choices: Choices) -> list[Pair]:
    """Return the first pairing that `all_pairs` would yield, but quickly. There must be one.

    A perfect matching of the unpaired players is kept throughout. A chooser gets the first
    opponent for which that matching can be repaired.
    """
    unpaired = list(players)
    mate = most_pairs(players, may_meet)
    pairs = []
    while unpaired:
        chooser = unpaired[0]
        for opponent in choices(unpaired):
            if not may_meet(chooser, opponent):
                continue
            rest = [player for player in unpaired[1:] if player != opponent]
            repaired = mate.copy()
            for player in (chooser, opponent, mate[chooser], mate[opponent]):
                repaired.pop(player, None)
            if mate[chooser] == opponent:
                break
            if _AlternatingTree(mate[chooser], rest, may_meet, repaired).augment():
                break
        pairs.append((chooser, opponent))
        unpaired = rest
        mate = repaired
    return pairs


class _AlternatingTree:
    """This is one search for an augmenting path from `root`, a player that has no mate.

    Paths from the root alternate between pairs that may meet and pairs that are mates. An outer
    player is an even number of steps along such a path, so it could be freed to take a new mate.
    A blossom is a cycle of odd length. It is treated as one outer player, its base.
    """

    def __init__(
        self, root: int, players: Sequence[int], may_meet: MayMeet, mate: dict[int, int]
    ) -> None:
        self._root = root
        self._players = players
        self._may_meet = may_meet
        self._mate = mate
        self._parent: dict[int, int] = {}  # The player from which each was reached.
        self._base: dict[int, int] = {}  # The base of each player that is in a blossom.
        self._outer = {root}
        self._queue = deque([root])  # The outer players that are still to be searched from.

    def augment(self) -> bool:
        """Find the root a mate, moving others if need be, and return whether that succeeded.

        The `mate` dictionary is changed in place, and only on success.
        """
        unmatched = [
            player for player in self._players if player not in self._mate and player != self._root
        ]
        while self._queue:
            player = self._queue.popleft()
            for end in unmatched:
                if self._may_meet(player, end):
                    self._flip_path(player, end)
                    return True
            self._grow_from(player)
        return False

    def _grow_from(self, player: int) -> None:
        """Add to the tree all whom this outer player may meet, and their mates."""
        mate, base = self._mate, self._base
        for neighbour in self._players:
            in_same_blossom = base.get(player, player) == base.get(neighbour, neighbour)
            if in_same_blossom or mate.get(player) == neighbour:
                continue
            if not self._may_meet(player, neighbour):
                continue
            if neighbour in self._outer:
                self._contract_blossom(player, neighbour)
            elif neighbour not in self._parent:
                self._parent[neighbour] = player
                self._outer.add(mate[neighbour])
                self._queue.append(mate[neighbour])

    def _flip_path(self, player: int, end: int) -> None:
        """Pair `player` with the unmatched `end`, and change partners all the way to the root."""
        mate = self._mate
        while player != self._root:
            former_mate = mate[player]
            mate[player] = end
            mate[end] = player
            player = self._parent[former_mate]
            end = former_mate
        mate[player] = end
        mate[end] = player

    def _bases_to_root(self, player: int) -> Iterator[int]:
        """Yield the outer players on the path from `player` to the root, a blossom as its base."""
        while True:
            player = self._base.get(player, player)
            yield player
            if player not in self._mate:
                return
            player = self._parent[self._mate[player]]

    def _contract_blossom(self, first: int, second: int) -> None:
        """Merge the odd cycle that two outer players close into one blossom, all of it outer."""
        mate, base = self._mate, self._base
        above_first = set(self._bases_to_root(first))
        new_base = next(player for player in self._bases_to_root(second) if player in above_first)
        merged_bases: set[int] = set()
        for player, reached_from in ((first, second), (second, first)):
            while base.get(player, player) != new_base:
                merged_bases |= {base.get(player, player), base.get(mate[player], mate[player])}
                self._parent[player] = reached_from  # A path may go round the cycle either way.
                reached_from = mate[player]
                player = self._parent[reached_from]
        members = [player for player in self._players if base.get(player, player) in merged_bases]
        base.update(dict.fromkeys(members, new_base))
        self._queue.extend(player for player in members if player not in self._outer)
        self._outer.update(members)
