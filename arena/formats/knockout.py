"""A seeded bracket, with byes for the top seeds and a tie for third place."""

from collections.abc import Iterator, Mapping

import numpy as np

from arena.formats.event import Event
from arena.formats.tie import Tie, level_after_each_round
from arena.records.terms import BotId

THIRD_PLACE = "Third place"
_TITLES = {1: "Final", 2: "Semi-finals", 4: "Quarter-finals"}


def bracket(bots: int) -> list[int]:
    """Seeds from 0, from the top of the first level down. Those from `bots` on stand for byes."""
    order = [0]
    while len(order) < bots:
        order = [seed for one in order for seed in (one, 2 * len(order) - 1 - one)]
    return order


class Knockout(Event):
    name = "knockout"
    layout = "bracket"

    @property
    def _slots(self) -> list[BotId | None]:
        seeds = self.division.by_seed
        return [seeds[seed] if seed < len(seeds) else None for seed in bracket(len(seeds))]

    def planned_rounds(self) -> int:
        slots, rounds = self._slots, self.division.rounds
        quarter = len(slots) // 4
        has_third = all(any(slots[n * quarter : (n + 1) * quarter]) for n in range(4))
        extra = sum(len(tie.rounds) - rounds for tie in self.ties if tie.second)
        return (len(self.playing) - 1 + has_third) * rounds + extra

    def draw_ties(self) -> Iterator[Tie]:
        left, beaten = self._slots, list[BotId | None]()
        seed_of = {bot: seed for seed, bot in enumerate(self.division.by_seed)}
        for stage in range(1, len(left).bit_length()):
            title = _TITLES.get(len(left) // 2, f"Last {len(left)}")
            meetings = [(title, left[place : place + 2]) for place in range(0, len(left), 2)]
            meetings += [(THIRD_PLACE, beaten)] * (len(left) == len(beaten) == 2 and all(beaten))
            ties: list[Tie | None] = []  # None where both have withdrawn.
            for title, slots in meetings:
                bots = sorted(filter(None, slots), key=seed_of.__getitem__)
                ties.append(self._settled(stage, *bots)._replace(title=title) if bots else None)
            yield from filter(None, ties)
            if not all(tie.is_over for tie in ties if tie):
                return
            left = [tie.winner if tie else None for tie in ties]
            beaten = [tie.loser if tie else None for tie in ties]

    def _settled(self, stage: int, first: BotId, second: BotId | None = None) -> Tie:
        """With as many extra rounds as its results call for."""
        usual = self.division.rounds
        level = level_after_each_round(self.tie(stage, first, second, range(2 * usual)).leads)
        extra = int(np.argmin([*level[usual - 1 :].tolist(), False]))
        tie = self.tie(stage, first, second, range(usual + min(extra, usual)))
        if extra > usual:
            return tie._replace(tie_break="the higher seed")
        return tie._replace(tie_break="extra rounds" if extra and tie.is_over else "")

    def merits(self, strengths: Mapping[str, float]) -> dict[str, tuple[float, ...]]:
        """How far each has come. Third place lies between the semi-finals and the final."""
        reached = {bot.name: 1.0 for bot in self.division.by_seed if bot}
        for tie in self.ties:
            if winner := tie.winner:
                reached[winner.name] += 0.5 if tie.title == THIRD_PLACE else 1
        return {name: (level,) for name, level in reached.items()}
