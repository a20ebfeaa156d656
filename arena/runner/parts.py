"""This module tells which files and settings differ between two versions of a bot or a game."""

import json
from collections.abc import Mapping
from pathlib import Path

from arena.common.text import counted, listed
from arena.games.lookup import is_folder
from arena.process.files import hash_of, list_files
from arena.process.staging import digest
from arena.records.terms import Bot, GameSpec

_MOST_NAMED = 5
Parts = Mapping[str, str]  # A hash of each part, under the name that a message gives that part.


def parts_of_bot(bot: Bot, copies: Path) -> Parts:
    """Return the files and the settings that make up the version of a bot copied into `copies`."""
    parts = {name: hash_of(file)[:16] for name, file in list_files(copies / bot.files).items()}
    if bot.installed:
        program, contents = bot.installed
        parts[Path(program).name] = contents[:16]
    parts |= {f"the mount {Path(path).name}": contents[:16] for path, contents in bot.mounts}
    parts |= {f"`env: {name}`": digest(value) for name, value in bot.env}
    parts |= {f"the option {name}": digest(value) for name, value in bot.engine.options}
    settings = {
        # An installed program's first word says only where it lies.
        "command": bot.command[1:] if bot.installed else bot.command,
        "build": bot.build,
        "args": bot.args,
        "protocol": bot.engine.protocol,
        "nodes": bot.engine.nodes,
        "depth": bot.engine.depth,
        "network": bot.network,
    }
    if bot.secrets:
        parts["`secrets`"] = digest([name for name, _ in bot.secrets])
    return parts | {f"`{key}`": digest(value) for key, value in settings.items()}


def parts_of_game(game: GameSpec) -> Parts:
    """Return the files of a user's game. Any other game has only its revision."""
    if game.source is None:
        return {"its revision": game.revision}
    if is_folder(game.reference):
        return {name: digest(contents) for name, contents in json.loads(game.source).items()}
    return {game.reference: game.revision}


def describe_difference(before: Parts, after: Parts) -> str:
    """Name the parts that differ, as in "bot.py differs; games.pgn is new", or return ""."""
    edited = [name for name in after if name in before and before[name] != after[name]]
    added = [name for name in after if name not in before]
    removed = [name for name in before if name not in after]
    phrases = []
    for names, of_one, of_several in (
        (edited, "differs", "differ"),
        (added, "is new", "are new"),
        (removed, "is gone", "are gone"),
    ):
        if names:
            phrases.append(f"{_first_few(names)} {of_one if len(names) == 1 else of_several}")
    return "; ".join(phrases)


def _first_few(names: list[str]) -> str:
    if len(names) <= _MOST_NAMED:
        return listed(names)
    return listed([*names[:_MOST_NAMED], counted(len(names) - _MOST_NAMED, "other")])
