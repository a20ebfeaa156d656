"""Bots with `network` that move simultaneously are asked at once, since they mostly wait.

Any other player is asked afterwards, and has the core to itself.
"""

from collections.abc import Iterable, Sequence
from random import Random

from arena.common.side_threads import Call, in_first_thread, side_by_side
from arena.games import Game, State, steps
from arena.games.hosted import Request
from arena.players.bot import BotPlayer
from arena.players.player import Player, TimedAnswer


class _RelayedState(State):
    """A side thread reads a game's state through this, so that no game's code runs in it."""

    def __init__(self, game: Game, state: State, seat: int) -> None:
        self._game = game
        self._state = state
        self.seat = seat

    @in_first_thread
    def view(self, seat: int) -> dict[str, str]:
        return self._state.view(seat)

    @in_first_thread
    def view_text(self, seat: int) -> str:
        return self._state.view_text(seat)

    @in_first_thread
    def legal_moves(self) -> list[str]:
        return steps.legal_moves(self._state, self.seat)

    @in_first_thread
    def random_move(self, seat: int, rng: Random) -> str:
        return steps.random_move(self._game, self._state, seat, rng)


def _relayed(player: Player) -> State:
    """Return a player's state in a form that a side thread may read."""
    state = player.state
    if not isinstance(state, Request):
        return _RelayedState(player.game, state, player.seat)
    example = state.offer.example and in_first_thread(state.offer.example)
    return Request(state.view_text(player.seat), state.offer._replace(example=example))


def seats_with_network(players: Sequence[Player]) -> set[int]:
    """Return the seats of the bots with `network`, if there are several."""
    seats = {
        seat
        for seat, player in enumerate(players)
        if isinstance(player, BotPlayer) and player.bot.network
    }
    return seats if len(seats) > 1 else set()


def ask_together(players: Sequence[Player], seats: Iterable[int]) -> dict[int, Call[TimedAnswer]]:
    """Ask these seats at once, and return their finished calls of `choose`.

    The caller must ask any seat that is left out, as a lone one is.
    """
    states = {seat: players[seat].state for seat in sorted(seats)}
    if len(states) < 2:
        return {}
    try:
        for seat in states:
            players[seat].replace_state(_relayed(players[seat]))
        return side_by_side({seat: players[seat].choose for seat in states})
    finally:
        for seat, state in states.items():
            players[seat].replace_state(state)
