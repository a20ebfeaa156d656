"""Staging takes the copy of a bot that a run will use, and works out the bot's version.

Stored games know a bot by its version, so what is hashed here may never change. A new term may
join a hash only when it is not at its default.
"""

import os
import tempfile
from hashlib import sha256
from itertools import islice
from json import dumps
from pathlib import Path

from arena.process.clashes import Clashes
from arena.process.files import (
    copy_files,
    has_same_text,
    hash_of,
    is_link,
    link_files,
    list_files,
    move_into_place,
    reading,
    refusal,
)
from arena.process.forms import default_commands
from arena.process.makefiles import files_named_in, require_makefile
from arena.process.model_bots import PROMPT_FILE, take_prompt
from arena.process.mounts import hash_mounts
from arena.records.bots import Bot, BotSource, Engine, Fitting, HarnessCopy, HiddenText
from arena.records.games import BotError

_MAX_NEIGHBOURS = 200
_PROSE_SUFFIXES = (".md", ".rst", ".pdf", ".doc", ".docx", ".odt")
ASIDE = ".entry"  # The folder for a lone file whose name the harness needs.


def digest(*parts: object) -> str:
    """Return a short hash of any values that JSON can hold."""
    return sha256(dumps(parts).encode()).hexdigest()[:24]


def stage(source: BotSource, copies: Path, harness: HarnessCopy | None = None) -> Bot:
    """Copy a bot to the folder `copies / bot.files`, and return it with its version.

    With a `harness`, the source's path is the folder of an entry that has been fitted to it.
    Raise BotError if it cannot be read, is over a limit, or has no form that arena can run.
    """
    refuse_linked_submission(source)
    if harness:
        bot = _stage_in_harness(source, harness, copies)
    elif source.is_installed:
        bot = _stage_installed(source, copies)
    else:
        bot = _stage_files(source, copies)
    if source.make:
        require_makefile(bot)
        bot = bot._replace(version=digest(bot.version, "make", source.make), make=source.make)
        mounted = dict.fromkeys([*source.mounts, *files_named_in(source.make)])
        source = source._replace(mounts=tuple(mounted))
    if source.secrets:
        secrets = tuple((name, HiddenText(os.environ.get(name, ""))) for name in source.secrets)
        version = digest(bot.version, "secrets", sorted(source.secrets))
        bot = bot._replace(version=version, secrets=secrets)
    if not (source.mounts or source.network):
        return bot
    mounts = hash_mounts(source.mounts, source.withheld)
    version = digest(bot.version, sorted(contents for _, contents in mounts), source.network)
    return bot._replace(version=version, mounts=mounts, network=source.network)


def refuse_linked_submission(source: BotSource) -> None:
    """Raise BotError if a submission is a link, which could lead to anybody's files."""
    if source.submitted and is_link(source.path):
        raise refusal("a submission may not be a link")


def _stage_installed(source: BotSource, copies: Path) -> Bot:
    """Stage an installed program, whose copy is an empty folder to run in.

    The program stays where it is, since it may find its libraries and its data from there.
    """
    assert source.command
    draft = Path(tempfile.mkdtemp(dir=copies))
    with reading():
        program_hash = hash_of(source.path)
    copy_name = digest(copy_files({}, draft))
    move_into_place(draft, copies / copy_name)
    return Bot(
        name=source.name,
        version=digest(program_hash, source.command[1:], *_settings_to_hash(source)),
        files=copy_name,
        command=source.command,
        build=None,
        args=source.args,
        env=source.env,
        time=source.time,
        neighbours=None,
        engine=source.engine,
        installed=(str(source.path), program_hash),
        restarts=source.restarts,
        guessed_mounts=source.guessed_mounts,
    )


def _stage_files(source: BotSource, copies: Path) -> Bot:
    """Stage a bot that is a file or a folder, by copying it to a folder named by its content."""
    path = source.path
    source, prompt = take_prompt(source)
    draft = Path(tempfile.mkdtemp(dir=copies))
    with reading():
        files, skipped = _files_to_copy(path)
        if prompt:
            files[PROMPT_FILE] = prompt
        if source.command:
            command, build = source.command, source.build
        else:
            command, build = default_commands(path)
        # The file with the league's secrets is part of the version, but not of the copy.
        withheld = {
            name: hash_of(file)
            for name, file in files.items()
            if source.withheld and file.samefile(source.withheld)
        }
        copied = copy_files({name: files[name] for name in files if name not in withheld}, draft)
        neighbours = None if path.is_dir() else _neighbours_of(source.in_working_tree or path)
    copy_name = digest(copied)
    move_into_place(draft, copies / copy_name)
    hashes = {name: withheld.get(name) or copied[name] for name in files}
    if path.is_dir() or source.command:
        content: tuple[object, ...] = (hashes, command, build)
    else:  # Renaming a lone file, like moving it, must not change its version.
        content = (hashes[path.name], path.suffix.lower())
        content += (hashes[PROMPT_FILE],) if prompt else ()
    return Bot(
        name=source.name,
        version=digest(content, *_settings_to_hash(source)),
        files=copy_name,
        command=command,
        build=build,
        args=source.args,
        env=source.env,
        time=source.time,
        neighbours=neighbours,
        not_in_git=source.not_in_git,
        skipped=tuple(skipped),
        engine=source.engine,
    )


