"""A seeded bracket, with byes for the top seeds and a tie for third place."""

from collections.abc import Iterator, Mapping

from arena.formats.event import Event
from arena.formats.tie import Tie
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

    def planned_rounds(self) -> int:
        bots, rounds = len(self.playing), self.division.rounds
        extra = sum(len(tie.rounds) - rounds for tie in self.ties if tie.second)
        return (bots - 1 + (bots > 3)) * rounds + extra

    def draw_ties(self) -> Iterator[Tie]:
        seeds, stage = self.division.by_seed, 1
        seed_of = {bot: seed for seed, bot in enumerate(seeds)}
        left = [seeds[seed] if seed < len(seeds) else None for seed in bracket(len(seeds))]
        beaten: list[BotId | None] = []
        while len(left) > 1:
            title = _TITLES.get(len(left) // 2, f"Last {len(left)}")
            meetings = [(title, left[place : place + 2]) for place in range(0, len(left), 2)]
            meetings += [(THIRD_PLACE, beaten)] * (len(left) == len(beaten) == 2 and all(beaten))
            ties = [
                self._settled(stage, *sorted(filter(None, bots), key=seed_of.__getitem__))._replace(
                    title=title
                )
                for title, bots in meetings
            ]
            yield from ties
            if not all(tie.is_over for tie in ties) or len(left) == 2:
                return
            left, beaten, stage = (
                [tie.winner for tie in ties],
                [tie.loser for tie in ties],
                stage + 1,
            )

    def _settled(self, stage: int, first: BotId, second: BotId | None = None) -> Tie:
        """With as many extra rounds as its results call for."""
        usual = self.division.rounds
        for rounds in range(usual, 2 * usual + 1):
            tie = self.tie(stage, first, second, range(rounds))
            if not (tie.is_over and tie.is_level):
                return tie._replace(tie_break="extra rounds" * (rounds > usual and tie.is_over))
        return tie._replace(tie_break="the higher seed")

    def merits(self, strengths: Mapping[str, float]) -> dict[str, tuple[float, ...]]:
        """How far each has come. Third place lies between the semi-finals and the final."""
        reached = {bot.name: 1.0 for bot in self.division.by_seed}
        for tie in self.ties:
            if winner := tie.winner:
                reached[winner.name] += 0.5 if tie.title == THIRD_PLACE else 1
        return {name: (level,) for name, level in reached.items()}
