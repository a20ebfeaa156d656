"""A Swiss pairs the field again and again, each bot with one that has as many match points.

The pairing rules may never change, since they decide which stored games count. Within them, a bot
is a number: its seed, counted from 0.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, combinations
from math import inf

from arena.formats.event import Event
from arena.formats.tie import Tie
from arena.records.bots import BotId
from arena.stats.matching import Pair, all_pairs, best_pairs, most_pairs

BYE = -1  # In an odd field, the bot that is paired with this wins without playing.
# In a field this small, a careless pairing can force a repeat in a later one.
_LOOK_AHEAD_UP_TO = 12


def _sorted_pair(first: int, second: int) -> Pair:
    return (first, second) if first < second else (second, first)


def most_pairings(bots: int) -> int:
    """Return how many pairings it takes for every bot to meet every other."""
    return bots - 1 + bots % 2


def pair_off(points: Sequence[float], met: Counter[Pair], later_pairings: int) -> list[Pair]:
    """Return the pairs of the next pairing, in which bots meet again only if they must.

    `points` has each bot's match points, and `met` how often each sorted pair has met. The better
    placed bot of a pair comes first, except that BYE comes before its bot.
    """
    players = sorted(range(len(points)), key=lambda bot: -points[bot])
    if len(players) % 2:
        players.insert(0, BYE)
    barred = set(met)

    def may_meet(first: int, second: int) -> bool:
        return _sorted_pair(first, second) not in barred

    def choices(free: Sequence[int]) -> Iterator[int]:
        """Return the opponents for the first free bot, in order of preference.

        The bye goes to the lowest placed. Among equals, the top half meets the bottom half.
        """
        if free[0] == BYE:
            return reversed(free[1:])
        equals = sum(points[bot] == points[free[0]] for bot in free)
        middle = max(1, equals // 2)
        return chain(free[middle:equals], reversed(free[1:middle]), free[equals:])

    def leaves_room(pairs: list[Pair], taken: set[Pair], pairings: int) -> bool:
        """Return whether so many pairings can follow `pairs` and `taken` without a repeat."""
        if not pairings:
            return True
        taken = taken | {_sorted_pair(*pair) for pair in pairs}
        options = all_pairs(players, lambda *pair: _sorted_pair(*pair) not in taken, choices)
        return any(leaves_room(option, taken, pairings - 1) for option in options)

    if len(players) <= _LOOK_AHEAD_UP_TO:
        for pairs in all_pairs(players, may_meet, choices):
            if leaves_room(pairs, barred, later_pairings):
                return pairs
    # Bots that can get no new opponent may meet each other again. A second bye is the last resort.
    paired = most_pairs(players, may_meet)
    unpaired = [bot for bot in players if bot not in paired]
    barred -= {_sorted_pair(*pair) for pair in combinations(unpaired, 2)}
    return best_pairs(players, may_meet, choices)


def _match_points_from(tie: Tie, bot: BotId) -> float:
    """Return what a tie earns one of its bots: 1 for a win or a bye, and a half for no winner."""
    winner = tie.winner
    if winner is None:
        return 0.5
    return 1.0 if winner == bot else 0.0


class Swiss(Event):
    """In a Swiss, nobody is knocked out. Bots rank by match points, then Buchholz, then rating."""

    name = "swiss"
    layout = "cross-table"

    @property
    def pairings(self) -> int:
        """Return how often the field is paired: by default, a knockout's levels and two more."""
        wanted = self.division.pairings or (len(self.playing) - 1).bit_length() + 2
        return min(wanted, most_pairings(len(self.playing)))

    def planned_rounds(self) -> int:
        return self.pairings * (len(self.playing) // 2) * self.division.rounds

    def _first_pairs(self) -> list[Pair]:
        """Return the first pairing, which a withdrawal disturbs as little as possible.

        It is drawn as if nobody had withdrawn. Bots that are left without an opponent then meet
        each other, and if their number is odd, the lowest has a bye.
        """
        slots = self.division.by_seed
        filled = [slot for slot, bot in enumerate(slots) if bot]
        bot_in = {slot: bot for bot, slot in enumerate(filled)}
        drawn = pair_off([0] * len(slots), Counter(), 0)
        remaining = [[bot_in[slot] for slot in pair if slot in bot_in] for pair in drawn]
        whole = [(pair[0], pair[1]) for pair in remaining if len(pair) == 2]
        alone = sorted(pair[0] for pair in remaining if len(pair) == 1)
        bye = [(BYE, alone.pop())] if len(alone) % 2 else []
        return [*bye, *whole, *zip(alone[::2], alone[1::2], strict=True)]

    def _fixed_pairs(self, stage: int) -> list[Pair]:
        """Return a pairing as it stood when a late upload joined, if it had been drawn by then."""
        size = (len(self.playing) + 1) // 2
        seeds = sorted(entrant.seed for entrant in self.division.entrants if not entrant.left_out)
        bot_with = {seed: bot for bot, seed in enumerate(seeds)}
        return [
            (bot_with[pair[0]] if len(pair) == 2 else BYE, bot_with[pair[-1]])
            for pair, _ in self.division.fixed_meetings[(stage - 1) * size : stage * size]
        ]

    def draw_ties(self) -> Iterator[Tie]:
        """Yield the ties of each pairing in turn, up to the first pairing that is not over."""
        bots = list(filter(None, self.division.by_seed))
        points = [0.0] * len(bots)
        met = Counter[Pair]()
        for stage in range(1, self.pairings + 1):
            if not (pairs := self._fixed_pairs(stage)):
                pairs = pair_off(points, met, self.pairings - stage) if met else self._first_pairs()
            ties = []
            for first, second in pairs:
                # Bots that meet again go on to new rounds of their table, and so to new deals.
                start = self.division.rounds * met[_sorted_pair(first, second)]
                rounds = range(start, start + self.division.rounds)
                met[_sorted_pair(first, second)] += 1
                if first == BYE:
                    tie = self.tie(stage, bots[second], None, rounds)
                else:
                    tie = self.tie(stage, bots[first], bots[second], rounds)
                ties.append(tie._replace(title=f"Pairing {stage}"))
                for seed in {first, second} - {BYE}:
                    points[seed] += _match_points_from(tie, bots[seed])
            ties.sort(key=lambda tie: tie.second is None)  # The bye is listed last.
            yield from ties
            if not all(tie.is_over for tie in ties):
                return

    @cached_property
    def match_points(self) -> dict[str, float]:
        """Return each bot's match points from the ties that are over, by name."""
        points = {bot.name: 0.0 for bot in self.division.by_seed if bot}
        for tie in self.ties:
            if tie.is_over:
                for bot in filter(None, (tie.first, tie.second)):
                    points[bot.name] += _match_points_from(tie, bot)
        return points

    @cached_property
    def buchholz(self) -> dict[str, float]:
        """Return the sum of the match points of each bot's opponents. A bye adds nothing."""
        sums = dict.fromkeys(self.match_points, 0.0)
        for tie in self.ties:
            if tie.second and tie.is_over:
                sums[tie.first.name] += self.match_points[tie.second.name]
                sums[tie.second.name] += self.match_points[tie.first.name]
        return sums

    def merits(self, strengths: Mapping[str, float]) -> dict[str, tuple[float, ...]]:
        """Return what each bot ranks by: its match points, then its Buchholz, then its rating."""
        return {
            name: (points, self.buchholz[name], strengths.get(name, -inf))
            for name, points in self.match_points.items()
        }
