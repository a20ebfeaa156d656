"""A tournament runner for game-playing bots."""

# Every Python bot imports this package, so the heavy parts load on first use.
from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from arena.errors import ArenaError
    from arena.tasks.api import Results, load, rate, run

__version__ = "1.0.0"
__all__ = ["ArenaError", "Results", "load", "rate", "run"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'arena' has no attribute {name!r}")
    module = "arena.errors" if name == "ArenaError" else "arena.tasks.api"
    return getattr(import_module(module), name)
