"""`PATH@REV` names a bot as a checkout of a git revision would hold it."""

import os
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from arena.common.errors import ArenaError
from arena.common.housekeeping import LITTER
from arena.common.out_folder import RESULTS
from arena.config.bot_paths import default_name, locate
from arena.process import system
from arena.records.bots import BotSource

_SETTINGS = ("-c", "core.sparseCheckout=false", "-c", "core.longpaths=true")
_LINK_MODE = "120000"
_SUBMODULE_MODE = "160000"
# Git sets these for a hook. They would lead to the caller's repository in place of the bot's.
_CALLERS_REPOSITORY = "GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_PREFIX GIT_COMMON_DIR".split()


class _GitError(Exception):
    """Git could not do what it was asked. The message is the cause."""


class _IndexEntry(NamedTuple):
    """This is one file, link or submodule of a revision."""

    mode: str
    object_id: str  # A submodule's is that of its commit.
    name: str


def revision_in(text: str, folder: Path) -> BotSource | None:
    """Return the bot that `text` names as PATH@REV, or None if it has no @ or names a file."""
    text = text.strip()
    if "@" not in text or os.path.exists(locate(text, folder)):
        return None
    # A path and a revision (HEAD@{1}) may each hold an @ of their own.
    splits = [
        (locate(text[:index], folder), text[index + 1 :])
        for index, character in enumerate(text)
        if character == "@"
    ]
    existing = [(path, revision) for path, revision in splits if os.path.exists(path)]
    path, revision = (existing or splits)[0]
    if not revision:
        raise ArenaError(f"{text!r} names no revision after its @")
    path = Path(os.path.abspath(path))
    name = f"{default_name(path)}@{revision}"
    return BotSource(name=name, path=path, is_exact=True, revision=revision)


def checked_out(source: BotSource, scratch: Path) -> BotSource:
    """Write a bot's revision under `scratch`, and return it as an ordinary bot that lies there.

    Raise ArenaError if git cannot provide it.
    """
    named = source.path
    cause = f"{named.name} is not in git at {source.revision!r}; commit it first"
    # A link that git holds is followed as it was at the revision, and any other as it is on disk.
    for path in dict.fromkeys((named.parent.resolve() / named.name, named.resolve())):
        try:
            if bot := _check_out_bot(source, path, scratch):
                return bot
        except _GitError as error:
            cause = f"cannot get {named.name} as of {source.revision!r} from git: {error}"
    raise ArenaError(cause)


def commit_of(path: Path, revision: str) -> str:
    """Return what a revision of `path` stands for just now, or "" if git cannot tell."""
    folder = next(folder for folder in (path, *path.parents) if folder.is_dir())
    try:
        return _git(folder, "rev-parse", "--verify", "--end-of-options", revision)
    except _GitError:
        return ""


def check_revision(source: BotSource) -> None:
    """Raise ArenaError unless git can provide the bot's revision."""
    with tempfile.TemporaryDirectory() as scratch:
        checked_out(source, Path(scratch))


def _check_out_bot(source: BotSource, path: Path, scratch: Path) -> BotSource | None:
    """Check out `path` at the bot's revision. Return None if the revision does not hold it."""
    is_folder = path.is_dir() and not path.is_symlink()
    folder = path if is_folder else next(parent for parent in path.parents if parent.is_dir())
    # Git is asked for relative paths, since MSYS2's git writes C:\ as /c/.
    tree = (folder / _git(folder, "rev-parse", "--show-cdup")).resolve()
    git_dir = (tree / _git(tree, "rev-parse", "--git-dir")).resolve()
    # A temporary folder may be named through a link, or by a short name such as RUNNER~1.
    copy = Path(tempfile.mkdtemp(dir=scratch)).resolve() / tree.name
    bot_path = _check_out(git_dir, tree, source.revision, copy, copy / path.relative_to(tree))
    if not (bot_path.is_relative_to(copy) and bot_path.exists()):
        return None
    untracked = _git(folder, "ls-files", "-oz", "--directory").split("\0") if is_folder else []
    not_in_git = tuple(
        name
        for name in untracked
        if not (bot_path / name).exists()
        and LITTER.isdisjoint(Path(name).parts)
        and not (folder / name / RESULTS).exists()  # No copy of a bot has an output folder.
    )
    return source._replace(path=bot_path, revision="", not_in_git=not_in_git, in_working_tree=path)


