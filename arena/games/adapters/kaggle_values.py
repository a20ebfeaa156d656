"""These functions carry observations and actions between an environment and an agent, as JSON.

Kaggle's runner hands an agent's own objects to the environment, which treats a tuple or a NumPy
number otherwise than a list or an `int`. So an action keeps such types, under keys that start
with `$`, and the environment judges it as it would there. Nothing is ever unpickled.
"""

import json
import re
from itertools import accumulate
from typing import Any

from arena.common.text import shorten

_WORD = re.compile(r"(?!(?:null|true|false|NaN|Infinity)\Z)[A-Za-z]\w*", re.ASCII)
_NUMPY_TYPE = re.compile(r"bool|u?int(8|16|32|64)|float(16|32|64)")
_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"?')
# The library copies an action by recursion, in some places long after it has accepted it.
_MAX_DEPTH = 50


class Struct(dict[str, Any]):
    """An agent gets each JSON object as a struct, whose keys are also its attributes."""

    def __setattr__(self, key: str, value: Any) -> None:
        self[key] = vars(self)[key] = value


class _Foreign:
    """This stands for an agent's object that JSON cannot hold, such as a set."""

    def __init__(self, text: object) -> None:
        self._text = str(text)

    def __repr__(self) -> str:
        return self._text


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else repr(value)


to_json = json.JSONEncoder(separators=(",", ":"), default=_plain, check_circular=False).encode


def _struct(fields: dict[str, Any]) -> Struct:
    struct = Struct(fields)
    vars(struct).update(fields)
    return struct


structs_from = json.JSONDecoder(object_hook=_struct).decode


def call(agent: Any, observation: Struct, configuration: Struct) -> Any:
    """Call an agent as Kaggle does, with only as many arguments as its code names."""
    count = getattr(getattr(agent, "__code__", None), "co_argcount", 2)
    return agent(*(observation, configuration)[:count])


def move_of(action: Any) -> str:
    """Return an action as a move. That is JSON, but a string of one word needs no quotes."""
    if isinstance(action, str) and _WORD.fullmatch(action):
        return str.__str__(action)  # A member of an Enum would give its own name.
    return to_json(_tagged(action))


def _tagged(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list):
        return list(map(_tagged, value))
    if isinstance(value, dict):
        return {key if isinstance(key, str) else str(key): _tagged(value[key]) for key in value}
    if isinstance(value, tuple):
        return {"$tuple": list(map(_tagged, value))}
    if _NUMPY_TYPE.fullmatch(kind := str(getattr(value, "dtype", ""))):
        return {f"${kind}": value.tolist()}
    return {"$object": shorten(repr(value), 60)}


def action_of(move: str) -> Any:
    """Return the action that a move spells, or raise ValueError."""
    if _WORD.fullmatch(move):
        return move
    try:
        _require_shallow(move)
        return json.loads(move, object_hook=_untagged)
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise ValueError(f"it is not an action in JSON ({error})") from None


def _require_shallow(move: str) -> None:
    """Raise ValueError if a move's JSON is nested too deeply."""
    if move.count("[") + move.count("{") > _MAX_DEPTH:
        brackets = re.findall(r"[][{}]", _STRING.sub("", move))
        if max(accumulate(1 if mark in "[{" else -1 for mark in brackets), default=0) > _MAX_DEPTH:
            raise ValueError(f"it may be nested {_MAX_DEPTH} deep at most")


def _untagged(fields: dict[str, Any]) -> Any:
    if "self" in fields:  # The library passes an object's keys to a constructor, as keywords.
        raise ValueError("Kaggle takes no key called self")
    match list(fields.items()):
        case [("$tuple", items)]:
            return tuple(items)
        case [("$object", text)]:
            return _Foreign(text)
        case [(key, numbers)] if key.startswith("$") and _NUMPY_TYPE.fullmatch(key[1:]):
            import numpy

            return numpy.array(numbers, dtype=key[1:])[()]
    return fields
