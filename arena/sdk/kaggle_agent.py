"""This program runs a Kaggle agent's file as a bot, and calls the agent as Kaggle's runner does."""

import os
import random
import re
import sys
import traceback
from contextlib import suppress
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any

from arena.common.cells import WHOLE_NOTEBOOK
from arena.games.adapters import kaggle_library
from arena.games.adapters.kaggle_values import call, move_of, structs_from
from arena.games.base import KAGGLE
from arena.games.lookup import GAME_VARIABLE
from arena.process.harness_startup import show_where_when_asked
from arena.sdk.agents import serve, take_over_streams
from arena.sdk.turn import Turn

_SDK_IMPORT = re.compile(rb"(?m)^(?:from|import) arena\.sdk\b|^from arena import sdk\b")
_OTHER_PROTOCOL = "a bot for arena's own protocol needs `protocol: arena` (--protocol arena)"
_MAX_FILES_READ = 200
_COMPILED = (".so", ".pyd")


class Agent:
    """This is one agent's file, whose code is run afresh at its first move of each game."""

    def __init__(self, file: Path, source: bytes) -> None:
        self._file = file
        self._folder = Path.cwd()
        self._real_folder = self._folder.resolve()  # Windows may give a short name, such as A~1.
        if _SDK_IMPORT.search(source):
            raise TypeError(f"this is no Kaggle agent; {_OTHER_PROTOCOL}")
        self._code = compile(source, str(file), "exec")
        self._load_libraries(source)
        self._search_path = [*sys.path, str(file.parent)]
        self._lasting_modules = set(sys.modules)
        self._passed_over = ""  # A remark for an error, if `agent` is not the one that is called.

    def _load_libraries(self, source: bytes) -> None:
        """Import, off the clock, what Kaggle's runner has already loaded, if the agent uses it."""
        others = set(islice(self._folder.rglob("*.py"), _MAX_FILES_READ)) - {self._file}
        code = source + b"".join(file.read_bytes() for file in others if file.is_file())
        with suppress(ImportError):  # The agent's own import will report it.
            if b"numpy" in code:
                import_module("numpy.random")
        with suppress(ImportError):
            if kaggle_library.PACKAGE.encode() in code:
                kaggle_library.load(os.environ[GAME_VARIABLE].removeprefix(KAGGLE))

    def choose(self, turn: Turn) -> str:
        """Return the agent's action as a move."""
        if self not in turn.memory:
            turn.memory[self] = self._begin_game(turn.rng.getrandbits(32))
        observation = structs_from(turn.view["observation"])
        configuration = structs_from(turn.view["configuration"])
        # Kaggle has no game clock. The nearest thing is its increment, with the rest as a bank.
        limit = turn.time if turn.increment is None else min(turn.increment, turn.time)
        configuration.actTimeout = _tidy(limit)
        observation.remainingOverageTime = _tidy(turn.bank + (turn.time - limit))
        configuration["__raw_path__"] = str(self._file)
        try:
            action = call(turn.memory[self], observation, configuration)
        except Exception as error:
            if self._passed_over:
                error.add_note(self._passed_over)
            raise
        if isinstance(action, BaseException):
            raise action
        return move_of(action)

    def _begin_game(self, seed: int) -> Any:
        """Run the file as if for the first time, and return the last callable that it defines."""
        self._forget_own_modules()
        os.chdir(self._folder)
        sys.path[:] = self._search_path
        random.seed(seed)
        if numpy_random := sys.modules.get("numpy.random"):
            numpy_random.seed(seed)
        names: dict[str, Any] = {}
        exec(self._code, names)
        if not (callables := list(filter(callable, names.values()))):
            raise TypeError(f"{self._file.name} defines no function to call; {_OTHER_PROTOCOL}")
        if callable(names.get("agent")) and names["agent"] is not callables[-1]:
            name = next(name for name in reversed(names) if names[name] is callables[-1])
            self._passed_over = f"Kaggle calls the file's last callable, `{name}`, and not `agent`"
        return callables[-1]

    def _forget_own_modules(self) -> None:
        """Drop the modules that the agent has imported from its own folder.

        A package with compiled parts stays, since those cannot be loaded twice.
        """
        new = sys.modules.keys() - self._lasting_modules
        files = {name: file for name in new if (file := self._own_file(sys.modules[name]))}
        compiled = {name.partition(".")[0] for name in files if files[name].suffix in _COMPILED}
        for name in new:
            if name in files and name.partition(".")[0] not in compiled:
                del sys.modules[name]
            else:
                self._lasting_modules.add(name)

    def _own_file(self, module: object) -> Path | None:
        """Return a module's file, or a bare package's folder, if that is in the agent's folder."""
        names = getattr(module, "__dict__", {})
        place = names.get("__file__")
        if not place:
            with suppress(KeyError, TypeError, StopIteration):
                place = next(iter(names["__path__"]))
        if isinstance(place, str) and Path(place).parent.resolve().is_relative_to(
            self._real_folder
        ):
            return Path(place)
        return None


def _tidy(seconds: float) -> float:
    """Return whole seconds as an `int`, as Kaggle gives them."""
    return int(seconds) if seconds == int(seconds) else seconds


def _report(error: BaseException) -> None:
    """Print an error without arena's frames, and end with a line that names the agent's own."""
    trace = traceback.TracebackException.from_exception(error)
    arena_folder = f"{Path(__file__).parent.parent}{os.sep}"
    trace.stack[:] = [frame for frame in trace.stack if not frame.filename.startswith(arena_folder)]
    sys.stderr.writelines(trace.format())
    places = [(frame.filename, frame.lineno) for frame in trace.stack]
    cause = str(error).partition("\n")[0]
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno))
        cause = error.msg
    own = [
        f" in {Path(os.path.relpath(file)).as_posix()}, line {line}"
        for file, line in places
        if file.startswith(os.getcwd())
    ]
    if own or trace.__notes__:
        cause = "; ".join([cause, *(trace.__notes__ or ())[-1:]])
        print(f"{type(error).__name__}{own[-1] if own else ''}: {cause}", file=sys.stderr)


def main() -> None:
    """Play as the agent whose file is the first argument. Any others are left for the agent."""
    streams = take_over_streams()
    del sys.argv[0]
    show_where_when_asked()
    file = Path(sys.argv[0]).absolute()
    source = file.read_bytes()
    try:
        serve(streams, Agent(file, source).choose)
    except BaseException as error:  # An agent's `exit()` is a fault too.
        if source.startswith(WHOLE_NOTEBOOK.encode()):
            sys.stderr.write(WHOLE_NOTEBOOK)
        _report(error)
        sys.exit(1)


if __name__ == "__main__":
    main()
