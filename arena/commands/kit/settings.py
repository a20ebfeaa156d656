"""This module spells a league's settings again, as the keys of a kit's own files.

Only what is named here reaches a kit, so a new key is private until it is added.
"""

import json
from collections.abc import Callable
from typing import Any

import yaml

from arena.config.division import DivisionConfig
from arena.config.sharing import without_own_paths
from arena.games.hooks import hooks_of
from arena.games.referees.description import Description
from arena.games.spec import load_game
from arena.process import system
from arena.records.bots import BotSource, Engine
from arena.records.terms import Adjudication, Terms
from arena.records.time_control import REFEREES_TIME, TimeControl, spell_milliseconds

Keys = dict[str, Any]
Note = Callable[[str], None]


def as_yaml(keys: Keys) -> str:
    """Return keys as the text of a YAML file."""
    plain = json.loads(json.dumps(keys))  # A value that recurs would otherwise become an alias.
    return yaml.safe_dump(plain, sort_keys=False, allow_unicode=True)


def _given(keys: Keys) -> Keys:
    return {key: value for key, value in keys.items() if value not in (None, "", (), {})}


def _public(value: Any, name: str, note: Note) -> Any:
    """Return a setting without the server's folders, and note it if that changes anything."""
    if isinstance(value, tuple):
        return tuple(_public(item, name, note) for item in value)
    if not isinstance(value, str) or (public := without_own_paths(value)) == value:
        return value
    note(f"`{name}` names a file that is not in this kit. Get it from the organiser.")
    return public


def _time_keys(time: TimeControl) -> Keys:
    margin = None if time.margin_ms is None else spell_milliseconds(time.margin_ms)
    return _given({"time": str(time.without_bank()), "time_margin": margin})


def _adjudication_keys(rules: Adjudication) -> Keys:
    keys: Keys = {"max_moves": rules.max_moves, "as": "fastchess" if rules.as_fastchess else None}
    if rules.resign:
        keys["resign"] = dict(zip(("score", "moves"), rules.resign, strict=True))
        keys["resign"] |= {"twosided": True} if rules.is_twosided else {}
    if rules.draw:
        keys["draw"] = dict(zip(("score", "moves", "after"), rules.draw, strict=True))
    return _given(keys)


def _game_keys(terms: Terms, note: Note) -> Keys:
    """Return the keys that choose a game's seats, rules and teams."""
    spec, game = terms.game, load_game(terms.game)
    rules = {key: _public(value, key, note) for key, value in spec.rules}
    keys: Keys = {"players": spec.players, "rules": rules}
    if hooks_of(game).takes_teams:
        keys["teams"] = tuple([game.seat_names[seat] for seat in team] for team in spec.teams)
    return keys


def division_keys(config: DivisionConfig, game: str, book: str | None, note: Note) -> Keys:
    """Return a division's rules and limits. `game` and `book` say where those lie in the kit."""
    terms, limits = config.terms, config.terms.limits
    keys: Keys = {"name": terms.division, "game": game} | _game_keys(terms, note)
    if limits.time != REFEREES_TIME:
        keys |= _time_keys(limits.time)
        if limits.time.bank_ms or hooks_of(load_game(terms.game)).time_control().bank_ms:
            keys["time_bank"] = spell_milliseconds(limits.time.bank_ms)
        keys["startup"] = spell_milliseconds(limits.startup_ms)
    keys["memory"] = f"{limits.memory / 2**20:.10g}MB"
    keys["cores"] = limits.cores if limits.cores > 1 else None
    if config.engine.protocol != hooks_of(load_game(terms.game)).bot_protocol:
        keys["protocol"] = config.engine.protocol
    keys |= {"nodes": config.engine.nodes, "depth": config.engine.depth}
    if book and config.book:  # Its order is left out, since that would tell the contest's deals.
        keys |= {"book": book, "book_plies": config.book.plies}
    elif not terms.book:
        keys["openings"] = terms.openings
    if terms.adjudicate:
        keys["adjudicate"] = _adjudication_keys(terms.adjudicate)
    return _given(keys | {"rank_by": config.rank_by})


def bot_keys(bot: BotSource, engine: Engine) -> Keys:
    """Return how a shared bot is run in a division with this engine, but for its `env`."""
    keys: Keys = {"label": bot.label, "command": bot.command, "args": bot.args}
    if not (bot.command or bot.harness or bot.path.suffix) and bot.path.is_file():
        # Unpacking may lose the permission by which arena knows that the file is a program.
        keys["command"] = (f"./{bot.path.name}",) if system.is_program(bot.path) else None
    keys |= {"options": dict(bot.engine.options), "make": dict(bot.make)}
    keys["network"] = bot.network or None
    if bot.has_own_protocol or bot.engine.protocol != engine.protocol:
        keys["protocol"] = bot.engine.protocol
    if bot.engine.protocol == "uci":
        keys |= {"nodes": bot.engine.nodes, "depth": bot.engine.depth}
    return _given(keys | (_time_keys(bot.time) if bot.time else {}))


def referee_keys(description: Description, note: Note) -> Keys:
    """Return the keys of the `game.yaml` that has this description."""
    keys = {key: _public(value, key, note) for key, value in description._asdict().items()}
    limit = spell_milliseconds(keys.pop("limit_ms"))
    return _given(keys | {"options": dict(keys["options"]), "limit": limit})
