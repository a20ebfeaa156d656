"""A person at a terminal."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from arena.common.text import nearest, shorten
from arena.games import Game, IllegalMove, State, steps
from arena.games.hooks import hooks_of
from arena.games.traits import traits_of
from arena.players.player import RESIGNATION, Answer, Player, TimedAnswer

_COMMANDS = "`moves` lists your moves, and `quit` resigns."


class Terminal(NamedTuple):
    show: Callable[[str], None]
    read: Callable[[str], str]  # Raises EOFError at the end of input.


def _meant(typed: str, legal: list[str]) -> str:
    """People type `discard 7H`, `7H` or `d`. Where that fits just one move, it is that move."""
    if typed in legal:
        return typed
    move = ":".join(typed.lower().split())
    fitting = [
        one
        for one in legal
        if one.lower().partition(":")[2] == move or (one.isalpha() and one.startswith(move))
    ]
    return fitting[0] if move and len(fitting) == 1 else move


class HumanPlayer(Player):
    def __init__(self, opponent: str, terminal: Terminal) -> None:
        self._opponent = opponent
        self._show, self._read = terminal

    def start(self, game: Game, state: State, seat: int, seed: int) -> None:
        super().start(game, state, seat, seed)
        about = [f"You are {game.seat_name(seat)}.", game.summary(), game.move_help, _COMMANDS]
        self._show("\n".join(filter(None, about)))

    def hear(self, seat: int, move: str) -> None:
        if seat != self.seat:
            self._show(f"{self._opponent} ({self.game.seat_name(seat)}) plays {move}")

    def hear_chance(self, value: str) -> None:
        self._show(f"Chance gives {value}")

    def choose(self, left_ms: float) -> TimedAnswer:
        game, state, seat = self.game, self.state, self.seat
        self._show(f"\n{state.describe(seat)}")
        legal = steps.legal_moves(state, seat) if traits_of(game).lists_moves else []
        trial = steps.random_moves(game, state, Random(0))  # The other movers' moves are unknown.
        while True:
            try:
                typed = self._read("Your move: ").strip()
            except EOFError:
                return RESIGNATION, 0.0
            is_leaving = typed.lower() in ("quit", "exit", "resign")
            move = _meant(typed, legal) if legal else typed
            try:
                if (
                    move not in legal
                    and (written := hooks_of(game).move_from_text(state, typed)) != typed
                ):
                    move = written
                if not legal and (is_leaving or typed.lower() in ("moves", "help")):
                    raise IllegalMove
                steps.play(state.copy(), trial | {seat: move})
                return Answer(move), 0.0
            except IllegalMove as error:
                if is_leaving:
                    return RESIGNATION, 0.0
                self._show(self._help(typed, move, legal or [trial[seat]], str(error)))

    def _help(self, typed: str, move: str, legal: list[str], reason: str) -> str:
        lists_moves = traits_of(self.game).lists_moves
        if typed.lower() in ("moves", "legal"):
            return " ".join(legal) if lists_moves else f"For example: {legal[0]}"
        if typed.lower() in ("", "help", "?"):
            return f"{self.game.move_help} {_COMMANDS}".strip()
        guess = nearest(move, legal, likeness=0.7) if lists_moves else None
        advice = f"Did you mean {guess}?" if guess else _COMMANDS
        return f"You cannot play {shorten(typed, 40)!r}: {reason}.\n{advice}"
