"""A division's `bots`, and a folder bot's `bot.yaml`."""

import os
import re
import shlex
from pathlib import Path

from arena.common.errors import ArenaError
from arena.common.text import parse_switch
from arena.config import bot_paths
from arena.config.document import Node
from arena.config.engines import GAMES_FOLDER, installed_program, parse_protocol, read_engine
from arena.config.fields import Fields, Mistakes, parse_name, text_of
from arena.config.revisions import check_revision, revision_in
from arena.config.units import parse_time
from arena.players.protocols import misfit
from arena.process.mounts import checked_mount
from arena.records.games import BotError, Problem
from arena.records.terms import BotSource, Command, Engine, GameSpec

BOT_FILE = "bot.yaml"
_ENTRY_KEYS = (
    "path",
    "name",
    "label",
    "command",
    "args",
    "env",
    "time",
    *("protocol", "options", "nodes", "depth", "mounts", "network"),
)


def read_bots(
    division: Fields, folder: Path, game: GameSpec | None, key: str = "bots"
) -> tuple[list[BotSource], bool]:
    """The listed bots, and whether every entry could be understood."""
    bots: dict[str, tuple[BotSource, int]] = {}
    complete, usual = True, read_engine(division, Engine())
    for node in division.items(key):
        if node.value == "":
            continue
        entry = node if isinstance(node.value, dict) else Node(node.line, {"path": node})
        fields = Fields(entry, "a bot", _ENTRY_KEYS, division.mistakes)
        found, by_glob = _read_entry(fields, folder, usual)
        if found and game and (cause := misfit(found[0].engine.protocol, game.reference)):
            (fields if "protocol" in fields.nodes else division).complain("protocol", cause)
        complete &= bool(found)
        for bot in found:
            earlier, line = bots.setdefault(bot.name, (bot, node.line))
            if earlier is not bot and not (
                by_glob and earlier._replace(is_exact=False, label="") == bot
            ):
                cause = f"two bots are named {bot.name!r} (see line {line}); give one a `name`"
                division.mistakes.add(node.line, cause)
                complete = False
    return [bot for bot, _ in bots.values()], complete


def _read_entry(fields: Fields, folder: Path, usual: Engine) -> tuple[list[BotSource], bool]:
    if "command" not in fields.nodes:
        fields.require(
            "path", "the bot's file or folder, or else the `command` of an installed program"
        )
    found: list[tuple[str, Path]] = []
    text = fields.get("path", str, "")
    by_glob, revision = bot_paths.is_glob(text, folder), ""
    try:
        if not by_glob and (earlier := revision_in(text, folder)):
            check_revision(earlier)
            found, revision = [(earlier.name, earlier.path)], earlier.revision
        elif text:
            found = bot_paths.expand(text, folder)
    except (ValueError, ArenaError) as error:
        fields.mistakes.add(fields.nodes["path"].line, str(error))
    name = fields.get("name", parse_name, None)
    label = fields.get("label", parse_name, "")
    if (name or label) and len(found) > 1:
        fields.complain(
            "name" if name else "label", "one name cannot serve a glob that matches several bots"
        )
        name, label = None, ""
    command, args, env = _command(fields, "command"), _arguments(fields), _environment(fields)
    is_installed = "path" not in fields.nodes and "path" not in fields.misspelt and bool(command)
    if command and is_installed:
        try:
            command = installed_command(command)
            found = [(Path(command[0]).name, Path(command[0]))]
        except ValueError as error:
            fields.complain("command", str(error))
    time = fields.get("time", parse_time, None)
    bots = [BotSource(name or stem, path, command, None, args, env, time) for stem, path in found]
    mounts, network = _mounts(fields, folder), fields.get("network", parse_switch, False)
    engine, has_own = read_engine(fields, usual), "protocol" in fields.nodes
    for key in ("nodes", "depth") if has_own and engine.protocol != "uci" else ():
        if key in fields.nodes:
            fields.complain(key, "only a UCI engine has such a limit")
    return [
        bot._replace(
            is_exact=not (by_glob or is_installed),
            label=label,
            engine=engine,
            has_own_protocol=has_own,
            is_installed=is_installed,
            revision=revision,
            mounts=mounts,
            network=network,
        )
        for bot in bots
    ], by_glob


def installed_command(command: Command) -> tuple[str, ...]:
    """With the program's whole path. Raises ValueError if there is no such program."""
    name, *rest = shlex.split(command) if isinstance(command, str) else command
    if not (program := installed_program(name)):
        raise ValueError(
            f"no program {name!r} is on the PATH or in {GAMES_FOLDER};"
            " install it, or name its file as `path`"
        )
    return (str(program), *rest)


def _command(fields: Fields, key: str) -> Command | None:
    if key in fields.nodes and isinstance(fields.nodes[key].value, list):
        return fields.texts(key) or None
    return fields.get(key, str.strip, None) or None


def _arguments(fields: Fields) -> tuple[str, ...]:
    if "args" in fields.nodes and isinstance(fields.nodes["args"].value, str):
        return tuple(fields.get("args", shlex.split, ()))
    return fields.texts("args")


def _mounts(fields: Fields, folder: Path) -> tuple[Path, ...]:
    mounts = []
    for node in fields.items("mounts"):
        try:
            if text := text_of(node).strip():
                mounts.append(checked_mount(bot_paths.locate(text, folder)))
        except ValueError as error:
            fields.mistakes.add(node.line, f"mounts: {error}")
    return tuple(dict.fromkeys(mounts))


def _environment(fields: Fields) -> tuple[tuple[str, str], ...]:
    variables = fields.mapping("env")
    env = []
    for name, node in variables.given.items():
        try:
            if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
                raise ValueError("it cannot be the name of a variable")
            env.append((name, text_of(node)))
        except ValueError as error:
            fields.mistakes.add(node.line, f"env: {name}: {error}")
    return tuple(env)


def with_bot_file(source: BotSource) -> BotSource:
    """`source` with what its `bot.yaml` says, if it has one. A bad one raises BotError."""
    source = _with_its_file(source)
    if source.engine.protocol == "uci":
        return source
    args = [word for name, value in source.engine.options for word in (f"--{name}", value)]
    return source._replace(args=(*source.args, *args), engine=Engine(source.engine.protocol))


def _with_its_file(source: BotSource) -> BotSource:
    path = source.path / BOT_FILE
    if not os.path.isfile(path):
        return source
    if path.is_symlink():  # Its error messages would quote whatever it points to.
        raise BotError(Problem("start", f"its {BOT_FILE} is a link"))
    mistakes = Mistakes(path)
    try:
        fields = Fields(mistakes.read(), BOT_FILE, ("command", "build", "protocol"), mistakes)
        command, build = source.command or _command(fields, "command"), _command(fields, "build")
        if not command and "command" not in fields.misspelt:
            mistakes.add(fields.line, "`command` is missing: how to run the bot")
        protocol = fields.get("protocol", parse_protocol, None)
        mistakes.raise_if_any()
    except ArenaError as error:
        quote = str(error).replace(str(path), BOT_FILE)
        raise BotError(Problem("start", f"its {BOT_FILE} is wrong", quote)) from None
    if protocol and not source.has_own_protocol:
        source = source._replace(engine=source.engine._replace(protocol=protocol))
    return source._replace(command=command, build=build)