def _stage_in_harness(source: BotSource, harness: HarnessCopy, copies: Path) -> Bot:
    """Stage a fitted entry, with its harness's files laid over it."""
    laid_over = {name: text for name, text in harness.hashes.items() if name != harness.hand_in}
    draft = Path(tempfile.mkdtemp(dir=copies))
    with reading():
        files, entry = _placed(list_files(source.path), harness)
        own = copy_files(files, draft)
    if taken := [name for name in laid_over if name not in own and (draft / name).exists()]:
        cause = f"it has a name that this system cannot tell from the harness's {taken[0]}"
        raise refusal(cause, hint="Rename its file, since capitals make no difference here.")
    link_files({name: harness.folder / name for name in laid_over}, draft)
    fitting = Fitting(
        harness=harness.named.name,
        harness_version=digest(laid_over, harness.command, harness.build, harness.hand_in),
        harness_files=tuple(laid_over),
        entry=entry,
        is_template=harness.template is not None and has_same_text(draft / entry, harness.template),
        has_own_command=bool(source.command),
        template=harness.template,
        has_hand_in=bool(harness.hand_in),
        harness_neighbours=harness.neighbours,
    )
    # A cluster's worker checks this name against the files, in the order in which they are listed.
    copy_name = digest(dict(sorted((own | laid_over).items(), key=lambda item: item[0].split("/"))))
    move_into_place(draft, copies / copy_name)
    # Renaming a lone file must not change its version here either.
    content = (own[entry], Path(entry).suffix.lower()) if list(own) == [entry] else own
    return Bot(
        name=source.name,
        version=digest(
            fitting.harness_version, content, source.command, *_settings_to_hash(source)
        ),
        files=copy_name,
        command=source.command or harness.command,
        build=harness.build,
        args=source.args,
        env=source.env,
        time=source.time,
        neighbours=None,
        not_in_git=source.not_in_git,
        engine=source.engine,
        fitting=fitting,
    )


def is_report(name: str) -> bool:
    """Tell whether a file in an entry is for people to read, and not for its harness."""
    return Path(name).suffix.lower() in _PROSE_SUFFIXES


def _placed(files: dict[str, Path], harness: HarnessCopy) -> tuple[dict[str, Path], str]:
    """Return a fitted entry's files by their names in the copy, and the entry's own path there."""
    if harness.hand_in:
        return files, harness.hand_in
    if len(files) > 1:
        work = [name for name in files if not is_report(name)]
        return files, work[0] if len(work) == 1 else "."
    ((name, file),) = files.items()
    is_alike = name.lower() in {other.partition("/")[0].lower() for other in harness.hashes}
    if is_alike or Clashes(harness.hashes).reason(name):  # The harness must still reach it.
        name = f"{ASIDE}/{name}"
    return {name: file}, name


def _files_to_copy(path: Path) -> tuple[dict[str, Path], list[str]]:
    """Return a bot's files by name, and the virtual environments that had to be left out.

    Leaving a virtual environment out changes the bot's version, so it happens only if the bot
    would otherwise be refused.
    """
    skipped: list[str] = []
    try:
        files = list_files(path)
    except BotError:
        files = list_files(path, skipped)
    return files, skipped


def _neighbours_of(path: Path) -> tuple[str, ...]:
    """Return the names that lie beside a one-file bot.

    They are not copied, and knowing them lets a failed import be explained.
    """
    entries = islice(path.parent.glob("*"), _MAX_NEIGHBOURS)
    return tuple(entry.name for entry in entries if entry != path)


def _settings_to_hash(source: BotSource) -> list[object]:
    """Return the settings that are part of a bot's version: its arguments, env and engine."""
    settings: list[object] = [source.args, sorted(source.env)]
    if source.engine != Engine():
        settings.append(source.engine._replace(options=tuple(sorted(source.engine.options))))
    return settings
