"""An event is a format in which bots meet in ties, stage by stage, as in a Swiss or a knockout.

Nothing is stored but games: the ties follow from the seeds and from the results of earlier stages.
"""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np

from arena.formats.base import Bots, Format, Span, stage_in
from arena.formats.tie import Tie
from arena.records.bots import BotId
from arena.stats.rounds import Ints


class Event(Format):
    """An event draws its ties, and its schedule and placings follow from them."""

    layout: ClassVar[str]  # How the ties are shown: as a bracket or as a cross-table.
    most_sides = 2
    is_staged = True
    why_repeat = "its matches are decided by pairs of games"

    @abstractmethod
    def draw_ties(self) -> Iterator[Tie]:
        """Yield the ties in order, up to the end of the first stage that is not over."""

    @abstractmethod
    def merits(self, strengths: Mapping[str, float]) -> dict[str, tuple[float, ...]]:
        """Return what each bot is ranked by, under its name. The greater tuple ranks higher."""

    @cached_property
    def ties(self) -> list[Tie]:
        """Return all the ties that can be drawn from the results so far."""
        return [] if self.obstacle() else list(self.draw_ties())

    def tie(self, stage: int, first: BotId, second: BotId | None, rounds: range) -> Tie:
        """Return the tie in which two bots play these rounds, or a bye if `second` is None."""
        if second is None:
            return Tie(stage=stage, first=first, second=None, rounds=range(0), leads=np.empty(0))
        leads = self.leads(first, second)[2 * rounds.start : 2 * rounds.stop]
        return Tie(stage=stage, first=first, second=second, rounds=rounds, leads=leads)

    @cached_property
    def _spans(self) -> dict[Bots, list[Span]]:
        """Return the spans of each table's ties, under its bots in sorted order."""
        spans: dict[Bots, list[Span]] = {}
        for tie in self.ties:
            if tie.second:
                bots = tuple(sorted((tie.first, tie.second)))
                spans.setdefault(bots, []).append((tie.rounds.stop, tie.stage))
        return spans

    def spans(self, bots: Bots) -> list[Span]:
        """Return, for each tie between these bots, where its rounds stop and its stage."""
        return self._spans.get(tuple(sorted(bots)), [])

    def rounds_counted(self, bots: Bots) -> int:
        """Return how many rounds count at these bots' table: all to the end of their last tie."""
        return max((stop for stop, _ in self.spans(bots)), default=0)

    def schedule(self, at_hand: int) -> Iterator[tuple[Bots, range]]:
        """Yield each table that has a tie so far, with the rounds that it is to play."""
        return ((bots, range(self.rounds_counted(bots))) for bots in self._spans)

    def stages(self, tables: Sequence[Bots], rounds: Ints) -> tuple[Ints, int]:
        """Return each played round's stage, and the stages needed for all to have a game: 1."""
        return np.array(list(map(stage_in, map(self.spans, tables), rounds.tolist()))), 1

    def placings(self, strengths: Mapping[str, float]) -> dict[str, int]:
        """Rank the bots by their merits. Bots that share a rank are listed by their strength."""
        merits = self.merits(strengths)
        names = sorted(
            merits, key=lambda name: (merits[name], strengths.get(name, -np.inf)), reverse=True
        )
        ranks: dict[tuple[float, ...], int] = {}
        for rank, name in enumerate(names, 1):
            ranks.setdefault(merits[name], rank)
        return {name: ranks[merits[name]] for name in names}
