"""A match is saved in `config.json`, from which `-config file=` resumes it."""

import json
import os
import secrets
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from arena.commands.fastchess.flags import Flag, parsed, split_flags
from arena.commands.fastchess.scoreboard import Scoreboard
from arena.commands.fastchess.settings import Settings, read_settings, with_file_named
from arena.common import held_files
from arena.common.errors import ArenaError
from arena.common.text import parse_switch


@dataclass
class SavedMatch:
    """This is all that is needed to go on with a match."""

    arguments: list[str] = field(default_factory=list)
    id: str = field(default_factory=lambda: secrets.token_hex(16))
    names: list[str] = field(default_factory=list)
    shape: list[int] = field(default_factory=list)  # See `Schedule.shape`.
    results: str = ""  # See `Scoreboard.results`.
    conditions: str = ""  # A hash of the engines and the limits that gave those results.

    def write(self, path: Path, board: Scoreboard) -> None:
        """Replace the file at `path`. Its `stats` are laid out as in fastchess, for scripts."""
        self.results = board.results
        stats = {
            f"{self.names[first]} vs {self.names[second]}": {
                f"penta_{key.upper()}" if len(key) == 2 else key: count
                for key, count in counts._asdict().items()
            }
            for (first, second), counts in board.counts.items()
        }
        data = json.dumps({"arena": asdict(self), "stats": stats}, indent=4).encode() + b"\n"
        try:
            if path.is_symlink() or (path.exists() and not path.is_file()):  # Such as /dev/null.
                path.write_bytes(data)
            else:
                draft = path.with_name(f".{path.name}.{os.getpid()}")
                draft.write_bytes(data)
                held_files.replace(draft, path)
        except OSError as error:
            cause = f"{held_files.cause_of(error)}; choose another file with -config outname="
            raise ArenaError(f"cannot save the match in {path}: {cause}") from None


def _load(name: str) -> SavedMatch:
    try:
        saved = SavedMatch(**json.loads(Path(name).read_bytes())["arena"])
        if all(isinstance(text, str) for text in (saved.id, saved.results, *saved.arguments)):
            return saved
    except OSError as error:
        raise ArenaError(f"-config: cannot read {name}: {error.strerror}") from None
    except (ValueError, LookupError, TypeError):
        pass
    raise ArenaError(f"-config: {name} is not a match that `arena fastchess` has saved")


def read_command_line(words: Sequence[str]) -> tuple[Settings, SavedMatch]:
    """Return the settings of a command line, and its match so far.

    `-config file=` stands for the saved command line, which the flags after it may amend.
    """
    flags: list[Flag] = []
    saved = SavedMatch()
    for flag in split_flags(words):
        if flag.name in ("-pgnout", "-epdout"):  # The default name has the time in it.
            flags.append(with_file_named(flag))
        elif flag.name == "-config" and flag.words:
            given = dict(flag.pairs(("file", "outname", "discard", "stats")))
            if "file" in given and not _switch(given, "discard", "false"):
                loaded = _load(given["file"])
                flags = split_flags(loaded.arguments)
                saved = loaded if _switch(given, "stats", "true") else SavedMatch()
            if "outname" in given:
                flags.append(Flag("-config", [f"outname={given['outname']}"]))
        else:
            flags.append(flag)
    settings = read_settings(flags)
    if all(flag.name != "-srand" for flag in flags):
        flags.append(Flag("-srand", [str(settings.srand)]))
    saved.arguments = [word for flag in flags for word in (flag.name, *flag.words)]
    names, shape = [engine.name for engine in settings.engines], settings.schedule.shape
    if saved.results and (names, shape) != (saved.names, saved.shape):
        raise ArenaError("-config: the saved games had other engines or colours; add stats=false")
    if len(saved.results) > settings.schedule.total:
        raise ArenaError("-config: the saved match has already played more than these -rounds")
    saved.names, saved.shape = names, shape
    return settings, saved


def _switch(given: dict[str, str], key: str, default: str) -> bool:
    return parsed(f"-config {key}", given.get(key, default), parse_switch)
