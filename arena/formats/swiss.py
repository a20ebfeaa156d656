"""The field is paired again and again, each bot with one that has as many match points."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, combinations
from math import inf

from arena.formats.event import Event
from arena.formats.tie import Tie
from arena.stats.matching import Pair, all_pairs, best_pairs, most_pairs

BYE = -1
# In a field this small, a careless pairing can force a repeat in a later one.
_LOOK_AHEAD_UP_TO = 12


def _pair(one: int, other: int) -> Pair:
    return (one, other) if one < other else (other, one)


def most_pairings(bots: int) -> int:
    """As many as a round-robin has."""
    return bots - 1 + bots % 2


def pair_off(points: Sequence[float], met: Counter[Pair], more: int) -> list[Pair]:
    """Bots go by seed, from 0. `met` has how often two have met, the lower number first, and
    `more` pairings will follow. The better placed of each pair comes first, but for BYE."""
    players = [BYE] * (len(points) % 2) + sorted(range(len(points)), key=lambda bot: -points[bot])
    barred = set(met)

    def may_meet(one: int, other: int) -> bool:
        return _pair(one, other) not in barred

    def choices(free: Sequence[int]) -> Iterator[int]:
        """The bye goes to the lowest. Among equals, the top half meets the bottom half."""
        if free[0] == BYE:
            return reversed(free[1:])
        equals = sum(points[bot] == points[free[0]] for bot in free)
        middle = max(1, equals // 2)
        return chain(free[middle:equals], reversed(free[1:middle]), free[equals:])

    def allows(pairs: list[Pair], taken: set[Pair], more: int) -> bool:
        taken = taken | {_pair(*pair) for pair in pairs}
        options = all_pairs(players, lambda *pair: _pair(*pair) not in taken, choices)
        return not more or any(allows(option, taken, more - 1) for option in options)

    if len(players) <= _LOOK_AHEAD_UP_TO:
        for pairs in all_pairs(players, may_meet, choices):
            if allows(pairs, barred, more):
                return pairs
    # Those that no new pairing can reach meet again. A second bye is the last resort.
    mate = most_pairs(players, may_meet)
    barred -= {
        _pair(*pair) for pair in combinations([one for one in players if one not in mate], 2)
    }
    return best_pairs(players, may_meet, choices)


class Swiss(Event):
    name = "swiss"
    layout = "cross-table"

    @property
    def pairings(self) -> int:
        wanted = self.division.pairings or (len(self.playing) - 1).bit_length() + 2
        return min(wanted, most_pairings(len(self.playing)))

    def planned_rounds(self) -> int:
        return self.pairings * (len(self.playing) // 2) * self.division.rounds

    def _first_pairs(self) -> list[Pair]:
        """Drawn with any bot that has withdrawn, so that the other ties stand."""
        slots = self.division.by_seed
        number = {slot: n for n, slot in enumerate(slot for slot, bot in enumerate(slots) if bot)}
        drawn = pair_off([0] * len(slots), Counter(), 0)
        kept = [[number[slot] for slot in pair if slot in number] for pair in drawn]
        lone = sorted(pair[0] for pair in kept if len(pair) == 1)
        bye = [(BYE, lone.pop())] if len(lone) % 2 else []
        return [
            *bye,
            *((pair[0], pair[1]) for pair in kept if len(pair) == 2),
            *zip(lone[::2], lone[1::2], strict=True),
        ]

    def draw_ties(self) -> Iterator[Tie]:
        seeds, rounds = list(filter(None, self.division.by_seed)), self.division.rounds
        points, met = [0.0] * len(seeds), Counter[Pair]()
        for stage in range(1, self.pairings + 1):
            ties = []
            for one, other in (
                pair_off(points, met, self.pairings - stage) if met else self._first_pairs()
            ):
                start = rounds * met[_pair(one, other)]
                met[_pair(one, other)] += 1
                first, second = (seeds[other], None) if one == BYE else (seeds[one], seeds[other])
                ties.append(tie := self.tie(stage, first, second, range(start, start + rounds)))
                for bot in {one, other} - {BYE}:
                    points[bot] += (tie.winner == seeds[bot]) if tie.winner else 0.5
            ties.sort(key=lambda tie: not tie.second)
            yield from (tie._replace(title=f"Pairing {stage}") for tie in ties)
            if not all(tie.is_over for tie in ties):
                return

    @cached_property
    def match_points(self) -> dict[str, float]:
        points = {bot.name: 0.0 for bot in self.division.by_seed if bot}
        for tie in (tie for tie in self.ties if tie.is_over):
            for bot in filter(None, (tie.first, tie.second)):
                points[bot.name] += (winner == bot) if (winner := tie.winner) else 0.5
        return points

    @cached_property
    def buchholz(self) -> dict[str, float]:
        """The match points of a bot's opponents, added up. A bye adds nothing."""
        sums = dict.fromkeys(self.match_points, 0.0)
        for tie in self.ties:
            if tie.second and tie.is_over:
                sums[tie.first.name] += self.match_points[tie.second.name]
                sums[tie.second.name] += self.match_points[tie.first.name]
        return sums

    def merits(self, strengths: Mapping[str, float]) -> dict[str, tuple[float, ...]]:
        return {
            name: (points, self.buchholz[name], strengths.get(name, -inf))
            for name, points in self.match_points.items()
        }
