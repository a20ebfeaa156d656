"""What formats share in which bots meet in ties, stage by stage.

Nothing is stored but games: the ties follow from the seeds and from the results of earlier stages.
"""

from abc import abstractmethod
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from arena.formats.base import Bots, Format, Span, stage_in
from arena.formats.tie import Tie
from arena.records.terms import BotId
from arena.stats.rounds import Ints


class Event(Format):
    most_sides = 2
    is_staged = True

    @abstractmethod
    def draw_ties(self) -> Iterator[Tie]:
        """In order, to the end of the first stage that is not over."""

    @abstractmethod
    def merits(self, strengths: Mapping[str, float]) -> dict[str, tuple[float, ...]]:
        """By name, what the bots are ranked by."""

    @cached_property
    def ties(self) -> list[Tie]:
        return [] if self.obstacle() else list(self.draw_ties())

    def tie(self, stage: int, first: BotId, second: BotId | None, rounds: range) -> Tie:
        if second is None:
            return Tie(stage, first, None, range(0), np.empty(0))
        leads = self.leads(first, second)[2 * rounds.start : 2 * rounds.stop]
        return Tie(stage, first, second, rounds, leads)

    @cached_property
    def _spans(self) -> dict[Bots, list[Span]]:
        spans: dict[Bots, list[Span]] = {}
        for tie in self.ties:
            if tie.second:
                bots = tuple(sorted((tie.first, tie.second)))
                spans.setdefault(bots, []).append((tie.rounds.stop, tie.stage))
        return spans

    def spans(self, bots: Bots) -> list[Span]:
        return self._spans.get(tuple(sorted(bots)), [])

    def rounds_counted(self, bots: Bots) -> int:
        return max((stop for stop, _ in self.spans(bots)), default=0)

    def schedule(self, at_hand: int) -> Iterator[tuple[Bots, range]]:
        return ((bots, range(spans[-1][0])) for bots, spans in self._spans.items())

    def stages(self, tables: Sequence[Bots], rounds: Ints) -> tuple[Ints, int]:
        return np.array(list(map(stage_in, map(self.spans, tables), rounds.tolist()))), 1

    def placings(self, strengths: Mapping[str, float]) -> dict[str, int]:
        merits = self.merits(strengths)
        names = sorted(
            merits, key=lambda name: (merits[name], strengths.get(name, -np.inf)), reverse=True
        )
        worst_last = [tuple(-part for part in merits[name]) for name in names]
        return {
            name: bisect_left(worst_last, one) + 1
            for name, one in zip(names, worst_last, strict=True)
        }
