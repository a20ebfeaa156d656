"""A knockout is a seeded bracket, with byes for the top seeds and a tie for third place."""

from collections.abc import Iterator, Mapping

from arena.formats.event import Event
from arena.formats.tie import Tie, level_after_each_round
from arena.records.bots import BotId

THIRD_PLACE = "Third place"
_TITLES = {2: "Final", 4: "Semi-finals", 8: "Quarter-finals"}  # By the number of slots left.

Slots = list[BotId | None]  # The bots down one level of the bracket, with None for an empty slot.


def bracket(bots: int) -> list[int]:
    """Return the seeds in the order of the bracket's first level, in which neighbours meet.

    Seeds count from 0. The bracket's size is a power of two, and seeds from `bots` on are byes.
    """
    order = [0]
    while len(order) < bots:
        last = 2 * len(order) - 1
        order = [seed for better in order for seed in (better, last - better)]
    return order


class Knockout(Event):
    """In a knockout, the winner of each tie goes on to the next level, and the loser is out."""

    name = "knockout"
    layout = "bracket"

    @property
    def _first_slots(self) -> Slots:
        """Return the bots in the order of the bracket's first level, with None for a gap."""
        seeds = self.division.by_seed
        return [seeds[seed] if seed < len(seeds) else None for seed in bracket(len(seeds))]

    def planned_rounds(self) -> int:
        """Return the rounds of all ties together, with the extra ones added to ties so far."""
        slots, rounds = self._first_slots, self.division.rounds
        ties = len(self.playing) - 1
        quarter = len(slots) // 4
        if all(any(slots[n * quarter : (n + 1) * quarter]) for n in range(4)):
            ties += 1  # Both semi-finals will have a loser, and those play for third place.
        extra_rounds = sum(len(tie.rounds) - rounds for tie in self.ties if tie.second)
        return ties * rounds + extra_rounds

    def draw_ties(self) -> Iterator[Tie]:
        """Yield the bracket's ties level by level, up to the first level that is not over."""
        slots = self._first_slots
        losers: Slots = []
        seed_of = {bot: seed for seed, bot in enumerate(self.division.by_seed)}
        for stage in range(1, len(slots).bit_length()):
            ties: list[Tie | None] = []  # None stands where both slots are empty.
            for title, pair in _meetings(slots, losers):
                bots = sorted(filter(None, pair), key=seed_of.__getitem__)
                ties.append(self._full_tie(stage, *bots)._replace(title=title) if bots else None)
            yield from filter(None, ties)
            if not all(tie.is_over for tie in ties if tie):
                return
            slots = [tie.winner if tie else None for tie in ties]
            losers = [tie.loser if tie else None for tie in ties]

    def _full_tie(self, stage: int, first: BotId, second: BotId | None = None) -> Tie:
        """Return a tie that gets one more round while it is level, up to twice its usual length.

        If it is level even then, the higher seed wins.
        """
        usual = self.division.rounds
        longest = self.tie(stage, first, second, range(2 * usual))
        extra = 0
        for is_level in level_after_each_round(longest.leads)[usual - 1 :].tolist():
            if not is_level:
                break
            extra += 1
        if extra > usual:
            return longest._replace(tie_break="the higher seed")
        tie = self.tie(stage, first, second, range(usual + extra))
        return tie._replace(tie_break="extra rounds") if extra and tie.is_over else tie

    def merits(self, strengths: Mapping[str, float]) -> dict[str, tuple[float, ...]]:
        """Return the level that each bot has reached. Winning third place is half a level."""
        reached = {bot.name: 1.0 for bot in self.division.by_seed if bot}
        for tie in self.ties:
            if winner := tie.winner:
                reached[winner.name] += 0.5 if tie.title == THIRD_PLACE else 1
        return {name: (level,) for name, level in reached.items()}


def _meetings(slots: Slots, losers: Slots) -> list[tuple[str, Slots]]:
    """Return the title and the two slots of each tie at a level. `losers` are the last level's."""
    title = _TITLES.get(len(slots), f"Last {len(slots)}")
    meetings = [(title, slots[top : top + 2]) for top in range(0, len(slots), 2)]
    if len(slots) == len(losers) == 2 and all(losers):
        meetings.append((THIRD_PLACE, losers))
    return meetings
