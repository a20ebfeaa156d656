"""What the referee needs of whoever sits in a seat."""

from collections.abc import Callable

from arena import protocol
from arena.records.played import Problem
from arena.records.terms import TimeControl

# The move, the seconds charged for it, and what the player said about it.
Answer = tuple[str, float, str]


class Player:
    """Whatever sits in a seat: a bot, a person, or a stored game being played back."""

    # Sends a prompt with a limit in seconds, and returns the answer or raises BotError.
    ask: Callable[[str, float], Answer]

    def __init__(self, time: TimeControl) -> None:
        self.time = time
        self.go = protocol.go_line(*time)
        self.limit = time.base_ms / 1000
        self.skip: frozenset[str] = frozenset()

    def begin(self, game_line: str) -> None:
        self.tell(game_line)

    def tell(self, lines: str) -> None:
        """Take lines that need no answer."""

    def quotable(self, text: str) -> str:
        """Something that the player said, as it may be stored."""
        return text

    def dismiss(self, problem: Problem, prompt: str) -> Problem:
        """End a player that made a fault, and return the problem with all that is known."""
        return problem
