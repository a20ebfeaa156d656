"""This module imports kaggle-environments quietly, and with only the environments that are used.

The library's own import loads every environment, which takes seconds, and prints each failure.
Bots use this module too.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stderr, redirect_stdout
from functools import cache, partial
from importlib import import_module, reload
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any, TextIO

PACKAGE = "kaggle_environments"
OPEN_SPIEL_FOLDER = "open_spiel_env"  # It holds an environment for each of many games.
_PARTS = ("interpreter", "renderer", "html_renderer", "specification")


@cache
def _nowhere() -> TextIO:
    """Return a stream that stays open, since an environment may give it to its logger."""
    return open(os.devnull, "w", encoding="utf-8")


@contextmanager
def quietly() -> Iterator[None]:
    """Discard whatever is printed in the block."""
    with redirect_stdout(_nowhere()), redirect_stderr(_nowhere()):
        yield


@contextmanager
def replacing(names: dict[str, Any], **replacements: object) -> Iterator[None]:
    """Give some of a module's `names` other values for the block."""
    before = {name: names[name] for name in replacements}
    names.update(replacements)
    try:
        yield
    finally:
        names.update(before)


def _finding_only(*folders: str) -> AbstractContextManager[None]:
    """Have the library find only these folders when it lists its environments.

    A release that finds them in another way loads them all, and so is only slower.
    """
    list_all = os.listdir

    def list_some(path: Any = ".") -> list[str]:
        is_environments = str(path).endswith(os.path.join(PACKAGE, "envs"))
        return list(folders) if is_environments else list_all(path)

    return replacing(vars(os), listdir=list_some)


def trusting_schemas() -> AbstractContextManager[None]:
    """Have the library check values against its schemas, without checking each schema again.

    Those repeated checks take three quarters of the time of a game of ConnectX.
    """
    import jsonschema  # An agent may do without it, and without the library.

    def validate(value: object, schema: object) -> None:
        validator = jsonschema.validators.validator_for(schema)(schema)
        if error := jsonschema.exceptions.best_match(validator.iter_errors(value)):
            raise error

    return replacing(vars(library().utils), jsonschema=SimpleNamespace(validate=validate))


@cache
def library() -> Any:
    """Return the library, whose `make` loads an environment when it is first asked for it."""
    # A user's own program, which calls arena, must get the library as it always is.
    if PACKAGE in sys.modules or "arena.api" in sys.modules:
        with quietly():
            package = import_module(PACKAGE)
    else:
        with quietly(), _finding_only():
            package = import_module(PACKAGE)
    for folder in _folders_in(package) - package.environments.keys() - {OPEN_SPIEL_FOLDER}:
        package.register_lazy(folder, partial(_register, folder))
    return package


def _folders_in(package: ModuleType) -> set[str]:
    return {path.name for path in Path(package.utils.envs_path).glob("[a-z]*/")}


def folders() -> list[str]:
    """Return the names of the environments' folders."""
    return sorted(_folders_in(library()))


def folder_of(name: str) -> Path:
    """Return the folder that holds an environment's code."""
    folder = OPEN_SPIEL_FOLDER if name.startswith("open_spiel_") else name
    return Path(library().utils.envs_path, folder)


def module_of(name: str) -> ModuleType:
    """Import the module that defines an environment, and return it."""
    folder = folder_of(name).name
    with quietly():
        return import_module(f"{PACKAGE}.envs.{folder}.{folder}")


def _register(name: str) -> None:
    module = module_of(name)
    parts = {part: getattr(module, part, None) for part in _PARTS}
    library().register(name, parts | {"agents": getattr(module, "agents", {})})


@cache
def open_spiel_names() -> list[str]:
    """Load the environments that wrap OpenSpiel's games, and return their names."""
    module = module_of(OPEN_SPIEL_FOLDER)
    with quietly(), _finding_only(OPEN_SPIEL_FOLDER):
        reload(library())
    return sorted([*module.ENV_REGISTRY, *module.LAZY_ENV_LOADERS])


def load(name: str) -> dict[str, Any]:
    """Load an environment if that has not been done, and return the parts that make one."""
    if name in library().environments:
        return dict(library().environments[name])
    if folder_of(name).name != OPEN_SPIEL_FOLDER:
        _register(name)
    elif name in open_spiel_names() and name not in library().environments:
        with quietly():
            library().make(name)  # The library puts off building the slowest of these.
    return dict(library().environments[name])


def own_agents(name: str) -> dict[str, Any]:
    """Return an environment's own agents, by name, with no memory of any earlier game."""
    if folder_of(name).name == OPEN_SPIEL_FOLDER:  # These keep nothing, and are slow to load.
        return dict(load(name)["agents"])
    for module in (name, "agents"):
        sys.modules.pop(f"{PACKAGE}.envs.{name}.{module}", None)
    return dict(getattr(module_of(name), "agents", {}))
