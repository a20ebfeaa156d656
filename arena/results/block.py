"""This module writes the result block of a match between two players, in fastchess's layout.

Engine authors paste that block into pull requests, and their scripts read it.
"""

from collections.abc import Sequence
from typing import NamedTuple

from arena.stats.counts import Counts, Estimate, estimate, ratio
from arena.stats.llr import Sprt

RULE = "-" * 50


class Block(NamedTuple):
    """This holds all that a result block shows. Every figure is from the side of `first`."""

    first: str
    second: str
    conditions: Sequence[str]  # Such as the time control, the threads, the hash and the book.
    counts: Counts
    lead: Estimate
    points: float | None  # The total score. None leaves out that and the Elo, which follows it.
    paired: bool = True  # Whether the figures are pentanomial, and not trinomial.
    sprt: Sprt | None = None
    llr: float = 0.0

    @classmethod
    def of_counts(
        cls,
        first: str,
        second: str,
        conditions: Sequence[str],
        counts: Counts,
        *,
        paired: bool = True,
        sprt: Sprt | None = None,
    ) -> "Block":
        """Return the block whose figures all follow from `counts`, as they do in fastchess."""
        paired = paired and not (sprt and sprt.model == "bayesian")
        return cls(
            first=first,
            second=second,
            conditions=conditions,
            counts=counts,
            lead=estimate(counts.scores(paired=paired), paired=paired),
            points=counts.points,
            paired=paired,
            sprt=sprt,
            llr=sprt.llr(counts, paired=paired) if sprt else 0.0,
        )

    def lines(self) -> list[str]:
        """Return the block's lines, with a rule above and below them."""
        counts, lead = self.counts, self.lead
        elo = f"nElo: {lead.nelo:.2f} +/- {lead.nelo_margin:.2f}"
        ratios = (
            f"LOS: {100 * lead.los:.2f} %,"
            f" DrawRatio: {100 * counts.draw_ratio(paired=self.paired):.2f} %"
        )
        games = (
            f"Games: {counts.games}, Wins: {counts.wins}, Losses: {counts.losses},"
            f" Draws: {counts.draws}"
        )
        if self.points is not None:
            elo = f"Elo: {lead.elo:.2f} +/- {lead.elo_margin:.2f}, {elo}"
            percentage = 100 * ratio(self.points, counts.games)
            games += f", Points: {self.points:.1f} ({percentage:.2f} %)"
        if self.paired:
            ratios += f", PairsRatio: {counts.pairs_ratio:.2f}"
        heading = f"Results of {self.first} vs {self.second} ({', '.join(self.conditions)}):"
        lines = [heading, elo, ratios, games]
        if self.paired:
            lines.append(
                f"Ptnml(0-2): {counts.pentanomial}, WL/DD Ratio: {ratio(counts.wl, counts.dd):.2f}"
            )
        if self.sprt:
            lines.append(spell_llr(self.sprt, self.llr))
        return [RULE, *lines, RULE]


def spell_llr(sprt: Sprt, llr: float) -> str:
    """Return the line with a test's ratio, how far it has come, its bounds and its two gains."""
    return (
        f"LLR: {llr:.2f} ({100 * sprt.fraction(llr):.1f}%) ({sprt.lower:.2f}, {sprt.upper:.2f})"
        f" [{sprt.elo0:.2f}, {sprt.elo1:.2f}]"
    )


def spell_condition(of_first: str, of_second: str) -> str:
    """Return one of a block's conditions: once if both players have it, or else for each."""
    return of_first if of_first == of_second else f"{of_first} - {of_second}"
