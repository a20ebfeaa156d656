"""This module holds what arena knows of single Kaggle environments, which their schemas lack."""

from typing import Any

from arena.games.adapters.kaggle_values import move_of

COMPILED_AT_FIRST_STEP = ("lux_ai_s3",)  # JAX may take longer for that than a game's call may.
_OPPOSITE = {"NORTH": "SOUTH", "SOUTH": "NORTH", "EAST": "WEST", "WEST": "EAST"}
_GIVING_UP = -2  # With this submission, an agent in an OpenSpiel game reports an error of its own.


def choices(env: Any, seat: int) -> list[str] | None:
    """Return a seat's sensible moves, if its action is a choice from a short list."""
    rules = env.configuration
    match env.name:
        case "connectx":
            top_row = env.state[0].observation.board[: rules.columns]
            return [str(column) for column, mark in enumerate(top_row) if not mark]
        case "hungry_geese":  # A goose that turns back dies.
            back = _OPPOSITE[env.state[seat].action] if len(env.steps) > 1 else None
            return [way for way in _OPPOSITE if way != back]
        case "rps":
            return list(map(str, range(min(rules.signs, env.specification.action.maximum + 1))))
        case "mab":
            return list(map(str, range(rules.banditCount)))
    return list(map(move_of, env.specification.action.get("enum", ()))) or None


def flaw_in(name: str, action: Any) -> str:
    """Say why an action must not reach the environment `name`, or return "" if it may.

    These environments would fail in a way that does not show whose action was the cause.
    """
    submission = action.get("submission") if isinstance(action, dict) else None
    if name.startswith("open_spiel_"):
        if isinstance(submission, float):
            return "a submission is an integer"
        if isinstance(submission, int) and submission == _GIVING_UP:
            return f"the submission {_GIVING_UP} reports an error in the agent"
    if name == "lux_ai_2021":  # Anything but text ends the process of its engine.
        commands = submission if isinstance(action, dict) else action
        if isinstance(commands, list) and not all(isinstance(one, str) for one in commands):
            return "each command is a string"
    return ""
