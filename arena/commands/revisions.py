"""`PATH@REV`: a bot as it was at a git revision."""

import os
import subprocess
import tempfile
from pathlib import Path

from arena.commands.arguments import bot_at
from arena.config.bot_paths import default_name
from arena.errors import ArenaError
from arena.records.terms import BotSource

_LINK, _EXECUTABLE = b"120000", b"100755"


def bot_or_revision(text: str, scratch: Path) -> BotSource:
    """The bot that `text` names. One from git is written under `scratch`."""
    if os.path.exists(text) or "@" not in text:
        return bot_at(text)
    # A path and a revision (HEAD@{1}) may each hold an @ of their own.
    splits = [(text[:at], text[at + 1 :]) for at, letter in enumerate(text) if letter == "@"]
    name, revision = next((one for one in splits if os.path.exists(one[0])), splits[0])
    path = Path(os.path.realpath(os.path.expanduser(name)))
    folder = path if path.is_dir() else next(one for one in path.parents if one.is_dir())

    def git(*words: str) -> bytes:
        try:
            done = subprocess.run(
                ["git", "--literal-pathspecs", *words], cwd=folder, capture_output=True
            )
        except FileNotFoundError:
            raise ArenaError(f"{text} needs git, which is not installed") from None
        if done.returncode:
            complaint = done.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
            raise ArenaError(f"cannot get {name} as of {revision!r} from git: {complaint}")
        return done.stdout

    within = path.relative_to(folder)
    listing = git("ls-tree", "-r", "-z", "--end-of-options", revision, str(within))
    if not listing:
        raise ArenaError(f"{name} is not in git at {revision!r}; commit it first")
    copy = Path(tempfile.mkdtemp(dir=scratch)) / folder.name
    for entry in listing.rstrip(b"\0").split(b"\0"):
        about, _, file_name = entry.partition(b"\t")
        mode, kind, blob = about.split()
        file = copy / os.fsdecode(file_name)
        if kind != b"blob" or not Path(os.path.realpath(file)).is_relative_to(copy):
            continue
        contents = git("cat-file", "blob", blob.decode())
        file.parent.mkdir(parents=True, exist_ok=True)
        if mode == _LINK:
            file.symlink_to(os.fsdecode(contents))
        else:
            file.write_bytes(contents)
            file.chmod(0o755 if mode == _EXECUTABLE else 0o644)
    return BotSource(f"{default_name(copy / within)}@{revision}", copy / within)
