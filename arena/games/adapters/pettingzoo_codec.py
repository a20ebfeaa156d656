"""The codec carries a PettingZoo game's values between the referee and a bot, as JSON.

What JSON lacks is written as an object whose key starts with `$`. Bots import this module, so it
needs only NumPy.
"""

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Mapping
from typing import Any

import numpy as np

_MOST_LISTED = 128  # A larger array is sent as its compressed bytes, which is much quicker.
_COMPACT = (",", ":")


def encode(value: object) -> str:
    """Return an observation as text, from which `decode` makes one of the same types."""
    return json.dumps(_tagged(value), separators=_COMPACT)


def decode(text: str) -> Any:
    """Return the value that `encode` was given. Only the referee's own text may come here."""
    return json.loads(text, object_hook=_untagged)


def encode_action(action: object) -> str:
    """Return an action as plain JSON. An array or a tensor becomes a list or a number."""
    return json.dumps(action, separators=_COMPACT, default=_plain)


def _plain(value: Any) -> object:
    # Anything else is sent by its description, so that the referee's refusal shows what it was.
    return value.tolist() if hasattr(value, "tolist") else repr(value)


def _tagged(value: object) -> object:
    """Return a value in the types that JSON has, or raise TypeError."""
    if isinstance(value, np.ndarray):
        return _tagged_array(value)
    if isinstance(value, np.generic):
        return {"$scalar": _tagged_array(np.asarray(value))}
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        if all(isinstance(key, str) and not key.startswith("$") for key in value):
            return {key: _tagged(item) for key, item in value.items()}
        return {"$dict": [[_tagged(key), _tagged(item)] for key, item in value.items()]}
    if isinstance(value, list):
        return list(map(_tagged, value))
    if isinstance(value, tuple):
        return {"$tuple": list(map(_tagged, value))}
    raise TypeError(
        f"an observation holds a {type(value).__name__}, which cannot be sent to a bot;"
        " use arrays, numbers, text, lists, tuples and dicts"
    )


def _tagged_array(array: np.ndarray[Any, Any]) -> dict[str, object]:
    form = {"$array": array.dtype.str, "shape": array.shape}
    if array.dtype.kind in "OV":  # The bytes of these would be pointers, or lack their names.
        return form | {"$array": "O", "values": [_tagged(item) for item in array.ravel().tolist()]}
    if array.size <= _MOST_LISTED and array.dtype.kind in "biuf":
        return form | {"values": array.ravel().tolist()}
    return form | {"zlib": b64encode(zlib.compress(array.tobytes(), 1)).decode()}


def _untagged(fields: dict[str, Any]) -> object:
    """Return what one JSON object stands for."""
    if dtype := fields.get("$array"):
        if "zlib" in fields:  # NumPy would make a read-only array of `bytes`.
            flat = np.frombuffer(bytearray(zlib.decompress(b64decode(fields["zlib"]))), dtype)
        else:
            flat = np.fromiter(fields["values"], dtype)
        return flat.reshape(fields["shape"])
    if "$scalar" in fields:
        return fields["$scalar"][()]
    if "$tuple" in fields:
        return tuple(fields["$tuple"])
    return dict(fields["$dict"]) if "$dict" in fields else fields


def describe_space(space: Any) -> dict[str, Any]:
    """Return an action space as its class's name and arguments, or raise ValueError.

    The space's own generator is left out, since an environment may seed that from the deal.
    """
    from gymnasium import spaces

    if isinstance(space, spaces.Discrete):
        return {"type": "Discrete", "n": int(space.n), "start": int(space.start)}
    if isinstance(space, spaces.Box):
        return {"type": "Box", "low": space.low, "high": space.high, "dtype": space.dtype.name}
    if isinstance(space, spaces.MultiDiscrete):
        return {"type": "MultiDiscrete", "nvec": space.nvec, "start": space.start}
    if isinstance(space, spaces.MultiBinary):
        return {"type": "MultiBinary", "n": space.n}
    if isinstance(space, spaces.Text):
        lengths = {"min_length": space.min_length, "max_length": space.max_length}
        return {"type": "Text", "charset": space.characters, **lengths}
    if isinstance(space, spaces.Tuple):
        return {"type": "Tuple", "spaces": list(map(describe_space, space.spaces))}
    if isinstance(space, spaces.Dict):
        parts = [(key, describe_space(part)) for key, part in space.spaces.items()]
        return {"type": "Dict", "spaces": parts}
    raise ValueError(f"arena cannot check the actions of a {type(space).__name__} space")


def make_space(description: Mapping[str, Any]) -> Any:
    """Return a new space that equals the one which `describe_space` was given."""
    from gymnasium import spaces

    arguments = dict(description)
    kind = arguments.pop("type")
    if kind == "Tuple":
        return spaces.Tuple(map(make_space, arguments["spaces"]))
    if kind == "Dict":
        return spaces.Dict([(key, make_space(part)) for key, part in arguments["spaces"]])
    return getattr(spaces, kind)(**arguments)
