"""This module reads the options of `-engine` and `-each`, and makes a bot of each engine."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from arena.commands.fastchess.engine_files import EngineFiles
from arena.commands.fastchess.flags import (
    IGNORED,
    REFUSED,
    Flag,
    ignoring,
    one_of,
    parsed,
    refusal,
)
from arena.common.errors import ArenaError
from arena.common.fields import parse_name
from arena.common.text import listed, unknown
from arena.config import ranges
from arena.config.engines import PROGRAM_PLACES, installed_program, parse_option
from arena.config.units import parse_margin, parse_time
from arena.process import system
from arena.records.bots import BotSource, Engine
from arena.records.time_control import NO_CLOCK, TimeControl

_KEYS = "cmd name dir args arg tc st timemargin nodes depth plies proto restart mount".split()
_ENDLESS = ("inf", "infinite")


@dataclass
class EngineSettings:
    """These are one engine's options. A later option takes the place of an earlier one."""

    cmd: str = ""
    name: str = ""
    dir: str = ""
    args: list[str] = field(default_factory=list)
    options: dict[str, str] = field(default_factory=dict)
    mounts: list[str] = field(default_factory=list)
    clock: TimeControl | None = None
    move_time: TimeControl | None = None
    margin_ms: int = 0
    nodes: int = 0
    depth: int = 0
    restarts: bool = False
    sizes: list[str] = field(default_factory=list)  # Its threads and hash, once it has been tried.

    def apply(self, flag: Flag) -> Iterator[str]:
        """Take in the options of `-engine` or `-each`, and yield a note for each ignored one."""
        # cutechess has switches, such as `ponder`, that need no value.
        is_switch = {"trust", "ponder", "whitepov"}.__contains__
        words = [f"{word}=true" if is_switch(word) else word for word in flag.words]
        for key, value in Flag(flag.name, words).pairs():
            if f"{key}=" in IGNORED:
                yield ignoring(f"{key}=")
            elif f"{key}=" in REFUSED:
                raise refusal(f"{key}=")
            else:
                try:
                    self._set(key, value)
                except ValueError as error:
                    raise ArenaError(f"{flag.name} {key}={value}: {error}") from None

    def _set(self, key: str, value: str) -> None:
        match key:
            case "cmd" | "name" | "dir":
                setattr(self, key, value)
            case "args":
                self.args = system.split_words(value)
            case "arg":
                self.args.append(value)
            case "mount":
                self.mounts.append(value)
            case "tc":
                self.clock = _parse_clock(value)
            case "st":
                self.move_time = parse_time(f"{value.removesuffix('s')}s")
            case "timemargin":
                self.margin_ms = parse_margin(f"{value}ms")
            case "nodes":
                self.nodes = ranges.NOT_NEGATIVE.parse(value)
            case "depth" | "plies":
                self.depth = ranges.NOT_NEGATIVE.parse(value)
            case "proto":
                one_of("uci")(value)
            case "restart":
                self.restarts = one_of("off", "auto", "on")(value) == "on"
            case _ if key.startswith("option."):
                name, value = parse_option(key.removeprefix("option."), value)
                self.options[name] = value
            case _:
                raise ValueError(unknown("option", key, [*_KEYS, "option.NAME"]))

    def option(self, name: str) -> str:
        """Return the value of the UCI option whose name in lower case is `name`, or ""."""
        return {key.lower(): value for key, value in self.options.items()}.get(name, "")

    @property
    def threads(self) -> int:
        """Return how many threads the engine is told to use."""
        threads = self.option("threads")
        return max(1, int(threads)) if threads.isdecimal() else 1

    @property
    def time(self) -> TimeControl:
        """Return the engine's time control, or raise ArenaError if its limits make no sense."""
        if self.clock and self.move_time:
            raise ArenaError(f"{self.name} has both tc= and st=; keep one of the two")
        if not (self.clock or self.move_time or self.nodes or self.depth):
            raise ArenaError(f"{self.name} has no limit; give tc=, st=, nodes= or depth=")
        if not (time := self.clock or self.move_time):
            return NO_CLOCK
        if not (self.margin_ms or self.clock or self.nodes or self.depth):
            return time  # arena then asks for a little less than `st`, so that moves are in time.
        # With a margin, even of 0, the engine is sent its time as fastchess sends it.
        return time._replace(margin_ms=self.margin_ms)

    def bot(self, *, is_sandboxed: bool) -> BotSource:
        """Return the bot that runs this engine where it lies, with the files that it may need."""
        folder = Path(os.path.abspath(self.dir))
        program = self._program(folder)
        files = EngineFiles(program, folder)
        options = [(name, files.in_option(name, value)) for name, value in self.options.items()]
        args = tuple(map(files.in_argument, self.args))
        for text in self.mounts:
            parsed(f"{self.name}: mount={text}", text, files.add)
        named = len(files.mounts)
        files.add_neighbours()
        command: tuple[str, ...] = (str(program),)
        if not is_sandboxed or files.shows_folder:
            # A sandbox lacks the folder once the last file that was mounted in it is deleted.
            command = system.in_folder(program, folder, may_be_gone=is_sandboxed)
        return BotSource(
            name=self.name,
            path=program,
            command=command,
            args=args,
            time=self.time,
            engine=Engine("uci", tuple(options), self.nodes or None, self.depth or None),
            has_own_protocol=True,
            is_installed=True,
            mounts=tuple(files.mounts) if is_sandboxed else (),
            guessed_mounts=tuple(files.mounts[named:]) if is_sandboxed else (),
            restarts=self.restarts,
        )

    def _program(self, folder: Path) -> Path:
        """Find the engine's executable: in `dir`, or else on the PATH or in the present folder."""
        if not folder.is_dir():
            raise ArenaError(f"{self.name}: there is no folder {self.dir}")
        named = os.path.abspath(folder / self.cmd)
        in_folder = Path(system.find_program(named) or named)  # The name may leave out `.exe`.
        is_path = bool(os.path.dirname(self.cmd))
        installed = None if is_path else installed_program(self.cmd)
        program = installed if installed and not (self.dir and in_folder.is_file()) else in_folder
        if not program.is_file():
            places = listed([f"in {folder}", *([] if is_path else PROGRAM_PLACES)], "or")
            raise ArenaError(f"{self.name}: there is no program {self.cmd} {places}")
        if not system.is_program(program):
            raise ArenaError(f"{self.name}: {program} is not executable")
        return program


