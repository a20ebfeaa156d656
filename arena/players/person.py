"""A person at a terminal."""

from collections.abc import Callable
from typing import NamedTuple

from arena.games import Game, IllegalMove, State
from arena.players.player import RESIGNATION, Answer, Player, TimedAnswer
from arena.text import nearest, shorten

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


class Person(Player):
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

    def choose(self, left_ms: float) -> TimedAnswer:
        self._show(f"\n{self.state.describe(self.seat)}")
        while True:
            try:
                typed = self._read("Your move: ").strip()
            except EOFError:
                typed = "quit"
            legal = list(self.state.legal_moves())
            move = _meant(typed, legal)
            try:
                return Answer(self.state.copy().play(move) or move), 0.0
            except IllegalMove as error:
                if typed.lower() in ("quit", "exit", "resign"):
                    return RESIGNATION, 0.0
                self._show(self._help(typed, move, legal, str(error)))

    def _help(self, typed: str, move: str, legal: list[str], reason: str) -> str:
        if typed.lower() in ("moves", "legal"):
            return " ".join(legal)
        if typed.lower() in ("", "help", "?"):
            return f"{self.game.move_help} {_COMMANDS}".strip()
        guess = nearest(move, legal, likeness=0.7)
        advice = f"Did you mean {guess}?" if guess else _COMMANDS
        return f"You cannot play {shorten(typed, 40)!r}: {reason}.\n{advice}"
