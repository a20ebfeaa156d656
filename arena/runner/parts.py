"""This module tells which files and settings differ between two versions of a bot or a game."""

import json
from collections.abc import Mapping
from pathlib import Path

from arena.common.text import counted, listed
from arena.games.lookup import is_folder
from arena.process.files import hash_of, list_files
from arena.process.staging import digest
from arena.records.bots import Bot, Fitting
from arena.records.terms import GameSpec

_MOST_NAMED = 5
Parts = Mapping[str, str]  # A hash of each part, under the name that a message gives that part.
_HARNESS = "the harness's "  # This starts the name of each part that a harness gives a bot.
_harness_parts: dict[str, Parts] = {}  # By the harness's version.


def parts_of_bot(bot: Bot, copies: Path) -> Parts:
    """Return the files and the settings that make up the version of a bot copied into `copies`."""
    files = list_files(copies / bot.files)
    parts: dict[str, str] = {}
    if bot.fitting:
        laid_over = {name: files.pop(name) for name in bot.fitting.harness_files}
        parts |= _parts_of_harness(bot.fitting, laid_over)
    parts |= {name: hash_of(file)[:16] for name, file in files.items()}
    if bot.installed:
        program, contents = bot.installed
        parts[Path(program).name] = contents[:16]
    parts |= {f"the mount {Path(path).name}": contents[:16] for path, contents in bot.mounts}
    parts |= {f"`env: {name}`": digest(value) for name, value in bot.env}
    parts |= {f"`make: {name}`": digest(value) for name, value in bot.make}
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
    if bot.fitting:
        parts[f"{_HARNESS}`build`"] = digest(settings.pop("build"))
        if not bot.fitting.has_own_command:
            parts[f"{_HARNESS}`command`"] = digest(settings.pop("command"))
    if bot.secrets:
        parts["`secrets`"] = digest([name for name, _ in bot.secrets])
    return parts | {f"`{key}`": digest(value) for key, value in settings.items()}


def _parts_of_harness(fitting: Fitting, files: dict[str, Path]) -> Parts:
    """Return the parts for a harness's files, which are hashed once for all of its bots."""
    if fitting.harness_version not in _harness_parts:
        _harness_parts[fitting.harness_version] = {
            _HARNESS + name: hash_of(file)[:16] for name, file in files.items()
        }
    return _harness_parts[fitting.harness_version]


def difference_of_harness(before: Parts, after: Parts) -> str:
    """Name the harness's parts that differ. Return "" if none does, or if any other part does."""
    (old, old_rest), (new, new_rest) = _split_harness(before), _split_harness(after)
    return describe_difference(old, new) if old and new and old_rest == new_rest else ""


def _split_harness(parts: Parts) -> tuple[Parts, Parts]:
    """Return a bot's parts as those of its harness, under their plain names, and the others."""
    others = {name: part for name, part in parts.items() if not name.startswith(_HARNESS)}
    own = {name.removeprefix(_HARNESS): parts[name] for name in parts if name not in others}
    return own, others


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
