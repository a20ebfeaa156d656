"""This module takes the copies of bots that a command plays with, and describes how each is run."""

import re
import shlex
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from arena.common.observer import Observer
from arena.common.text import counted, listed
from arena.config.bots import with_bot_file
from arena.config.division import DivisionConfig
from arena.config.revisions import checked_out
from arena.handins.fitting import Fitted, Harnesses
from arena.handins.programs import is_wrapped, unwrap
from arena.process.forms import spell_command
from arena.process.mask import mask_for
from arena.process.scratch import Scratch
from arena.process.staging import stage
from arena.records.bots import Allowance, Bot, BotSource, Engine, Harness, HarnessCopy
from arena.records.manifest import Entrant
from arena.runner.harnesses import (
    copy_harness,
    fit_source,
    stage_fitted,
    warning_of_shared_folder,
    warning_of_unused_entry,
)

_MAX_NAMED = 5
_FOLDERS = r"(?:/.*/|(?:[A-Za-z]:[/\\](?!/)|\\\\\w).*[/\\])"  # Those of any system's absolute path.


def stamp_of(path: Path) -> tuple[int, int] | None:
    """Return a value that changes when `path` is changed or replaced, or None if it is absent."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_ctime_ns


class BotCopies(Scratch):
    """This temporary folder holds one command's copies of bots, so that edits cannot reach them."""

    def __init__(self, observer: Observer) -> None:
        super().__init__()
        self._observer = observer
        self._copies: dict[BotSource, Bot] = {}
        self._stamps: dict[BotSource, object] = {}  # Each path's stamp when it was copied.
        self._harnesses: dict[Harness, HarnessCopy] = {}
        self._warnings: set[str] = set()  # The warnings that `_warn_once` has already given.

    def take(self, source: BotSource) -> Bot:
        """Return a bot's copy, making it on the first call. Raise BotError if that fails."""
        # Two entries that differ only in these share a copy.
        source = source._replace(label="", allowance=Allowance())
        if source not in self._copies:
            self._stamps[source] = stamp_of(source.path)
            self._copies[source] = self._stage(self.on_disk(source))
            for folder in self._copies[source].skipped:
                self._observer.note(
                    f"{source.name}: its virtual environment {folder}/ is not copied; a bot gets"
                    " the libraries of the league's `python`"
                )
        return self._copies[source]

    def _stage(self, source: BotSource) -> Bot:
        """Copy a bot whose path holds its files, in its harness if it has one and needs it."""
        if source.harness:
            harness = self.harness(source.harness)
            with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
                if fitted := fit_source(source, (harness,), Path(scratch), self._observer.note):
                    bot = stage_fitted(source, fitted.folder, harness, self.folder)
                    self._warn_once(warning_of_unused_entry(bot, source.harness, self.folder))
                    return bot
        unwrapped = unwrap(source, self.folder, self._observer.note)
        return stage(with_bot_file(unwrapped), self.folder)

    def _warn_once(self, warning: str) -> None:
        if warning and warning not in self._warnings:
            self._warnings.add(warning)
            self._observer.warn(warning)

    def fit(self, source: BotSource, harnesses: Harnesses) -> Fitted | None:
        """Return a bot's own files as an entry for these harnesses, or None for a whole program."""
        return fit_source(source, harnesses, self.folder, self._observer.note)

    def harness(self, harness: Harness) -> HarnessCopy:
        """Return a harness's copy, making it on the first call. Raise HarnessError if it fails."""
        if harness not in self._harnesses:
            self._harnesses[harness] = copy_harness(harness, self.folder)
            if harness.private:
                self._observer.warn(warning_of_shared_folder(harness))
        return self._harnesses[harness]

    def harnesses_of(self, divisions: Iterable[DivisionConfig]) -> Harnesses:
        """Return the different harnesses in which these divisions run their submissions."""
        named = dict.fromkeys(division.harness for division in divisions if not division.sources)
        return tuple(self.harness(harness) if harness else None for harness in named) or (None,)

    def on_disk(self, source: BotSource) -> BotSource:
        """Return a source whose path holds the bot's files. A git revision is checked out."""
        if not source.revision:
            return source
        source = checked_out(source, self.folder)
        if source.not_in_git:
            names = list(source.not_in_git[:_MAX_NAMED])
            if len(source.not_in_git) > _MAX_NAMED:
                names.append("more")
            self._observer.note(f"{source.name} lacks {listed(names)}, which git does not hold")
        return source

    def forget_replaced(self) -> int:
        """Make `take` copy afresh each bot whose path has changed, and return how many have."""
        replaced = [
            source for source in self._copies if stamp_of(source.path) != self._stamps[source]
        ]
        for source in replaced:
            del self._copies[source]
        return len(replaced)


def with_make_for_folders(sources: Sequence[BotSource]) -> list[BotSource]:
    """Return a duel's bots, with `--make` left to the folder if the other is a finished program."""
    if not any(source.path.is_dir() for source in sources):
        return list(sources)
    return [
        source if source.path.is_dir() or is_wrapped(source) else source._replace(make=())
        for source in sources
    ]


def entrant_of(bot: Bot) -> Entrant:
    """Describe a bot as it may be published: with no variable's value, and no absolute path."""
    mask = mask_for(bot)
    # Each argument is masked first, since a value that has been cut or quoted no longer matches.
    args = [_without_folders(mask.hide(word)) for word in bot.args]
    runs = f"{spell_command(bot.command)} {shlex.join(args)}".strip()
    if bot.make:
        made_with = [_spell_make_variable(name, mask.hide(value)) for name, value in bot.make]
        runs += f", made with {shlex.join(made_with)}"
    if bot.mounts:
        runs += f", with {counted(len(bot.mounts), 'mount')}"
    if bot.engine.protocol != "arena":
        runs += f" ({_spell_engine(bot.engine)})"
    runs = mask.hide(runs.encode(errors="replace").decode())
    variables = [f"{name}=…" for name, _ in (*bot.env, *bot.secrets)]
    return Entrant(id=bot.id, runs=" ".join([*variables, runs]), file="", network=bot.network)


def _without_folders(word: str) -> str:
    """Return an argument with only the last name of any absolute path in it."""
    return re.sub(rf"(^|=|^-\w){_FOLDERS}", r"\1…/", word)


def _spell_make_variable(name: str, value: str) -> str:
    """Return NAME=VALUE with no absolute path, even where the value lists a compiler's flags."""
    parts = re.split(r"""([\s,:"']+)(?=[-/]|[A-Za-z]:\\)""", value)
    return f"{name}={''.join(map(_without_folders, parts))}"


def _spell_engine(engine: Engine) -> str:
    """Return an engine's protocol and settings as a phrase, such as "uci, Hash 16, nodes 1000"."""
    settings: list[tuple[str, object]] = [
        (key, re.sub(f"^{_FOLDERS}", "…/", value)) for key, value in engine.options
    ]
    settings += [("nodes", engine.nodes), ("depth", engine.depth)]
    spelt = [f"{key} {value}".strip() for key, value in settings if value is not None]
    return ", ".join([engine.protocol, *spelt])


def pin_warning(bot: Bot, cores: int) -> str | None:
    """Return a warning if a bot asks for more threads than the `cores` that pinning gives it."""
    threads = next((value for key, value in bot.engine.options if key.lower() == "threads"), "1")
    if not threads.isdigit() or int(threads) <= cores:
        return None
    return (
        f"{bot.name} has {threads} threads, but `pin` keeps them on {counted(cores, 'core')};"
        f" give each game more with `cores: {threads}` (or --cores {threads})"
    )
