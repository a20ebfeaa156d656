"""Going through a stored game again."""

from collections.abc import Iterator

from arena import protocol
from arena.games import State
from arena.games.spec import load_game
from arena.records.played import BotError, Problem, Remarks, unpack_seeds, unpack_times
from arena.records.terms import TimeControl
from arena.referee.deal import Deal
from arena.referee.match import Referee
from arena.referee.seat import Answer, Player
from arena.store.reader import StoredGame


def positions(stored: StoredGame) -> Iterator[State]:
    """The start and then the position after each move. It is one state, changed in place."""
    state = load_game(stored.terms.game).start(stored.record.setup)
    yield state
    for move in stored.record.moves.split():
        state.play(move)
        yield state


def seated_names(stored: StoredGame) -> list[str]:
    return [stored.table.members[member].name for member in stored.record.members]


class _Understudy(Player):
    """Makes a seat's stored moves, in their stored times, and keeps what it is sent."""

    def __init__(self, time: TimeControl, script: Iterator[tuple[str, float]]) -> None:
        super().__init__(time)
        self._script = script
        self.heard = ""

    def ask(self, prompt: str, limit: float) -> Answer:
        self.heard += prompt
        for move, seconds in self._script:
            return move, seconds, ""
        raise BotError(Problem("crash", "the stored game ends here"))

    def tell(self, lines: str) -> None:
        self.heard += lines


def transcript(stored: StoredGame, seat: int) -> str:
    """The input that a seat got. The referee itself writes it again, so it cannot differ."""
    record, terms = stored.record, stored.terms
    moves = record.moves.split()
    script = zip(moves[record.opening :], unpack_times(record.times)[record.opening :], strict=True)
    skips = Remarks.decode(record.remarks).skips
    players = []
    for place, member in enumerate(record.members):
        players.append(_Understudy(stored.table.members[member].time or terms.limits.time, script))
        players[-1].skip = frozenset(skips.get(place, ()))
    deal = Deal(record.setup, tuple(moves[: record.opening]))
    problem = Remarks.decode(record.remarks).problem
    if not (problem and problem.last_input == protocol.GREETING and not moves):
        Referee(load_game(terms.game)).play(deal, players, unpack_seeds(record.seeds))
    heard = players[seat].heard
    if seat == record.fault_seat:  # It was ended before it could be told the result.
        return protocol.GREETING + heard.rpartition("result ")[0]
    return protocol.GREETING + heard + protocol.QUIT
