"""The printer follows a match: it prints fastchess's lines, keeps the files, and stops the play."""

from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from arena.commands.fastchess.game_files import GameFiles
from arena.commands.fastchess.results_text import ResultsText
from arena.commands.fastchess.saved import SavedMatch
from arena.commands.fastchess.schedule import Pairing
from arena.commands.fastchess.scoreboard import Scoreboard
from arena.commands.fastchess.settings import Settings
from arena.common.observer import Observer
from arena.records.games import Fault
from arena.results.notations import pgn_text
from arena.results.notations.fastchess_pgn import closing_remark
from arena.store.reader import StoredGame


class Printer(Observer):
    """What scripts read goes to `show`. Notes and warnings go on to another observer."""

    def __init__(
        self, settings: Settings, saved: SavedMatch, show: Callable[[str], None], other: Observer
    ) -> None:
        self._settings, self._saved, self._show, self._other = settings, saved, show, other
        self.schedule = settings.schedule
        self.board = Scoreboard(self.schedule, saved.results, counts_pairs=settings.counts_pairs)
        self.config_file = Path(settings.config.get("outname", "config.json"))
        self.is_decided = False  # True once an SPRT has a verdict.
        self.is_cut_short = False  # True once a fault or a warning has stopped the match.
        self._text = ResultsText(settings, self.board)
        self._files: GameFiles | None = None
        self._timeouts: Counter[str] = Counter()
        self._crashes: Counter[str] = Counter()

    @property
    def has_begun(self) -> bool:
        return self._files is not None

    def note(self, text: str) -> None:
        self._other.note(text)

    def warn(self, text: str) -> None:
        self._other.warn(text)
        if self._settings.strict and self.has_begun:
            self.is_cut_short = True

    def begin(self, files: GameFiles) -> None:
        """Save the match before its first game. If it is over already, print how it ended."""
        self.save()
        self._files = files
        pairs = self.schedule.pairs
        if decided := [pair for pair in pairs if self.board.finished and self._text.accepted(pair)]:
            self._print(self._text.end_of_test(decided[0]))
            self.is_decided = True
        elif self.board.finished == self.schedule.total:
            self._print([*self._text.score(pairs[-1]), *self._text.ratings(pairs[-1])])

    def save(self) -> None:
        self._saved.write(self.config_file, self.board)

    def _print(self, lines: Iterable[str]) -> None:
        for line in lines:
            self._show(line)

    def _colours(self, pairing: Pairing) -> str:
        return f"({self._saved.names[pairing.white]} vs {self._saved.names[pairing.black]})"

    def started(self, pairing: Pairing) -> None:
        self._show(f"Started game {pairing.id} of {self.schedule.total} {self._colours(pairing)}")

    def finished(self, pairing: Pairing, game: StoredGame) -> None:
        """Count a game, write it to the files, and print it with any results that are due."""
        assert self._files
        record = game.record
        lines = self._files.write(game, pairing.encounter + 1)
        is_counted = self.board.add(pairing, record.scores[pgn_text.WHITE])
        if self._settings.autosaveinterval:  # A save at once keeps it in step with the PGN.
            self.save()
        lines.append(
            f"Finished game {pairing.id} {self._colours(pairing)}:"
            f" {pgn_text.result_of(record)} {{{closing_remark(record)}}}"
        )
        self._print(lines + self._results_due(pairing, is_counted))
        for fault in record.faults:
            self._take_fault(pairing, fault)

    def _results_due(self, pairing: Pairing, is_counted: bool) -> list[str]:
        """Return the results that fastchess prints after a game, and note a test's verdict."""
        settings, text, finished = self._settings, self._text, self.board.finished
        is_last = finished == self.schedule.total
        step = pairing.encounter + 1 if settings.counts_pairs else finished
        lines = []
        if is_last or _is_multiple(finished, settings.scoreinterval):
            lines += text.score(pairing.pair)
        if is_last or (is_counted and _is_multiple(step, settings.ratinginterval)):
            lines += text.ratings(pairing.pair)
        if is_counted and text.accepted(pairing.pair):
            lines += text.end_of_test(pairing.pair)
            self.is_decided = True
        return lines

    def _take_fault(self, pairing: Pairing, fault: Fault) -> None:
        """Say what an engine did wrong, and stop the match if fastchess would."""
        name = self._saved.names[(pairing.white, pairing.black)[fault.seat]]
        self.warn(f"game {pairing.id}: {name}: {fault.problem.detail}")
        if fault.problem.kind == "timeout":
            self._timeouts[name] += 1
        elif fault.problem.kind != "illegal":
            self._crashes[name] += 1
            if not self._settings.recover:
                self.is_cut_short = True
                self._show(
                    f"Game {pairing.id} stalled / disconnected and no recover option set for"
                    " engine, stopping tournament."
                )

    def finish(self) -> None:
        """Save the match, and list the engines that have timed out or crashed."""
        self.save()
        if self._settings.is_cutechess or not (names := self._timeouts | self._crashes):
            return
        self._show("")
        for name in names:
            timeouts, crashes = self._timeouts[name], self._crashes[name]
            self._print([f"Player: {name}", f"  Timeouts: {timeouts}", f"  Crashed: {crashes}"])
        self._show("")


def _is_multiple(number: int, interval: int) -> bool:
    """Tell whether something is due, where an interval of 0 means never."""
    return interval > 0 and number % interval == 0