def _parse_clock(text: str) -> TimeControl | None:
    """Return the game clock of a `tc=`, or None for an endless one.

    As in fastchess, the clock starts with its increment added.
    """
    if text in _ENDLESS:
        return None
    moves, slash, clock = text.rpartition("/")
    base, plus, increment = re.sub(r"(?<=\d)s\b", "", clock).partition("+")
    increment = increment if plus else "0"
    has_base = True
    with suppress(ValueError):
        if not float(base):
            if not float(increment):
                return None
            base, has_base = increment, False  # arena's clocks need a base, so that stands for it.
    period = "" if moves in _ENDLESS else moves + slash
    time = parse_time(f"{period}{base}+{increment}")
    return time._replace(starts_with_increment=has_base and bool(time.increment_ms))


def name_engines(engines: list[EngineSettings]) -> None:
    """Give each engine a name of its own. A second `a` becomes `a_2`."""
    taken: set[str] = set()
    for number, engine in enumerate(engines, 1):
        if not engine.cmd:
            raise ArenaError(f"engine {engine.name or number} has no cmd=")
        name = stem = parsed("name", engine.name or Path(engine.cmd).stem, parse_name)
        count = 1
        while name in taken:
            count += 1
            name = f"{stem}_{count}"
        taken.add(name)
        engine.name = name
