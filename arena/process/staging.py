"""Taking the copy of a bot that a run will use, and working out its version."""

import tempfile
from hashlib import sha256
from itertools import islice
from json import dumps
from pathlib import Path

from arena.process.files import copy_files, hash_of, list_files, move_into_place, reading
from arena.process.forms import default_commands
from arena.process.mounts import hash_mounts
from arena.records.games import BotError, Problem
from arena.records.terms import Bot, BotSource, Engine

_MAX_NEIGHBOURS = 200


def digest(*parts: object) -> str:
    return sha256(dumps(parts).encode()).hexdigest()[:24]


def _unusual(engine: Engine) -> list[Engine]:
    return [] if engine == Engine() else [engine._replace(options=tuple(sorted(engine.options)))]


def _installed(source: BotSource, draft: Path) -> Bot:
    """It stays where it is, since it may find its libraries and its data from there."""
    assert source.command
    with reading():
        contents = hash_of(source.path)
    move_into_place(draft, draft.parent / digest(copy_files({}, draft)))
    version = digest(
        contents, source.command[1:], source.args, sorted(source.env), *_unusual(source.engine)
    )
    runs = (source.command, None, source.args, source.env, source.time, None)
    return Bot(
        source.name,
        version,
        digest({}),
        *runs,
        engine=source.engine,
        installed=(str(source.path), contents),
    )


def stage(source: BotSource, copies: Path) -> Bot:
    """Copy the bot to the folder `copies / bot.files`."""
    bot = _copied(source, copies)
    if not (source.mounts or source.network):
        return bot
    mounts = hash_mounts(source.mounts, source.withheld)
    version = digest(bot.version, sorted(contents for _, contents in mounts), source.network)
    return bot._replace(version=version, mounts=mounts, network=source.network)


def _copied(source: BotSource, copies: Path) -> Bot:
    path = source.path
    if source.submitted and path.is_symlink():
        raise BotError(Problem("start", "a submission may not be a link"))
    draft = Path(tempfile.mkdtemp(dir=copies))
    if source.is_installed:
        return _installed(source, draft)
    skipped: list[str] = []
    with reading():
        try:
            files = list_files(path)
        except BotError:  # Only then, since skipping an environment changes a bot's version.
            files = list_files(path, skipped)
        command, build = (
            (source.command, source.build) if source.command else default_commands(path)
        )
        secret = source.withheld
        withheld = {
            name: hash_of(file) for name, file in files.items() if secret and file.samefile(secret)
        }
        copied = copy_files({name: files[name] for name in files if name not in withheld}, draft)
        beside = islice(path.parent.iterdir(), _MAX_NEIGHBOURS)
        neighbours = None if path.is_dir() else tuple(n.name for n in beside if n != path)
    move_into_place(draft, copies / digest(copied))
    hashes = {name: withheld.get(name) or copied[name] for name in files}
    if path.is_dir() or source.command:
        identity: tuple[object, ...] = (hashes, command, build)
    else:  # What a lone file is called is part of where it lies.
        identity = (hashes[path.name], path.suffix.lower())
    version = digest(identity, source.args, sorted(source.env), *_unusual(source.engine))
    runs = (command, build, source.args, source.env, source.time)
    return Bot(
        source.name,
        version,
        digest(copied),
        *runs,
        neighbours,
        source.not_in_git,
        tuple(skipped),
        source.engine,
    )
