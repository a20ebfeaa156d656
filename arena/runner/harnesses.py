"""This module reads a harness once, and fits each of its entries to that copy."""

import re
import tempfile
from collections.abc import Callable
from pathlib import Path, PurePosixPath

from arena.common.errors import HarnessError
from arena.common.text import listed, one_line
from arena.config.bots import apply_bot_file, with_options_as_arguments
from arena.config.revisions import checked_out
from arena.handins.fitting import Fitted, Harnesses, fit_for_storing
from arena.handins.limits import read_hand_in
from arena.handins.programs import unwrap
from arena.process.files import copy_files, hash_of, list_files, reading
from arena.process.forms import spell_command
from arena.process.staging import ASIDE, refuse_linked_submission, stage
from arena.process.variables import ENTRY_VARIABLE
from arena.records.bots import Bot, BotSource, Engine, Harness, HarnessCopy
from arena.records.games import BotError

_MAX_SEARCHED_BYTES = 2**20


def copy_harness(harness: Harness, copies: Path) -> HarnessCopy:
    """Copy a harness into `copies`. Raise HarnessError if it is no bot, so no entry is blamed."""
    # The protocol stays empty unless the harness's bot.yaml names one.
    source = BotSource(
        name=harness.name,
        path=harness.path,
        revision=harness.revision,
        is_exact=True,
        engine=Engine(protocol=""),
    )
    try:
        if source.revision:
            source = checked_out(source, copies)
        source = apply_bot_file(unwrap(_without_private(source, harness, copies), copies))
        bot = stage(source, copies)
    except BotError as error:
        problem = error.problem
        message = f"{harness.place}: {harness.name} cannot be used: {problem.detail}"
        raise HarnessError(f"{message}\n{problem.hint}".strip()) from None
    folder = (copies / bot.files).absolute()
    return HarnessCopy(
        named=harness,
        folder=folder,
        hashes={name: hash_of(file) for name, file in list_files(folder).items()},
        command=bot.command,
        build=bot.build,
        protocol=source.engine.protocol,
        neighbours=bot.neighbours or (),
    )


def _without_private(source: BotSource, harness: Harness, scratch: Path) -> BotSource:
    """Return a harness's source, as a new folder if it holds files that no bot may have."""
    if not harness.private:
        return source
    root = harness.path.resolve()
    private = {source.path.resolve() / path.relative_to(root) for path in harness.private}
    folder = Path(tempfile.mkdtemp(dir=scratch))
    with reading():
        copy_files(list_files(source.path, [], without=private), folder)
    return source._replace(path=folder)


def warning_of_shared_folder(harness: Harness) -> str:
    """Return the warning for a harness whose folder also holds the league's own files."""
    names = listed([path.name for path in harness.private])
    return (
        f"{harness.place}: its bots get every file in {harness.name}/ but {names}, and any new"
        " file there changes them all; give the harness a folder of its own"
    )


def is_entry_named(bot: Bot, copies: Path) -> bool:
    """Tell whether a bot's harness seems to load the entry's file, by its name or its variable."""
    assert bot.fitting
    entry = PurePosixPath(bot.fitting.entry)
    if bot.fitting.template:
        return True
    if not entry.name:
        return False
    by_name = "" if entry.is_relative_to(ASIDE) else f"|{_mention_of(entry)}"
    mention = re.compile(ENTRY_VARIABLE + by_name, re.MULTILINE)
    files = [copies / bot.files / name for name in bot.fitting.harness_files]
    texts = (
        file.read_text("utf-8", errors="replace")
        for file in files
        if file.stat().st_size < _MAX_SEARCHED_BYTES
    )
    return any(map(mention.search, texts))


def _mention_of(entry: PurePosixPath) -> str:
    """Return a pattern for the code that loads a file.

    A Python module's bare name is not enough, since a word such as `agent` is common in prose.
    """
    word = rf"\b{re.escape(entry.stem)}\b"
    if entry.suffix != ".py":
        return word
    ways_to_load = (
        rf"^[ \t]*(from \S+ )?import [^#\n]*{word}",  # import os, agent
        rf"\bfrom \S*{word}\S* import",  # from agent import choose
        rf"import {word}",  # try: import agent
        rf"{word}(\.py|['\"])",  # run_path("agent.py"), import_module("agent")
        rf"-m {word}",  # python -m agent
    )
    return "|".join(ways_to_load)


def warning_of_unused_entry(bot: Bot, harness: Harness, copies: Path) -> str:
    """Return a warning if a file of the harness's may play in the entry's place, or else ""."""
    assert bot.fitting
    suffix = PurePosixPath(bot.fitting.entry).suffix
    command = spell_command(bot.command)
    rivals = [name for name in bot.fitting.harness_files if name.endswith(suffix)]
    # The harness's own program is no template.
    rivals = [name for name in rivals if name not in command.split()]
    if not (suffix and rivals) or ENTRY_VARIABLE in command or is_entry_named(bot, copies):
        return ""
    return (
        f"{harness.place}: {harness.name} does not seem to load {harness.hand_in or 'an entry'},"
        f" so its own files may play instead; name its template with `hand_in` (--hand-in), such"
        f" as {rivals[0]}, or have it read {ENTRY_VARIABLE}"
    )


def fit_source(
    source: BotSource, harnesses: Harnesses, scratch: Path, note: Callable[[str], None]
) -> Fitted | None:
    """Fit a copy of a bot's files as `fit_for_storing` does, under the limits for hand-ins."""
    refuse_linked_submission(source)
    folder = Path(tempfile.mkdtemp(dir=scratch)).absolute() / "files"
    private = {source.withheld.resolve()} if source.withheld else set()
    with reading():
        copy_files(list_files(source.path, [], without=private), folder)
    fitted = read_hand_in(fit_for_storing, folder, harnesses)
    for text in fitted.notes if fitted else ():
        note(one_line(f"{source.name}: {text}"))
    return fitted


def stage_fitted(source: BotSource, folder: Path, harness: HarnessCopy, copies: Path) -> Bot:
    """Stage the fitted entry in `folder` with its harness, under the settings of `source`."""
    if (harness.named.path / harness.hand_in).resolve().is_relative_to(source.path.resolve()):
        # An author who works in the harness's folder has made the template their entry.
        hashes = {name: text for name, text in harness.hashes.items() if name != harness.hand_in}
        harness = harness._replace(hashes=hashes)
    if harness.protocol and not source.has_own_protocol:
        source = source._replace(engine=source.engine._replace(protocol=harness.protocol))
    return stage(with_options_as_arguments(source._replace(path=folder)), copies, harness)
