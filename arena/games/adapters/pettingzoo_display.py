"""A PettingZoo game's replay is text, since its own pictures cost more than its moves do."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from arena.common.text import spell_points

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_MARKS = ".XO"  # An empty point is 0, the first agent's is 1, and the second's is 2 or -1.


def position_text(env: Any, points: Mapping[Any, float]) -> str:
    """Return an environment's position, as far as text can show it, and the rewards so far."""
    rewards = [f"{agent}: {spell_points(total)}" for agent, total in points.items()]
    return "\n".join([*_picture(env), "Rewards so far", *rewards])


def _picture(env: Any) -> list[str]:
    """Return the lines that show a position, with an empty one after them, or none at all."""
    core = env.unwrapped
    if getattr(core, "render_mode", None) == "ansi" and isinstance(text := env.render(), str):
        return [_COLOUR_CODE.sub("", text).rstrip(), ""]
    try:
        board = _board(core)
    except AttributeError:  # Another release may keep its board elsewhere.
        return []
    return [*(" ".join([_MARKS[point] for point in row]) for row in board), ""] if board else []


def _board(core: Any) -> Any:
    """Return the rows of one of PettingZoo's boards that has no text of its own, or else None."""
    match type(core).__module__:
        case "pettingzoo.classic.connect_four.connect_four":
            return np.reshape(core.board, (6, 7)).tolist()
        case "pettingzoo.classic.tictactoe.tictactoe":
            return np.reshape(core.board.squares, (3, 3)).T.tolist()
        case "pettingzoo.classic.go.go":
            return core._go.board.tolist()
    return None