def _check_out(git_dir: Path, tree: Path, revision: str, copy: Path, wanted: Path) -> Path:
    """Write the part of a revision that `wanted` needs into `copy`, through git's own filters.

    `wanted` is a path in `copy`, and the result is where it leads once links are followed.
    `tree` is the user's working tree, which stays as it is, like its index.
    """
    copy.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as index_folder:
        variables = {
            "GIT_DIR": str(git_dir),
            "GIT_WORK_TREE": str(copy),
            "GIT_INDEX_FILE": f"{index_folder}/index",
        }

        def git(*words: str, stdin: str = "") -> str:
            """Run git on the copy, with the temporary index, and return what it prints."""
            return _git(copy, *words, stdin=stdin, **variables)

        def write(names: list[str]) -> None:
            """Write the revision's files with these names into the copy."""
            git("checkout-index", "-fz", "--stdin", stdin="".join(f"{name}\0" for name in names))

        git("read-tree", git("rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}"))
        entries = [_parse_entry(line) for line in git("ls-files", "-sz").split("\0") if line]
        # Links are written first, since they decide where `wanted` leads.
        write([entry.name for entry in entries if entry.mode == _LINK_MODE])
        wanted = Path(os.path.realpath(wanted))
        write([entry.name for entry in entries if (copy / entry.name).is_relative_to(wanted)])
        for entry in entries:
            module = copy / entry.name
            overlaps = module.is_relative_to(wanted) or wanted.is_relative_to(module)
            if entry.mode == _SUBMODULE_MODE and overlaps:
                repository = _submodule_repository(git_dir, tree, entry.name, entry.object_id)
                part = wanted if wanted.is_relative_to(module) else module
                _check_out(repository, tree / entry.name, entry.object_id, module, part)
    return Path(os.path.realpath(wanted))


def _parse_entry(line: str) -> _IndexEntry:
    """Parse one line of `git ls-files --stage`."""
    details, _, name = line.partition("\t")
    mode, object_id, _ = details.split()
    return _IndexEntry(mode=mode, object_id=object_id, name=name)


def _submodule_repository(git_dir: Path, tree: Path, name: str, commit: str) -> Path:
    """Find a repository with a submodule's commit: the present one, or any that git has kept."""
    kept = [head.parent for head in git_dir.glob("modules/**/HEAD")]
    for repository in (tree / name / ".git", *kept):
        variables = {"GIT_DIR": str(repository), "GIT_WORK_TREE": str(git_dir)}
        try:
            _git(git_dir, "cat-file", "-e", commit, **variables)
        except _GitError:
            continue
        return repository
    raise _GitError(
        f"the submodule {name} is needed at commit {commit[:10]}, which is not here;"
        " run `git submodule update --init --recursive`, and `git fetch` in it"
    )


def _git(folder: Path, *words: str, stdin: str = "", **variables: str) -> str:
    """Run git in `folder` with extra environment `variables`, and return what it prints."""
    env = {key: value for key, value in os.environ.items() if key not in _CALLERS_REPOSITORY}
    env["MSYS"] = "noglob"  # MSYS2's git would otherwise take the braces out of its arguments.
    if not (git := system.find_program("git")):
        raise _GitError("it is not installed")
    command = [os.path.abspath(git), "--literal-pathspecs", *_SETTINGS, *words]
    process = subprocess.run(
        command, cwd=folder, env=env | variables, input=os.fsencode(stdin), capture_output=True
    )
    if process.returncode:
        raise _GitError(process.stderr.decode(errors="replace").strip().removeprefix("fatal: "))
    return os.fsdecode(process.stdout).removesuffix("\n").removesuffix("\0")
