"""A stored game is played again here, to give its positions or a bot's transcript."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from arena.games import Game, Outcome, State, steps
from arena.games.outcome import with_points
from arena.games.spec import load_game
from arena.players.player import RESIGNATION, Answer, Player, TimedAnswer
from arena.players.protocols import driver_for, is_opener
from arena.records.games import GameRecord
from arena.records.time_control import TimeControl
from arena.referee.deal import GamePlan
from arena.referee.referee import Referee
from arena.referee.vetting import is_users_own
from arena.results.hosted_playback import kept_input
from arena.results.replayable import require_replayable
from arena.store.reader import StoredGame


def positions(stored: StoredGame) -> Iterator[tuple[State, dict[int, str]]]:
    """Yield each position of a game with the step that follows it, which is empty at the end.

    Every position is the same state, changed in place. A game that cannot be replayed raises
    GameError.
    """
    record = stored.record
    state = steps.start(_game_to_replay(stored), record.setup, _luck(record))
    for step in steps.steps_of(state, record.moves):
        yield state, step
    yield state, {}


def _game_to_replay(stored: StoredGame) -> Game:
    """Return a stored game's rules. Raise GameError if they would tell another game than it."""
    game = load_game(stored.terms.game)
    if is_users_own(stored.terms.game):
        require_replayable(game, stored.record)
    return game


def _luck(record: GameRecord) -> list[str]:
    """Return the values of a game's chance events, in order."""
    return [value for _, value in record.chance]


class _StoredChannel:
    """This channel answers a driver with a seat's stored moves, and keeps what it is sent."""

    def __init__(self, record: GameRecord, seat: int) -> None:
        self._record = record
        # The plies at which the seat moved after the opening.
        self.plies = [
            ply
            for ply, mover in enumerate(record.movers)
            if mover == seat and ply >= record.opening
        ]
        self.sent = [""]  # The text that was sent, cut after each request for a move.

    def tell(self, prompt: str, limit: float | None) -> tuple[str, float]:
        self.sent[-1] += prompt
        return "?", 0.0

    def ask(self, prompt: str, limit: float) -> TimedAnswer:
        turn = len(self.sent) - 1
        self.sent[-1] += prompt
        self.sent.append("")
        if turn >= len(self.plies):  # The bot resigned here, or made a fault.
            return RESIGNATION, 0.0
        record = self._record
        ply = self.plies[turn]
        return Answer(record.moves[ply], record.infos.get(ply, "")), record.seconds[ply]


class _StoredPlayer(Player):
    """This player passes a game on to its driver, but ends it with the stored outcome.

    The referee's own may differ, since faults and the engines' opinions are not played again.
    """

    def __init__(self, record: GameRecord, seat: int, time: TimeControl) -> None:
        self.channel = _StoredChannel(record, seat)
        self.driver = driver_for(record.dialects.get(seat, ()), time, self.channel)
        self.clock = self.driver.clock
        self._outcome = with_points(record.scores, record.ending, record.points)

    def start(
        self, game: Game, state: State, seat: int, seed: int, players: Sequence[Player]
    ) -> None:
        super().start(game, state, seat, seed, players)
        self.driver.start(game, state, seat, seed, players)

    def replace_state(self, state: State) -> None:
        super().replace_state(state)
        self.driver.replace_state(state)

    def hear(self, seat: int, move: str) -> None:
        self.driver.hear(seat, move)

    def hear_chance(self, value: str) -> None:
        self.driver.hear_chance(value)

    def choose(self) -> TimedAnswer:
        answer = self.driver.choose()
        self.offered = self.driver.offered
        return answer

    def final_opinion(self) -> str | None:
        return self.driver.final_opinion()

    def finish(self, outcome: Outcome) -> None:
        self.driver.finish(self._outcome)


def transcript(stored: StoredGame, seat: int) -> str:
    """Return the input that a seat got. The referee itself writes it again, so it cannot differ.

    A hosted game's is read from its attachments instead, and raises ArenaError if it is not there.
    """
    if stored.is_hosted:
        return kept_input(stored, seat)
    terms, record = stored.terms, stored.record
    game = _game_to_replay(stored)
    players = [
        _StoredPlayer(record, bot_seat, bot.time or terms.limits.time)
        for bot_seat, bot in enumerate(stored.seated)
    ]
    # A record shows that a bot failed to start only by what the bot was last sent.
    absent = {fault.seat for fault in record.faults if is_opener(fault.problem.last_input)}
    if record.moves or not absent:
        plan = GamePlan(
            number=record.number,
            seating=record.seating,
            seeds=record.seeds,
            setup=record.setup,
            opening=record.moves[: record.opening],
            luck=_luck(record),
        )
        Referee(game, adjudicate=terms.adjudicate).play(plan, players)

    driver, channel = players[seat].driver, players[seat].channel
    fault = next((fault for fault in record.faults if fault.seat == seat), None)
    if not fault:
        return driver.introduction(game) + "".join(channel.sent) + driver.farewell()
    turns_made = bisect_left(channel.plies, fault.ply)
    last_input = fault.problem.last_input
    if seat in absent and not turns_made:
        return last_input
    # The bot was ended at its fault, and so got nothing after the input that it failed on.
    last_turn = channel.sent[turns_made] if turns_made < len(channel.sent) else ""
    if last_input and last_input in last_turn:
        last_turn = last_turn[: last_turn.rindex(last_input)] + last_input
    return driver.introduction(game) + "".join(channel.sent[:turns_made]) + last_turn
