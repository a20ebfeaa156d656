"""These readers turn a division's list of bots, and a bot's `bot.yaml`, into `BotSource`s."""

import os
from collections.abc import Sequence
from pathlib import Path

from arena.common.document import Node
from arena.common.errors import ArenaError
from arena.common.fields import Fields, FileMistakes, checked_fields, parse_name, text_of
from arena.common.text import parse_switch
from arena.config import bot_paths
from arena.config.allowances import read_allowance
from arena.config.engines import (
    check_protocol,
    installed_command,
    parse_protocol,
    read_engine,
    usual_engine,
)
from arena.config.harnesses import HARNESS_KEYS, read_harness
from arena.config.revisions import check_revision, revision_in
from arena.config.sharing import game_folder, why_not_shared
from arena.config.stock_bots import is_stock, stock_bot, why_not_in_stock
from arena.config.units import parse_margin, parse_time
from arena.config.variables import read_env, read_make, read_secrets
from arena.process import system
from arena.process.mounts import checked_mount
from arena.records.bots import BotSource, Command, Engine
from arena.records.games import BotError, Problem
from arena.records.terms import GameSpec
from arena.records.time_control import TimeControl

BOT_FILE = "bot.yaml"
BOT_KEYS = (
    *("path", "name", "label", "command", "args", "env", "make", "time", "time_margin"),
    *("protocol", "options", "nodes", "depth", "mounts", "network", "secrets"),
    *("qualifies", "share", "at_once", "budget"),
    *HARNESS_KEYS,
)
_BOT_FILE_KEYS = ("command", "build", "protocol")
_SECRETS_IN_BOT_FILE = (
    "a bot cannot grant itself `secrets`; only its entry in the league file can, or --secret"
)


def read_bots(
    division: Fields, key: str, folder: Path, game: GameSpec | None, submissions: Path | None
) -> tuple[list[BotSource], bool]:
    """Return the bots that a division lists under `key`, and whether none is lost to a mistake."""
    bots: dict[str, BotSource] = {}
    lines: dict[str, int] = {}
    is_complete = True
    division_engine = read_engine(division, usual_engine(game))
    for node in division.items(key):
        if node.value == "":
            continue
        mapping = node
        if not isinstance(node.value, dict):  # A bare path stands for {path: ...}.
            mapping = Node(line=node.line, value={"path": node})
        entry = checked_fields(mapping, "a bot", BOT_KEYS, division.mistakes)
        entry_bots = _read_entry(entry, folder, division_engine, game)
        if submissions and any(bot.secrets and _lies_in(submissions, bot) for bot in entry_bots):
            entry.complain(
                "secrets", "a submission cannot have any, since its author could read them"
            )
        for bot in (bot for bot in entry_bots if bot.is_shared):
            if cause := why_not_shared(bot, submissions, game_folder(division, folder)):
                entry.complain("share", cause)
        if not entry_bots:
            is_complete = False
        elif game:
            protocol_fields = entry if "protocol" in entry.nodes else division
            check_protocol(protocol_fields, entry_bots[0].engine.protocol, game)
        for bot in entry_bots:
            if bot.name not in bots:
                bots[bot.name] = bot
                lines[bot.name] = node.line
            elif not _is_glob_match_of(bot, bots[bot.name]):
                cause = f"two bots are named {bot.name!r} (see line {lines[bot.name]})"
                division.mistakes.add(node.line, f"{cause}; give one a `name`")
                is_complete = False
    return list(bots.values()), is_complete


def _lies_in(folder: Path, bot: BotSource) -> bool:
    """Tell whether a bot's files are inside `folder`, once links are followed."""
    return Path(os.path.realpath(bot.path)).is_relative_to(os.path.realpath(folder))


def _is_glob_match_of(bot: BotSource, earlier: BotSource) -> bool:
    """Tell whether `bot` is only a glob's match of a bot that is listed already."""
    is_from_glob = not (bot.is_exact or bot.is_installed)
    return is_from_glob and bot == earlier._replace(
        is_exact=False, label="", allowance=bot.allowance
    )


