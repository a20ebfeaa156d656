"""This module reads a harness once, and fits each of its entries to that copy."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from arena.common.errors import ArenaError
from arena.common.text import one_line
from arena.config.bots import apply_bot_file
from arena.config.revisions import checked_out
from arena.handins.fitting import Fitted, fit
from arena.handins.limits import read_hand_in
from arena.handins.programs import unwrap
from arena.process.files import copy_files, hash_of, list_files, reading
from arena.process.staging import stage
from arena.records.games import BotError
from arena.records.terms import BotSource, Engine, Harness, HarnessCopy


def copy_harness(harness: Harness, copies: Path) -> HarnessCopy:
    """Copy a harness into `copies`. Raise ArenaError if it is no bot, so no entry is blamed."""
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
        raise ArenaError(f"{message}\n{problem.hint}".strip()) from None
    folder = (copies / bot.files).absolute()
    return HarnessCopy(
        named=harness,
        folder=folder,
        hashes={name: hash_of(file) for name, file in list_files(folder).items()},
        command=bot.command,
        build=bot.build,
        protocol=source.engine.protocol,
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


def fit_source(
    source: BotSource, harness: HarnessCopy, scratch: Path, note: Callable[[str], None]
) -> Fitted | None:
    """Fit a copy of a bot's files to its harness under the limits, as `fit` does."""
    folder = Path(tempfile.mkdtemp(dir=scratch)).absolute() / "files"
    private = {source.withheld.resolve()} if source.withheld else set()
    with reading():
        copy_files(list_files(source.path, [], without=private), folder)
    fitted = read_hand_in(fit, folder, harness)
    for text in fitted.notes if fitted else ():
        note(one_line(f"{source.name}: {text}"))
    return fitted
