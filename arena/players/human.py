"""A person at a terminal can take a seat."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from arena.common.text import nearest, shorten
from arena.games import Game, IllegalMove, State, steps
from arena.games.hooks import hooks_of
from arena.games.traits import traits_of
from arena.players.player import RESIGNATION, Answer, Player, TimedAnswer

_COMMANDS_HELP = "`moves` lists your moves, and `quit` resigns."


class Terminal(NamedTuple):
    """A terminal shows text to a person, and reads what they type."""

    show: Callable[[str], None]
    read: Callable[[str], str]  # Takes a prompt, and raises EOFError at the end of input.


def _expand(typed: str, legal: list[str]) -> str:
    """Return the move that a person means by a short form such as `discard 7H`, `7H` or `d`.

    Text that fits no single legal move is only put into the form of a move.
    """
    if typed in legal:
        return typed
    short = ":".join(typed.lower().split())
    fitting = [
        move
        for move in legal
        if move.lower().partition(":")[2] == short or (move.isalpha() and move.startswith(short))
    ]
    return fitting[0] if short and len(fitting) == 1 else short


class HumanPlayer(Player):
    """A human player has no time limit, and is asked again after an illegal move."""

    def __init__(self, opponent: str, terminal: Terminal) -> None:
        super().__init__()
        self._opponent = opponent
        self._show = terminal.show
        self._read = terminal.read

    def start(
        self, game: Game, state: State, seat: int, seed: int, players: Sequence[Player]
    ) -> None:
        """Take a seat in a new game, and show the person their side and how to play."""
        super().start(game, state, seat, seed, players)
        lines = [f"You are {game.seat_name(seat)}.", game.summary(), game.move_help, _COMMANDS_HELP]
        self._show("\n".join(line for line in lines if line))

    def hear(self, seat: int, move: str) -> None:
        """Show the person a move that another seat has played."""
        if seat != self.seat:
            self._show(f"{self._opponent} ({self.game.seat_name(seat)}) plays {move}")

    def hear_chance(self, value: str) -> None:
        """Show the person the result of a chance event."""
        self._show(f"Chance gives {value}")

    def choose(self) -> TimedAnswer:
        """Show the position, and ask until the person types a legal move or resigns."""
        game, state, seat = self.game, self.state, self.seat
        self._show(f"\n{state.describe(seat)}")
        legal = steps.legal_moves(state, seat) if traits_of(game).lists_moves else []
        # A move is tried out beside random ones, since the other movers' are not known.
        random_step = steps.random_moves(game, state, Random(0))
        while True:
            try:
                typed = self._read("Your move: ").strip()
            except EOFError:
                return RESIGNATION, 0.0
            is_leaving = typed.lower() in ("quit", "exit", "resign")
            move = _expand(typed, legal) if legal else typed
            try:
                if move not in legal:
                    translated = hooks_of(game).move_from_text(state, typed)
                    if translated != typed:
                        move = translated
                if not legal and (is_leaving or typed.lower() in ("moves", "help")):
                    raise IllegalMove  # A free-form game might take the command for a move.
                steps.play(state.copy(), random_step | {seat: move})
                return Answer(move), 0.0
            except IllegalMove as error:
                if is_leaving:
                    return RESIGNATION, 0.0
                self._show(self._help(typed, move, legal or [random_step[seat]], str(error)))

    def _help(self, typed: str, move: str, legal: list[str], reason: str) -> str:
        """Return the reply to text that is a request for help, or a move that was refused.

        In a game that lists no moves, `legal` holds one example.
        """
        lists_moves = traits_of(self.game).lists_moves
        if typed.lower() in ("moves", "legal"):
            return " ".join(legal) if lists_moves else f"For example: {legal[0]}"
        if typed.lower() in ("", "help", "?"):
            return f"{self.game.move_help} {_COMMANDS_HELP}".strip()
        guess = nearest(move, legal, likeness=0.7) if lists_moves else None
        advice = f"Did you mean {guess}?" if guess else _COMMANDS_HELP
        return f"You cannot play {shorten(typed, 40)!r}: {reason}.\n{advice}"