def _read_entry(
    entry: Fields, folder: Path, division_engine: Engine, game: GameSpec | None
) -> list[BotSource]:
    """Return the bots that one item of a list means: several for a glob, none for a mistake."""
    if "harness" in entry.nodes:
        entry.require("path", "the file or folder that the harness runs")
    elif "command" not in entry.nodes:
        entry.require(
            "path", "the bot's file or folder, or else the `command` of an installed program"
        )
    command = _read_command(entry, "command")
    if command and "path" not in entry.nodes and "path" not in entry.misspelt:
        bots = _find_installed(entry, command)
    elif bot := stock_bot(entry.get("path", str, ""), folder):
        if game and (cause := why_not_in_stock(bot, game)):
            entry.mistakes.add(entry.nodes["path"].line, cause)
            return []
        bots = [bot]
    else:
        bots = [bot._replace(command=command) for bot in _find_on_disk(entry, folder)]
    bots = _with_names(bots, entry)
    args = _read_arguments(entry)
    env = read_env(entry)
    time = _read_own_time(entry)
    has_own_protocol = "protocol" in entry.nodes
    if has_own_protocol and read_engine(entry, division_engine).protocol != "uci":
        for key in entry.nodes.keys() & {"nodes", "depth"}:
            entry.complain(key, "only a UCI engine has such a limit")
    qualifies = entry.get("qualifies", parse_switch, True)
    is_shared = entry.get("share", parse_switch, False)
    allowance = read_allowance(entry, bots)
    return [
        bot._replace(
            args=args,
            env=env,
            time=time,
            has_own_protocol=has_own_protocol,
            qualifies=qualifies,
            is_shared=is_shared,
            allowance=allowance,
        )
        for bot in with_bot_settings(bots, entry, folder, division_engine)
    ]


def _read_own_time(entry: Fields) -> TimeControl | None:
    """Return the time control that a bot has in place of its division's, if it has one."""
    time = entry.get("time", parse_time, None)
    margin_ms = entry.get("time_margin", parse_margin, None)
    if margin_ms is not None and "time" not in entry.nodes:
        entry.complain("time_margin", "a bot with its own margin needs its own `time` too")
    return time._replace(margin_ms=margin_ms) if time else None


def with_bot_settings(
    bots: Sequence[BotSource], fields: Fields, folder: Path, default_engine: Engine
) -> list[BotSource]:
    """Give `bots` the settings that both a league file's entry and a command's flags can hold."""
    engine = read_engine(fields, default_engine)
    mounts = _read_mounts(fields, folder)
    network = fields.get("network", parse_switch, False)
    secrets = read_secrets(fields)
    make = read_make(fields)
    harness = read_harness(fields, folder)
    return [
        bot
        if is_stock(bot)  # Flags and a division's keys are meant for the user's own bots.
        else bot._replace(
            engine=engine,
            mounts=mounts,
            network=network,
            secrets=secrets,
            make=make,
            harness=None if bot.is_installed else harness,
        )
        for bot in bots
    ]


def _find_on_disk(entry: Fields, folder: Path) -> list[BotSource]:
    """Return the bots that an entry's `path` names: a file, a folder, a glob or PATH@REV."""
    if not (text := entry.get("path", str, "")):
        return []
    is_glob = bot_paths.is_glob(text, folder)
    in_harness = "harness" in entry.nodes
    as_data = in_harness or "command" in entry.nodes
    try:
        if not is_glob and (bot := revision_in(text, folder)):
            check_revision(bot)
            return [bot_paths.named_as_data(bot) if as_data else bot]
        matches = bot_paths.expand(text, folder, in_harness=in_harness, as_data=as_data)
    except (ValueError, ArenaError) as error:
        entry.mistakes.add(entry.nodes["path"].line, str(error))
        return []
    return [BotSource(name=name, path=path, is_exact=not is_glob) for name, path in matches]


def _find_installed(entry: Fields, command: Command) -> list[BotSource]:
    """Return the installed program that an entry's `command` runs, or no bot if there is none."""
    try:
        return [installed_bot(command)]
    except ValueError as error:
        entry.complain("command", str(error))
        return []


