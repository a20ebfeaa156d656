"""What a bot is told when a game is over."""

from typing import Any, NamedTuple


class Result(NamedTuple):
    seat: int
    scores: list[float]  # By seat. They sum to 1.
    points: list[float] | None  # By seat, in a game that has them.
    history: list[tuple[int, str]]
    memory: dict[Any, Any]  # As the game's turns left it.
