"""Bots and games as a command line names them."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from arena.config import bot_paths
from arena.config.units import parse_time
from arena.errors import ArenaError
from arena.games import lookup
from arena.games.base import OPENSPIEL
from arena.games.spec import GameChoice, load_game
from arena.records.terms import BotSource, Hosting, Limits, Terms
from arena.text import slug

_SOURCE_SKIMMED = 50_000


class GameOptions(NamedTuple):
    game: str | None = None
    players: int | None = None
    rules: tuple[str, ...] = ()
    time: str | None = None
    seed: str | None = None
    openings: int | None = None

    def candidates(self, bots: Sequence[BotSource]) -> list[Terms]:
        """The terms that the user may mean. Without `--game` that is the game that a bot is
        meant for, or else each of the first games that the other options fit."""
        if self.game:
            return [self.terms(self.game)]
        meant = [game for bot in bots if (game := meant_for(bot))]
        fitting, errors = [], []
        for name in meant[:1] or lookup.FIRST_GAMES:
            try:
                fitting.append(self.terms(name))
            except ArenaError as error:
                errors.append(error)
        if not fitting:
            raise errors[0]
        return fitting

    def terms(self, name: str) -> Terms:
        rules = {}
        for rule in self.rules:
            key, equals, value = rule.partition("=")
            if not equals:
                raise ArenaError(f"--rule takes KEY=VALUE, not {rule!r}")
            rules[key.strip()] = value.strip()
        try:
            limits = Limits(parse_time(self.time)) if self.time else Limits()
        except ValueError as error:
            raise ArenaError(f"--time: {error}") from None
        try:
            game = GameChoice(name).specify(self.players, rules)
        except ValueError as error:
            raise ArenaError(str(error)) from None
        openings = load_game(game).openings if self.openings is None else self.openings
        return Terms(game.name, game, openings, limits)


def meant_for(bot: BotSource) -> str | None:
    """The built-in game that a bot's folder is named after, that it is marked for as a starter
    is, or the only one that it mentions. Other games' names are too common to go by."""
    names = lookup.FIRST_GAMES
    if (folder := slug(Path(os.path.abspath(bot.path)).parent.name)) in names:
        return folder
    file = (
        bot.path / ("main.py" if (bot.path / "main.py").exists() else "bot.py")
        if bot.path.is_dir()
        else bot.path
    )
    if not (file.is_file() and os.access(file, os.R_OK)):
        return None
    with file.open(encoding="utf-8", errors="replace") as source:
        text = source.read(_SOURCE_SKIMMED)
    mark = re.search(r'(?m)^(?:"""|// |# )A bot for ([\w:-]+)\.', text)
    if mark and (mark[1] in lookup.built_in_names() or mark[1].startswith(OPENSPIEL)):
        return mark[1]
    words = slug(text)
    mentioned = [name for name in names if name in words]
    return mentioned[0] if len(mentioned) == 1 else None


def bot_at(text: str) -> BotSource:
    path = bot_paths.locate(text, Path())
    if not os.path.exists(path):
        raise ArenaError(bot_paths.explain_missing(text, path))
    return BotSource(bot_paths.default_name(path), path.absolute(), is_exact=True)


def usual_hosting() -> Hosting:
    return Hosting(private=(os.getcwd(), os.path.realpath(Path.home())))
