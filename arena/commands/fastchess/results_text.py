"""This module writes a match's results in fastchess's layout, or in cutechess's."""

from math import inf, isnan
from pathlib import Path

from arena.commands.fastchess.engines import EngineSettings
from arena.commands.fastchess.scoreboard import Scoreboard
from arena.commands.fastchess.settings import Settings
from arena.results.block import RULE, Block, spell_condition, spell_llr
from arena.stats.counts import estimate, ratio
from arena.stats.llr import Sprt

Pair = tuple[int, int]
_NAME_WIDTH = 25
_HEADINGS = ("Elo", "+/-", "nElo", "+/-", "Games", "Score", "Draw")


class ResultsText:
    """This gives the lines that say how a pair of engines stands, or how all the engines do."""

    def __init__(self, settings: Settings, board: Scoreboard) -> None:
        self._settings, self._board = settings, board
        self._names = [engine.name for engine in settings.engines]
        self._paired = settings.counts_pairs
        self.sprt = Sprt(**settings.sprt) if settings.sprt else None

    def score(self, pair: Pair) -> list[str]:
        """Return the `Score of` line, which only cutechess's layout has."""
        if not self._settings.is_cutechess:
            return []
        counts = self._board.counts[pair]
        return [
            f"Score of {self._names[pair[0]]} vs {self._names[pair[1]]}:"
            f" {counts.wins} - {counts.losses} - {counts.draws}"
            f"  [{ratio(counts.points, counts.games):.3f}] {counts.games}"
        ]

    def ratings(self, pair: Pair) -> list[str]:
        """Return the result block, or the table of all engines if there are more than two."""
        if self._settings.is_cutechess:
            lines = self._table() if len(self._names) > 2 else [self._elo_difference(pair)]
            return lines + self._cutechess_sprt(pair)
        if len(self._names) > 2:
            test = [spell_llr(self.sprt, self._llr(pair))] if self.sprt else []
            return [RULE, *self._table(), *test, RULE]
        first, second = self._names
        counts, conditions = self._board.counts[pair], self._conditions()
        block = Block.of_counts(
            first, second, conditions, counts, paired=self._paired, sprt=self.sprt
        )
        return block.lines()

    def _llr(self, pair: Pair) -> float:
        assert self.sprt
        return self.sprt.llr(self._board.counts[pair], paired=self._paired)

    def accepted(self, pair: Pair) -> str | None:
        """Return "H0" or "H1" if there is a test, and a pair's games have decided it."""
        if not self.sprt:
            return None
        llr = self._llr(pair)
        return "H1" if llr >= self.sprt.upper else "H0" if llr <= self.sprt.lower else None

    def end_of_test(self, pair: Pair) -> list[str]:
        """Return the lines that close a test which a pair's games have decided."""
        assert self.sprt
        bounds = f"[{self.sprt.elo0:.2f}, {self.sprt.elo1:.2f}]"
        verdict = f"SPRT ({bounds}) completed - {self.accepted(pair)} was accepted"
        last = "Tournament finished" if self._settings.is_cutechess else verdict
        return [*self.score(pair), *self.ratings(pair), last]

    def _conditions(self) -> list[str]:
        """Return the limits, the threads, the hash and the book, for the block's heading."""
        first, second = map(_conditions_of, self._settings.engines)
        book = self._settings.openings.get("file")
        return [*map(spell_condition, first, second), *([Path(book).name] if book else [])]

    def _elo_difference(self, pair: Pair) -> str:
        counts = self._board.counts[pair]
        lead = estimate(counts.scores(paired=False), paired=False)
        return (
            f"Elo difference: {lead.elo:.2f} +/- {lead.elo_margin:.2f},"
            f" LOS: {100 * lead.los:.2f} %,"
            f" DrawRatio: {100 * counts.draw_ratio(paired=False):.2f} %"
        )

    def _cutechess_sprt(self, pair: Pair) -> list[str]:
        if not (sprt := self.sprt):
            return []
        llr, accepted = self._llr(pair), self.accepted(pair)
        return [
            f"SPRT: llr {llr:.2f} ({100 * abs(sprt.fraction(llr)):.1f}%), lbound {sprt.lower:.2f},"
            f" ubound {sprt.upper:.2f}{f' - {accepted} was accepted' if accepted else ''}"
        ]

    def _table(self) -> list[str]:
        """Return a row for each engine, with its results against all others, the best first."""
        paired, width = self._paired, max(_NAME_WIDTH, *map(len, self._names))
        totals = [self._board.total_of(engine) for engine in range(len(self._names))]
        leads = [estimate(counts.scores(paired=paired), paired=paired) for counts in totals]
        rows = sorted(
            zip(self._names, totals, leads, strict=True),
            key=lambda row: inf if isnan(row[2].elo) else -row[2].elo,
        )
        lines = [f"Rank {'Name':<{width}}" + "".join(f" {word:>10}" for word in _HEADINGS)]
        last_cells = ["Ptnml(0-2)"]
        for rank, (name, counts, lead) in enumerate(rows, 1):
            figures = (lead.elo, lead.elo_margin, lead.nelo, lead.nelo_margin)
            lines.append(
                f"{rank:>4} {name:<{width}}{''.join(f' {figure:>10.2f}' for figure in figures)}"
                f" {counts.games:>10} {100 * ratio(counts.points, counts.games):>9.1f}%"
                f" {100 * counts.draw_ratio(paired=paired):>9.1f}%"
            )
            last_cells.append(str(counts.pentanomial) if paired else "")
        if self._settings.is_cutechess:
            return lines
        return [f"{line} {cell:>20}" for line, cell in zip(lines, last_cells, strict=True)]


def _conditions_of(engine: EngineSettings) -> list[str]:
    """Return an engine's limit, threads and hash."""
    if clock := engine.clock:
        limit = f"{clock.moves}/" if clock.moves else ""
        limit += f"{clock.base_ms / 1000:g}"
        limit += f"+{clock.increment_ms / 1000:.2g}" if clock.increment_ms else ""
    elif engine.move_time:
        limit = f"{engine.move_time.base_ms / 1000:g}/move"
    else:
        limit = f"{engine.depth} plies" if engine.depth else f"{engine.nodes} nodes"
    return [limit, *engine.sizes]
