"""Going through a stored game again."""

from bisect import bisect_left
from collections.abc import Iterator

from arena import protocol
from arena.games import Outcome, State, steps
from arena.games.outcome import with_points
from arena.games.spec import load_game
from arena.players.arena_protocol import ArenaDriver
from arena.players.player import RESIGNATION, Answer, TimedAnswer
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


class _StoredPlayer(ArenaDriver):
    """Makes a seat's stored moves, in their stored times, and keeps what it is sent."""

    def __init__(self, time: TimeControl, record: GameRecord, seat: int) -> None:
        self.time, self.skip = time, frozenset(record.skips.get(seat, ()))
        self.prompts: list[str] = []
        self.plies = [
            ply
            for ply, mover in enumerate(record.movers)
            if mover == seat and ply >= record.opening
        ]
        self._record = record

    def ask(self, prompt: str, limit: float) -> TimedAnswer:
        self.prompts.append(prompt)
        for ply in self.plies[len(self.prompts) - 1 : len(self.prompts)]:
            return Answer(self._record.moves[ply]), self._record.seconds[ply]
        return RESIGNATION, 0.0

    def finish(self, outcome: Outcome) -> None:
        super().finish(with_points(self._record.scores, outcome.ending, self._record.points))


def transcript(stored: StoredGame, seat: int) -> str:
    """The input that a seat got. The referee itself writes it again, so it cannot differ."""
    record, game, usual = stored.record, load_game(stored.terms.game), stored.terms.limits.time
    players = [_StoredPlayer(bot.time or usual, record, n) for n, bot in enumerate(stored.seated)]
    absent = [one.seat for one in record.faults if one.problem.last_input == protocol.GREETING]
    if record.moves or not absent:
        opening = record.moves[: record.opening]
        Referee(game).play(GamePlan(*record[:4], opening, _luck(record)), players)
    player = players[seat]
    for fault in record.faults:
        if fault.seat == seat:  # It was ended before it could be told more.
            asked = (
                0
                if seat in absent and not any(ply < fault.ply for ply in player.plies)
                else bisect_left(player.plies, fault.ply) + 1
            )
            return protocol.GREETING + "".join(player.prompts[:asked])
    return protocol.GREETING + "".join(player.prompts) + player.farewell()
