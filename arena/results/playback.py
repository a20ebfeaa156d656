"""Going through a stored game again."""

from bisect import bisect_left
from collections.abc import Iterator

from arena.games import State, steps
from arena.games.outcome import with_points
from arena.games.spec import load_game
from arena.players.player import RESIGNATION, Answer, TimedAnswer
from arena.players.protocols import PROTOCOLS
from arena.records.games import GameRecord
from arena.records.terms import TimeControl
from arena.referee.deal import GamePlan
from arena.referee.referee import Referee
from arena.store.reader import StoredGame


def positions(stored: StoredGame) -> Iterator[tuple[State, dict[int, str]]]:
    """Each position with the step that follows it, which is empty at the end. It is one state,
    changed in place."""
    record = stored.record
    state = steps.start(load_game(stored.terms.game), record.setup, _luck(record))
    for step in steps.steps_of(state, record.moves):
        yield state, step
    yield state, {}


def _luck(record: GameRecord) -> list[str]:
    return [value for _, value in record.chance]


class _StoredSeat:
    """Answers a driver with a seat's stored moves and times, and keeps what it is sent."""

    def __init__(self, time: TimeControl, record: GameRecord, seat: int) -> None:
        dialect = record.dialects.get(seat, ())
        self.driver = driver = PROTOCOLS.get("".join(dialect[:1]), PROTOCOLS["arena"]).driver()
        driver.time, driver.dialect, driver.ask, driver.tell = time, dialect, self._ask, self._tell
        finish = driver.finish
        driver.finish = lambda _: finish(with_points(record.scores, record.ending, record.points))  # type: ignore[assignment, method-assign]
        self.heard = [""]  # Up to each request for a move.
        self.plies = [
            ply
            for ply, mover in enumerate(record.movers)
            if mover == seat and ply >= record.opening
        ]
        self._record = record

    def _tell(self, prompt: str, limit: float | None) -> tuple[str, float]:
        self.heard[-1] += prompt
        return "?", 0.0

    def _ask(self, prompt: str, limit: float) -> TimedAnswer:
        self.heard[-1:] = self.heard[-1] + prompt, ""
        record = self._record
        for ply in self.plies[len(self.heard) - 2 : len(self.heard) - 1]:
            return Answer(record.moves[ply], record.infos.get(ply, "")), record.seconds[ply]
        return RESIGNATION, 0.0


def transcript(stored: StoredGame, seat: int) -> str:
    """The input that a seat got. The referee itself writes it again, so it cannot differ."""
    terms, record, game = stored.terms, stored.record, load_game(stored.terms.game)
    seats = [
        _StoredSeat(bot.time or terms.limits.time, record, n) for n, bot in enumerate(stored.seated)
    ]
    openers = [protocol.driver.opener for protocol in PROTOCOLS.values()]
    absent = {
        one.seat: one.problem.last_input
        for one in record.faults
        if one.problem.last_input in openers
    }
    if record.moves or not absent:
        plan = GamePlan(*record[:4], record.moves[: record.opening], _luck(record))
        Referee(game, adjudicate=terms.adjudicate).play(plan, [one.driver for one in seats])
    own = seats[seat]
    for fault in record.faults:
        if fault.seat == seat:  # It was ended before it could be told more.
            made = bisect_left(own.plies, fault.ply)
            if seat in absent and not made:
                return absent[seat]
            last = "".join(own.heard[made : made + 1])
            if sent := fault.problem.last_input:
                last = "".join(last.rpartition(sent)[:2]) or last
            return own.driver.introduction(game) + "".join(own.heard[:made]) + last
    return own.driver.introduction(game) + "".join(own.heard) + own.driver.farewell()
