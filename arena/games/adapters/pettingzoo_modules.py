"""These functions find the module of a PettingZoo environment, and list those that are known."""

import os
import pkgutil
import re
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

from arena.common.errors import ArenaError, missing_extra, pip_install
from arena.common.text import nearest
from arena.games import modules
from arena.games.base import PETTINGZOO
from arena.games.blame import blaming

# An environment that starts pygame would otherwise keep a worker from being ended by a signal.
os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")
try:
    import pettingzoo
    from pettingzoo.utils import deprecated_module
except ImportError:
    raise missing_extra("A PettingZoo game", "pettingzoo", "pettingzoo[classic]") from None

_FAMILIES = ("classic", "butterfly", "sisl", "atari", "mpe")
_ADVICE_FOR_OWN = (
    "An environment of your own is one .py file beside the league, or a module that is installed"
    " (pip install -e)"
)


@contextmanager
def quietly() -> Iterator[None]:
    """Keep a library's banners off stdout, and drop its warnings, which are for programmers."""
    with warnings.catch_warnings(), redirect_stdout(sys.stderr):
        warnings.simplefilter("ignore")
        yield


def known_names() -> list[str]:
    """Return the names of the environments in PettingZoo and in mpe2, without importing any."""
    folders = {family: os.path.join(pettingzoo.__path__[0], family) for family in _FAMILIES}
    if (mpe2 := find_spec("mpe2")) and mpe2.origin:
        folders["mpe2"] = os.path.dirname(mpe2.origin)
    return [
        f"{family}.{module.name}"
        for family, folder in folders.items()
        for module in pkgutil.iter_modules([folder])
        if re.fullmatch(r"\w+_v\d+", module.name)
    ]


def load_module(name: str, source: bytes | None = None) -> ModuleType:
    """Return the module called `name`, or the one in a file's `source`, or raise ArenaError."""
    with blaming(PETTINGZOO + name), quietly():
        try:
            module = _import(name) if source is None else modules.run_file(name, source)
        except ImportError as error:
            raise lacks_library(name, error) from None
    if not makers_in(module):
        raise ArenaError(
            f"{PETTINGZOO}{name} is no environment: it has no function env() or parallel_env()"
        )
    return module


def makers_in(module: ModuleType) -> list[Callable[..., Any]]:
    """Return a module's `parallel_env` and its `env`, as far as it has them."""
    names = vars(module)
    return [names[name] for name in ("parallel_env", "env") if callable(names.get(name))]


def _import(name: str) -> ModuleType:
    """Import a module from under `pettingzoo.`, or else from anywhere."""
    is_module_name = all(map(str.isidentifier, name.split(".")))
    for candidate in (f"pettingzoo.{name}", name) if is_module_name else ():
        try:
            return import_module(candidate)
        except ModuleNotFoundError as error:
            if not f"{candidate}.".startswith(f"{error.name}."):  # It lacks something of its own.
                raise
    raise ArenaError(_explain_unknown(name))


def _explain_unknown(name: str) -> str:
    """Say that there is no environment called `name`, and what the user may have meant."""
    start = f"there is no PettingZoo environment {name!r}"
    if name.startswith("mpe2.") and not find_spec("mpe2"):
        return f"{start}, since mpe2 is not installed: {pip_install('mpe2')}"
    stem = _stem(name)
    if stem in getattr(deprecated_module, "REMOVED_ENVS", ()):
        return f"{start}: PettingZoo {pettingzoo.__version__} no longer has {stem}"
    by_stem = {_stem(known): known for known in known_names()}
    if similar := nearest(stem, by_stem, likeness=0.8):
        return f"{start}; did you mean {PETTINGZOO}{by_stem[similar]}?"
    return f"{start}; `arena games pettingzoo` lists them. {_ADVICE_FOR_OWN}"


def _stem(name: str) -> str:
    """Return an environment's name without its family and its version."""
    return re.sub(r"^.*[./]|[-_]v\d+$", "", name.removesuffix(".py"))


def lacks_library(name: str, error: ImportError) -> ArenaError:
    """Return the error for an environment that cannot import something that it needs."""
    family = name.removeprefix("pettingzoo.").partition(".")[0]
    start = f"{PETTINGZOO}{name} cannot be loaded: {' '.join(str(error).split()).rstrip('.')}"
    if family == "mpe":
        return ArenaError(f"{start}. With mpe2 installed, write {PETTINGZOO}mpe2.NAME")
    if family in _FAMILIES:
        return ArenaError(f"{start}. Try: {pip_install(f'pettingzoo[{family}]')}")
    return ArenaError(f"{start}. {_ADVICE_FOR_OWN}" if name.endswith(".py") else start)