def installed_bot(command: Command) -> BotSource:
    """Return the bot that runs an installed program. Raise ValueError if there is none."""
    name, words = installed_command(command)
    return BotSource(name=name, path=Path(words[0]), command=words, is_installed=True)


def _with_names(bots: list[BotSource], entry: Fields) -> list[BotSource]:
    """Give an entry's bot the entry's `name` and `label`, which several bots cannot share."""
    name = entry.get("name", parse_name, None)
    label = entry.get("label", parse_name, "")
    if (name or label) and len(bots) > 1:
        key = "name" if name else "label"
        entry.complain(key, "one name cannot serve a glob that matches several bots")
        return bots
    return [bot._replace(name=name or bot.name, label=label) for bot in bots]


def _read_command(fields: Fields, key: str) -> Command | None:
    """Return a command that is written either as a list of words or as a line for the shell."""
    if key in fields.nodes and isinstance(fields.nodes[key].value, list):
        return fields.texts(key) or None
    return fields.get(key, str.strip, None) or None


def _read_arguments(entry: Fields) -> tuple[str, ...]:
    """Return `args`, which is either a list or a line that is split as a shell would split it."""
    if "args" in entry.nodes and isinstance(entry.nodes["args"].value, str):
        return tuple(entry.get("args", system.split_words, ()))
    return entry.texts("args")


def _read_mounts(fields: Fields, folder: Path) -> tuple[Path, ...]:
    """Return the files and folders that a bot may read, without blank or repeated items."""
    mounts = []
    for node in fields.items("mounts"):
        try:
            if text := text_of(node).strip():
                mounts.append(checked_mount(bot_paths.checked_path(text, folder)))
        except ValueError as error:
            fields.complain("mounts", str(error), node)
    return tuple(dict.fromkeys(mounts))


def with_bot_file(source: BotSource) -> BotSource:
    """Complete a bot from its `bot.yaml`, if it has one. Raise BotError if that file is wrong.

    The protocol is then settled, so options become `--NAME VALUE` arguments unless it is UCI.
    """
    return with_options_as_arguments(apply_bot_file(source))


def with_options_as_arguments(source: BotSource) -> BotSource:
    """Turn a bot's options into `--NAME VALUE` arguments, unless its protocol is UCI."""
    if source.engine.protocol == "uci":
        return source
    args = [word for name, value in source.engine.options for word in (f"--{name}", value)]
    engine = Engine(protocol=source.engine.protocol)
    return source._replace(args=(*source.args, *args), engine=engine)


def apply_bot_file(source: BotSource) -> BotSource:
    """Take a bot's build from its `bot.yaml`, and its command and protocol unless it has them."""
    path = source.path / BOT_FILE
    if not os.path.isfile(path):
        return source
    if path.is_symlink():  # Its error messages would quote whatever it points to.
        raise BotError(Problem(kind="start", cause=f"its {BOT_FILE} is a link"))
    mistakes = FileMistakes(path)
    try:
        root = mistakes.read_file()
        if isinstance(root.value, dict) and "secrets" in root.value:
            del root.value["secrets"]  # It would otherwise be called an unknown key as well.
            mistakes.add(root.key_lines["secrets"], _SECRETS_IN_BOT_FILE)
        fields = checked_fields(root, BOT_FILE, _BOT_FILE_KEYS, mistakes)
        command = source.command or _read_command(fields, "command")
        build = _read_command(fields, "build")
        if not command and "command" not in fields.misspelt:
            mistakes.add(fields.line, "`command` is missing: how to run the bot")
        protocol = fields.get("protocol", parse_protocol, None)
        mistakes.raise_if_any()
    except ArenaError as error:
        quote = str(error).replace(str(path), BOT_FILE)
        problem = Problem(kind="start", cause=f"its {BOT_FILE} is wrong", quote=quote)
        raise BotError(problem) from None
    if protocol and not source.has_own_protocol:
        source = source._replace(engine=source.engine._replace(protocol=protocol))
    return source._replace(command=command, build=build)
