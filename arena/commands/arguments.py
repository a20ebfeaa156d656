"""A command line names bots and a game, and its flags stand in for a league file."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from arena.commands.guess_game import likely_games, meant_for
from arena.common.errors import ArenaError
from arena.config import bot_paths
from arena.config.book import Book
from arena.config.bots import installed_bot, with_bot_settings
from arena.config.engines import check_protocol, parse_option
from arena.config.flags import FlagError, Flags, parse_pairs
from arena.config.league import read_hosting
from arena.config.revisions import revision_in
from arena.config.stock_bots import require_stock_prefix, stock_bot, why_not_in_stock
from arena.config.terms import read_terms
from arena.config.typed_paths import one_path
from arena.config.variables import read_secrets, require_secrets
from arena.games.hooks import hooks_class_of
from arena.games.spec import GameChoice
from arena.players.setup_warnings import endless_search
from arena.records.bots import BotSource, Engine, Hosting
from arena.records.terms import GameSpec, Terms

_HERE = Path()  # Paths in flags are relative to the current folder.
# An empty value leaves these at their defaults, so that a script can pass an unset variable.
_MAY_BE_EMPTY = (
    *("time", "time_bank", "time_margin", "teams", "startup", "memory"),
    *("python", "harness", "hand_in"),
)


class GameOptions:
    """These are the flags of a command that plays without a league file.

    Each keyword is a key of the league file, except that `bot_options` stands for `options`. The
    methods hand them to that file's readers, and raise ArenaError for a mistake. The attributes
    hold, as typed, the flags that commands look at themselves.
    """

    def __init__(self, game: str | None = None, players: int | None = None, **flags: Any) -> None:
        self._given = {"game": game, "players": players, **flags}
        self._books: dict[GameSpec, Book | None] = {}  # A large book takes seconds to read.
        self._games: dict[tuple[str, Path], GameChoice] = {}  # Finding one may pack a folder.
        self.game = game
        self.rules: Sequence[str] = flags.get("rules", ())
        self.time: str | None = flags.get("time")
        self.seed: str | None = flags.get("seed")
        self.openings: int | None = flags.get("openings")
        self.nodes: int | None = flags.get("nodes")
        self.book: Path | None = flags.get("book")
        self.protocol: str | None = flags.get("protocol")
        self.bot_options: Sequence[str] = flags.get("bot_options", ())
        self.mounts: Sequence[str] = flags.get("mounts", ())
        self.network: bool = flags.get("network", False)
        self.secrets: Sequence[str] = flags.get("secrets", ())
        self.make: Sequence[str] = flags.get("make", ())
        self.harness: str | None = flags.get("harness")
        self.hand_in: str | None = flags.get("hand_in")
        self.whole_programs: bool = flags.get("whole_programs", False)

    def with_flags(self, **changes: Any) -> "GameOptions":
        """Return a copy in which some flags have other values."""
        options = GameOptions(**(self._given | changes))
        options._games = self._games
        return options

    def _find_game(self, name: str, folder: Path) -> GameChoice:
        """Return the game that a user in `folder` calls `name`. Each is loaded only once."""
        if (name, folder) not in self._games:
            self._games[name, folder] = GameChoice(name, folder)
        return self._games[name, folder]

    def _fields(self, game: str | None = None) -> Flags:
        """Return the flags in the form that the league file's readers take, to play `game`."""
        values = self._given | {"game": game, "options": self.bot_options}
        for key in _MAY_BE_EMPTY:
            values[key] = values.get(key) or None
        if values.get("book") and self.openings == 0:  # Both ask for no random plies.
            values["openings"] = None
        if not values.get("book"):  # At the top of a league file, it is ignored in the same way.
            values["book_plies"] = None
        return Flags(values)

    @property
    def hosting(self) -> Hosting:
        """Return how bots are to be run, with the current and home folders hidden from them."""
        private = (os.getcwd(), os.path.realpath(Path.home()))
        fields = self._fields()
        return read_hosting(fields, _HERE, private, read_secrets(fields))

    def installed(self, text: str) -> BotSource | None:
        """Return the engine that `text` names by its command, as `gnugo --mode gtp` does."""
        if self.protocol not in ("uci", "gtp") or os.path.exists(bot_paths.locate_bot(text, _HERE)):
            return None
        try:
            return installed_bot(text)
        except ValueError:
            return None

    def bot(self, text: str) -> BotSource:
        """Return the bot that `text` names in any of the usual ways, with the flags applied."""
        require_stock_prefix(text, self.game or "", _HERE)
        bot = (
            stock_bot(text, _HERE)
            or self.installed(text)
            or revision_in(text, _HERE)
            or bot_at(text)
        )
        (bot,) = with_bot_settings([bot], self._fields(), _HERE, self.usual_engine(bot))
        require_secrets([bot])
        return bot_paths.named_as_data(bot) if bot.harness else bot

    def usual_engine(self, bot: BotSource) -> Engine:
        """Return how a bot is spoken to without `--protocol`, which depends on its game."""
        if not (game := self.game or meant_for(bot)):
            return Engine()
        return Engine(protocol=hooks_class_of(self._find_game(game, _HERE).game_class).bot_protocol)

    def terms(self, name: str) -> Terms:
        """Return the terms that the flags give to the game called `name`."""
        fields = self._fields(game=name)
        terms, book = read_terms(fields, _HERE, self._find_game)
        assert terms, "a mistake in a flag raises at once"
        if self.protocol:
            check_protocol(fields, self.protocol, terms.game)
        self._books[terms.game] = book
        return terms

    def book_for(self, game: GameSpec) -> Book | None:
        """Return the opening book, if any, of a game that `terms` or `candidates` has returned."""
        return self._books[game]

    def candidates(self, bots: Sequence[BotSource]) -> list[Terms]:
        """Return the terms of each game that the user may mean.

        Without `--game`, those are the games that `bots` are likely to play and the flags fit.
        """
        candidates = []
        errors = []
        for name in [self.game] if self.game else likely_games(bots):
            try:
                candidates.append(self.terms(name))
            except ArenaError as error:
                errors.append(error)
        if not candidates:
            # The game that `--players` and `--rule` fit is the one whose error gives the cause.
            raise next((error for error in errors if not _rules_out_game(error)), errors[0])
        for bot in bots:
            if cause := why_not_in_stock(bot, candidates[0].game):
                raise ArenaError(cause if self.game else f"{cause}; name the game with --game")
            if cause := endless_search(bot, candidates[0].limits.time):
                raise ArenaError(f"{bot.name} {cause}")
        return candidates


def _rules_out_game(error: ArenaError) -> bool:
    """Tell whether an error may only mean that the flags were meant for another game."""
    return isinstance(error, FlagError) and error.key in ("players", "rules")


def bot_at(text: str) -> BotSource:
    """Return the bot at a path that the user typed. Raise ArenaError if nothing is there."""
    try:
        path = bot_paths.locate_bot(one_path(text), _HERE)
    except ValueError as error:
        raise ArenaError(str(error)) from None
    if not os.path.exists(path):
        raise ArenaError(bot_paths.explain_missing(text, path))
    return BotSource(name=bot_paths.default_name(path), path=path.absolute(), is_exact=True)


def read_options(flag: str, texts: Sequence[str]) -> tuple[tuple[str, str], ...]:
    """Return the names and values of the bot's options that were given to `flag` as NAME=VALUE."""
    return parse_pairs(flag, texts, parse_option)


def with_options(bot: BotSource, options: Sequence[tuple[str, str]]) -> BotSource:
    """Return the bot with `options` added, in place of any that it has of the same names."""
    new_names = {name for name, _ in options}
    kept = [(name, value) for name, value in bot.engine.options if name not in new_names]
    return bot._replace(engine=bot.engine._replace(options=(*kept, *options)))
