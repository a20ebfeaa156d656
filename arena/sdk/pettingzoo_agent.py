"""This loader makes a bot of a file that defines `act`, for PettingZoo's games.

It is run with that file's path, and then any arguments for the file itself.
"""

import builtins
import inspect
import os
import random
import sys
import traceback
from collections.abc import Callable
from functools import lru_cache
from importlib import import_module
from importlib.machinery import SourceFileLoader
from types import ModuleType, TracebackType
from typing import Any

import numpy as np

from arena.games.adapters.pettingzoo_codec import decode, encode_action, make_space
from arena.sdk.agents import serve, take_over_streams
from arena.sdk.turn import Turn

_BY_NAME = ("agent", "action_space", "action_mask", "memory")
_LOADERS_FILES = ("<frozen ", os.path.dirname(__file__) + os.sep)
_SHAPE = "act(observation) or act(observation, agent)"


def load_act(file: str) -> Callable[..., Any]:
    """Run a bot's file as a module, and return its `act`. Exit with a message if it has none."""
    path = os.path.abspath(file)
    name = os.path.basename(path)
    # A lone file is run with this variable, so that a random.py cannot hide Python's own.
    sys.path.insert(len(sys.path) if "PYTHONSAFEPATH" in os.environ else 0, os.path.dirname(path))
    module = ModuleType(os.path.splitext(name)[0])
    module.__file__ = path
    sys.modules.setdefault(module.__name__, module)
    # A checkpoint that a training script pickled looks for its classes in `__main__`.
    sys.modules[__spec__.name], sys.modules["__main__"] = sys.modules[__name__], module
    SourceFileLoader(module.__name__, path).exec_module(module)
    act: Callable[..., Any] | None = getattr(module, "act", None)
    if not callable(act):
        sys.exit(
            f"Error: {name} must define {_SHAPE}. A bot that speaks arena's own protocol, as the"
            " SDK's do, needs `protocol: arena` (--protocol arena)."
        )
    return act


def wishes_of(act: Callable[..., Any]) -> tuple[bool, list[str]]:
    """Return whether `act` takes the agent second, and what else it asks for by name."""
    try:
        signature = inspect.signature(act)
    except ValueError:  # A function that is written in C may have none.
        return False, []
    later = list(signature.parameters.values())[1:]
    takes_agent = any(
        second.kind in (second.POSITIONAL_ONLY, second.POSITIONAL_OR_KEYWORD)
        and second.name not in _BY_NAME[1:]
        and (second.default is second.empty or second.name.startswith("agent"))
        for second in later[:1]
    )
    names = [parameter.name for parameter in later[takes_agent:] if parameter.name in _BY_NAME]
    try:
        signature.bind(*[None] * (1 + takes_agent), **dict.fromkeys(names))
    except TypeError as error:
        sys.exit(
            f"Error: act{signature} cannot be called ({error}). Write {_SHAPE}, and add any of"
            " action_space, action_mask and memory by name."
        )
    return takes_agent, names


def seed_generators(seed: int) -> None:
    """Seed the generators that an agent is likely to use, so that its games can be repeated."""
    random.seed(seed)
    np.random.seed(seed)
    if hasattr(torch := sys.modules.get("torch"), "default_generator"):
        vars(torch)["default_generator"].manual_seed(seed)


class Agent:
    """An agent answers each turn by calling `act` with the arguments that it asks for."""

    def __init__(self, act: Callable[..., Any]) -> None:
        self._act = act
        self._takes_agent, self._names = wishes_of(act)
        self._memory: dict[Any, Any] | None = None  # Each game has a new one.
        if "action_space" in self._names:
            import_module("gymnasium.spaces")  # No move should pay for this.

    def choose(self, turn: Turn) -> str:
        """Return the action that the agent takes at this turn, as JSON."""
        if turn.memory is not self._memory:
            self._memory = turn.memory
            seed_generators(turn.rng.getrandbits(32))
            _seeded_space.cache_clear()
        view = turn.view
        known = {"agent": view["agent"], "memory": turn.memory}
        if "action_space" in self._names:
            known["action_space"] = _seeded_space(view["action_space"], turn.rng)
        if "action_mask" in self._names:
            known["action_mask"] = decode(view.get("action_mask", "null"))
        arguments = [decode(view["observation"]), view["agent"]][: 1 + self._takes_agent]
        return encode_action(self._act(*arguments, **{name: known[name] for name in self._names}))


@lru_cache(maxsize=16)
def _seeded_space(description: str, rng: random.Random) -> Any:
    """Return an action space whose samples follow from the bot's seed for this game."""
    space = make_space(decode(description))
    space.seed(rng.getrandbits(31))
    return space


def show_error(
    kind: type[BaseException], error: BaseException, frames: TracebackType | None
) -> None:
    """Print a traceback that starts at the bot's own code, without the loader's lines above it."""
    own = frames
    while own and own.tb_frame.f_code.co_filename.startswith(_LOADERS_FILES):
        own = own.tb_next
    traceback.print_exception(kind, error, own)


def main() -> None:
    """Load the agent, which goes on its start-up clock, and then play games with it."""
    streams = take_over_streams()
    sys.stdout = sys.stderr  # This one is not buffered, so a line is logged with its own game.
    sys.excepthook = show_error
    del sys.argv[0]
    if sys.argv[0] == "-c":  # So starts the script of a notebook that calls `display`.
        sys.argv[:2] = ["main.py"]
        vars(builtins)["display"] = lambda *values, **_: print(*values)
    seed_generators(0)
    serve(streams, Agent(load_act(sys.argv[0])).choose)


if __name__ == "__main__":
    main()
