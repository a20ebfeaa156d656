"""Taking copies of a division's bots, and listing those that cannot be taken."""

import re
import shlex
from pathlib import Path

from arena.config.bots import with_bot_file
from arena.config.division import DivisionConfig
from arena.process.forms import spell_command
from arena.process.output import hide
from arena.process.staging import stage
from arena.records.manifest import Division, Entrant, Member
from arena.records.played import BotError, Problem
from arena.records.terms import Bot, BotSource
from arena.schedule.identity import Context


class Depot:
    """The copies that one run uses. A bot that is listed twice is copied once."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._staged: dict[BotSource, Bot] = {}

    def take(self, source: BotSource) -> Bot:
        if source not in self._staged:
            self._staged[source] = stage(with_bot_file(source), self.folder)
        return self._staged[source]


def entrant_of(bot: Bot) -> Entrant:
    """A bot as it may be published: with no value from its `env`, and no absolute path."""
    args = [re.sub(r"(^|=|^-\w)/.*/", r"\1…/", word) for word in bot.args]
    runs = f"{spell_command(bot.command)} {shlex.join(args)}".strip()
    runs = hide(runs.encode(errors="replace"), (value for _, value in bot.env)).decode()
    return Entrant(Member.of(bot), " ".join([*(f"{name}=…" for name, _ in bot.env), runs]))


def enter(
    config: DivisionConfig, context: Context, depot: Depot
) -> tuple[Division, dict[Member, Bot]]:
    entrants: dict[str, Entrant] = {}
    bots = {}
    for source in config.bots:
        name = source.name
        try:
            if name in entrants:
                name = f"{name} ({source.path.parent.name}/{source.path.name})"
                raise BotError(Problem("start", "another bot already has its name"))
            bot = depot.take(source)
        except BotError as error:
            entrants[name] = Entrant(Member(name, "", source.time), left_out=error.problem)
        else:
            entrants[name], bots[Member.of(bot)] = entrant_of(bot), bot
    division = Division(
        config.terms,
        context.key,
        config.format,
        config.rounds,
        config.games,
        config.anchor,
        tuple(entrants.values()),
    )
    return division, bots
