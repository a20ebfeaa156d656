"""Taking copies of bots, and saying how each is run."""

import re
import shlex
from pathlib import Path

from arena.common.observer import Observer
from arena.common.text import counted, listed
from arena.config.bots import with_bot_file
from arena.config.revisions import checked_out
from arena.handins.programs import unwrap
from arena.process.forms import spell_command
from arena.process.log import hide
from arena.process.scratch import Scratch
from arena.process.staging import stage
from arena.records.manifest import Entrant
from arena.records.terms import Bot, BotSource

_MAX_NAMED = 5


def stamp_of(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_ctime_ns


class BotCopies(Scratch):
    """The copies that one command uses. A bot that is listed twice is copied once."""

    def __init__(self, observer: Observer) -> None:
        super().__init__()
        self._observer = observer
        self._staged: dict[BotSource, Bot] = {}
        self._stamps: dict[BotSource, object] = {}

    def forget_replaced(self) -> int:
        """So that `take` copies a bot again once another has been put at its path."""
        replaced = [one for one in self._staged if stamp_of(one.path) != self._stamps[one]]
        for source in replaced:
            del self._staged[source]
        return len(replaced)

    def on_disk(self, source: BotSource) -> BotSource:
        """One that is in git is checked out."""
        if not source.revision:
            return source
        source = checked_out(source, self.folder)
        if absent := source.not_in_git:
            named = [*absent[:_MAX_NAMED], *["more"] * (len(absent) > _MAX_NAMED)]
            self._observer.note(f"{source.name} lacks {listed(named)}, which git does not hold")
        return source

    def take(self, source: BotSource) -> Bot:
        if (source := source._replace(label="")) not in self._staged:
            self._stamps[source] = stamp_of(source.path)
            found = unwrap(self.on_disk(source), self.folder)
            self._staged[source] = stage(with_bot_file(found), self.folder)
            for folder in self._staged[source].skipped:
                self._observer.note(
                    f"{source.name}: its virtual environment {folder}/ is not copied; a bot gets"
                    " the libraries of the league's `python`"
                )
        return self._staged[source]


def entrant_of(bot: Bot) -> Entrant:
    """A bot as it may be published: with no value from its `env`, and no absolute path."""
    args = [re.sub(r"(^|=|^-\w)/.*/", r"\1…/", word) for word in bot.args]
    protocol, options, nodes, depth = bot.engine
    settings: list[tuple[str, object]] = [
        (key, re.sub("^/.*/", "…/", value)) for key, value in options
    ]
    settings += [("nodes", nodes), ("depth", depth)]
    engine = ", ".join(
        [protocol, *(f"{key} {value}".strip() for key, value in settings if value is not None)]
    )
    runs = f"{spell_command(bot.command)} {shlex.join(args)}".strip()
    runs += f", with {counted(len(bot.mounts), 'mount')}" if bot.mounts else ""
    runs += "" if protocol == "arena" else f" ({engine})"
    runs = hide(runs.encode(errors="replace"), (value for _, value in bot.env)).decode()
    return Entrant(
        bot.id,
        " ".join([*(f"{name}=…" for name, _ in bot.env), runs]),
        file="",
        network=bot.network,
    )


def pin_warning(bot: Bot) -> str | None:
    threads = next((value for key, value in bot.engine.options if key.lower() == "threads"), "1")
    if not threads.isdigit() or int(threads) < 2:
        return None
    return (
        f"{bot.name} has {threads} threads, but `pin` keeps them on one core;"
        " a league can say `pin: false`"
    )
