"""Arena is a tournament runner for game-playing bots."""

# Every Python bot imports this package, so the heavy parts load on first use.
from importlib import import_module

from arena.version import VERSION

TYPE_CHECKING = False  # Type checkers honour this name, and it spares importing `typing`.
if TYPE_CHECKING:
    from arena.api import Results, load, rate, run, versus
    from arena.common.errors import ArenaError

__version__ = VERSION
__all__ = ["ArenaError", "Results", "load", "rate", "run", "versus"]


def __dir__() -> list[str]:
    """List the public names before they are loaded, so that a notebook can complete them."""
    return sorted({*globals(), *__all__})


def __getattr__(name: str) -> object:
    """Import a public name when it is first used."""
    if name not in __all__:
        raise AttributeError(f"module 'arena' has no attribute {name!r}")
    module = "arena.common.errors" if name == "ArenaError" else "arena.api"
    return getattr(import_module(module), name)
