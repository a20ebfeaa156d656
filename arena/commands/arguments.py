"""Bots and games as a command line names them."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from arena.common.errors import ArenaError
from arena.common.text import slug
from arena.config import bot_paths
from arena.config.book import Book
from arena.config.bots import installed_command, with_bot_file
from arena.config.engines import cannot_adjudicate, checked_option
from arena.config.league import parse_python
from arena.config.revisions import revision_in
from arena.config.units import parse_duration, parse_memory, parse_time
from arena.games import lookup
from arena.games.base import OPENSPIEL
from arena.games.spec import GameChoice, load_game
from arena.players.protocols import PROTOCOLS, misfit
from arena.process.mounts import checked_mount
from arena.records.games import BotError
from arena.records.terms import Adjudication, BotSource, Engine, GameSpec, Hosting, Limits, Terms

_SOURCE_SKIMMED = 50_000
T = TypeVar("T")


class GameOptions(NamedTuple):
    game: str | None = None
    players: int | None = None
    rules: tuple[str, ...] = ()
    time: str | None = None
    seed: str | None = None
    openings: int | None = None
    protocol: str | None = None
    nodes: int | None = None
    depth: int | None = None
    bot_options: tuple[str, ...] = ()
    book: Path | None = None
    book_plies: int | None = None
    resign: str | None = None
    draw: str | None = None
    max_moves: int | None = None
    startup: str | None = None
    memory: str | None = None
    python: str | None = None
    mounts: tuple[str, ...] = ()
    network: bool = False

    @property
    def hosting(self) -> Hosting:
        python = _parsed("--python", partial(parse_python, folder=Path()), self.python, None)
        return Hosting(python=python, private=(os.getcwd(), os.path.realpath(Path.home())))

    def installed(self, text: str) -> BotSource | None:
        """An engine may be named by its command, as in `gnugo --mode gtp`."""
        if self.protocol in (None, "arena") or os.path.exists(text):
            return None
        try:
            command = installed_command(text)
        except ValueError:
            return None
        return BotSource(Path(command[0]).name, Path(command[0]), command, is_installed=True)

    def bot(self, text: str) -> BotSource:
        bot = self.installed(text) or revision_in(text, Path()) or bot_at(text)
        options = read_options("--option", self.bot_options)
        try:
            mounts = [checked_mount(bot_paths.locate(one, Path())) for one in self.mounts if one]
        except ValueError as error:
            raise ArenaError(f"--mount: {error}") from None
        engine = Engine(self.protocol or "arena", options, self.nodes, self.depth)
        return bot._replace(
            engine=engine, mounts=tuple(dict.fromkeys(mounts)), network=self.network
        )

    def book_for(self, game: GameSpec) -> Book | None:
        return _book(self.book, game, self.book_plies) if self.book else None

    def _adjudication(self, game: GameSpec) -> Adjudication | None:
        resign, draw = (
            _numbers("--resign", self.resign, "600:3"),
            _numbers("--draw", self.draw, "10:8:40"),
        )
        rules = Adjudication(resign, draw, self.max_moves)
        if cause := cannot_adjudicate(rules, game):
            raise ArenaError(cause)
        return rules if any(rules) else None

    def candidates(self, bots: Sequence[BotSource]) -> list[Terms]:
        """The terms that the user may mean. Without `--game` that is the game that a bot is
        meant for, or else each of the first games that the other options fit."""
        if self.game:
            return [self.terms(self.game)]
        meant = [game for bot in bots if (game := _game_of_protocol(bot) or meant_for(bot))]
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
        usual = Limits()
        limits = Limits(
            _parsed("--time", parse_time, self.time, usual.time),
            _parsed("--startup", parse_duration, self.startup, usual.startup_ms),
            _parsed("--memory", parse_memory, self.memory, usual.memory),
        )
        try:
            game = GameChoice(name).specify(self.players, rules)
        except ValueError as error:
            raise ArenaError(str(error)) from None
        openings = load_game(game).openings if self.openings is None else self.openings
        if self.protocol and (cause := misfit(self.protocol, game.reference)):
            raise ArenaError(f"--protocol {cause}")
        if self.book and self.openings:
            raise ArenaError("--book takes the place of --openings; keep one of the two")
        book = self.book_for(game)
        terms = Terms(game.name, game, 0 if book else openings, limits)
        return terms._replace(book=book.id if book else None, adjudicate=self._adjudication(game))


def _parsed(flag: str, parse: Callable[[str], T], text: str | None, default: T) -> T:
    try:
        return parse(text) if text else default
    except ValueError as error:
        raise ArenaError(f"{flag}: {error}") from None


def read_options(flag: str, texts: Sequence[str]) -> tuple[tuple[str, str], ...]:
    try:
        return tuple(checked_option(*text.partition("=")[::2]) for text in texts)
    except ValueError as error:
        raise ArenaError(f"{flag} takes NAME=VALUE: {error}") from None


def with_options(bot: BotSource, options: Sequence[tuple[str, str]]) -> BotSource:
    """They replace any of the same name."""
    names = {name for name, _ in options}
    kept = [option for option in bot.engine.options if option[0] not in names]
    return bot._replace(engine=bot.engine._replace(options=(*kept, *options)))


@cache
def _book(path: Path, game: GameSpec, plies: int | None) -> Book:
    return Book(path, load_game(game), plies)


def _numbers(flag: str, text: str | None, example: str) -> Any:
    if text is None:
        return None
    if not re.fullmatch(r"\d{1,9}:[1-9]\d{0,8}" + r":\d{1,9}" * (example.count(":") - 1), text):
        raise ArenaError(f"{flag} takes whole numbers, as in {example}, not {text!r}")
    return tuple(map(int, text.split(":")))


def _game_of_protocol(bot: BotSource) -> str | None:
    with suppress(BotError):  # Its check explains that.
        bot = with_bot_file(bot)
    return PROTOCOLS[bot.engine.protocol].game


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
