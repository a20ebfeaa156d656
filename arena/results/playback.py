"""Going through a stored game again."""

from collections.abc import Iterator

from arena import protocol
from arena.games import State
from arena.games.spec import load_game
from arena.players.arena_protocol import ArenaDriver
from arena.players.player import RESIGNATION, Answer, TimedAnswer
from arena.records.terms import TimeControl
from arena.referee.deal import GamePlan
from arena.referee.referee import Referee
from arena.store.reader import StoredGame


def positions(stored: StoredGame) -> Iterator[State]:
    """The start and then the position after each move. It is one state, changed in place."""
    state = load_game(stored.terms.game).start(stored.record.setup)
    yield state
    for move in stored.record.moves:
        state.play(move)
        yield state


class _StoredPlayer(ArenaDriver):
    """Makes a seat's stored moves, in their stored times, and keeps what it is sent."""

    def __init__(self, time: TimeControl, answers: Iterator[TimedAnswer]) -> None:
        self.time = time
        self._answers = answers
        self.heard = protocol.GREETING

    def ask(self, prompt: str, limit: float) -> TimedAnswer:
        self.heard += prompt
        return next(self._answers, (RESIGNATION, 0.0))


def transcript(stored: StoredGame, seat: int) -> str:
    """The input that a seat got. The referee itself writes it again, so it cannot differ."""
    record, fault = stored.record, stored.record.fault
    chosen = slice(record.opening, None)
    answers = zip(map(Answer, record.moves[chosen]), record.seconds[chosen], strict=True)
    players = [
        _StoredPlayer(bot.time or stored.terms.limits.time, answers) for bot in stored.seated
    ]
    for skipper, lines in record.skips.items():
        players[skipper].skip = frozenset(lines)
    if not (fault and fault.problem.last_input == protocol.GREETING and not record.moves):
        opening = record.moves[: record.opening]
        plan = GamePlan(record.number, record.seating, record.seeds, record.setup, opening)
        Referee(load_game(stored.terms.game)).play(plan, players)
    if fault and seat == fault.seat:  # It was ended before it could be told the result.
        return players[seat].heard
    return players[seat].heard + players[seat].farewell()
