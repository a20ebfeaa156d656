"""`PATH@REV`: a bot as a checkout of a git revision would hold it."""

import os
import subprocess
import tempfile
from pathlib import Path

from arena.common.errors import ArenaError
from arena.common.housekeeping import LITTER
from arena.config.bot_paths import default_name, locate
from arena.records.terms import BotSource

_LINK, _SUBMODULE = "120000", "160000"
# Set for a hook, these would lead to the caller's repository in place of the bot's.
_CALLERS_REPOSITORY = "GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_PREFIX GIT_COMMON_DIR".split()


class _GitError(Exception):
    pass


def _git(folder: Path, *words: str, given: str = "", **variables: str) -> str:
    env = {key: value for key, value in os.environ.items() if key not in _CALLERS_REPOSITORY}
    command = ["git", "--literal-pathspecs", "-c", "core.sparseCheckout=false", *words]
    try:
        done = subprocess.run(
            command, cwd=folder, env=env | variables, input=os.fsencode(given), capture_output=True
        )
    except FileNotFoundError:
        raise _GitError("it is not installed") from None
    if done.returncode:
        raise _GitError(done.stderr.decode(errors="replace").strip().removeprefix("fatal: "))
    return os.fsdecode(done.stdout).removesuffix("\n").removesuffix("\0")


def _check_out(git_dir: Path, tree: Path, revision: str, copy: Path, wanted: Path) -> Path:
    """Write what `wanted` needs into `copy`, through git's own filters, and return where it
    leads. `tree` is the working tree, which stays as it is, like its index."""
    copy.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as aside:
        place = {"GIT_DIR": str(git_dir), "GIT_WORK_TREE": str(copy)}
        place["GIT_INDEX_FILE"] = f"{aside}/index"

        def git(*words: str, given: str = "") -> str:
            return _git(copy, *words, given=given, **place)

        def write(names: list[str]) -> None:
            git("checkout-index", "-fz", "--stdin", given="".join(f"{name}\0" for name in names))

        git("read-tree", git("rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}"))
        entries = [entry.split("\t", 1) for entry in git("ls-files", "-sz").split("\0") if entry]
        write([name for about, name in entries if about.startswith(_LINK)])
        wanted = Path(os.path.realpath(wanted))
        write([name for _, name in entries if (copy / name).is_relative_to(wanted)])
        for about, name in entries:
            module = copy / name
            overlaps = module.is_relative_to(wanted) or wanted.is_relative_to(module)
            if about.startswith(_SUBMODULE) and overlaps:
                inner = _submodule(git_dir, tree, name, about.split()[1])
                _check_out(inner, tree / name, about.split()[1], module, max(module, wanted))
    return Path(os.path.realpath(wanted))


def _submodule(git_dir: Path, tree: Path, name: str, commit: str) -> Path:
    """The repository that has a submodule's commit: the present one, or any that git has kept."""
    kept = [head.parent for head in git_dir.glob("modules/**/HEAD")]
    for found in (tree / name / ".git", *kept):
        try:
            _git(git_dir, "cat-file", "-e", commit, GIT_DIR=str(found), GIT_WORK_TREE=str(git_dir))
        except _GitError:
            continue
        return found
    raise _GitError(
        f"the submodule {name} is needed at commit {commit[:10]}, which is not here;"
        " run `git submodule update --init --recursive`, and `git fetch` in it"
    )


def _as_of(source: BotSource, path: Path, scratch: Path) -> BotSource | None:
    own_folder = path.is_dir() and not path.is_symlink()
    folder = path if own_folder else next(one for one in path.parents if one.is_dir())
    tree = Path(_git(folder, "rev-parse", "--show-toplevel"))
    git_dir = Path(_git(folder, "rev-parse", "--absolute-git-dir"))
    copy = Path(tempfile.mkdtemp(dir=scratch)) / tree.name
    named = copy / path.relative_to(tree)
    found = _check_out(git_dir, tree, source.revision, copy, named)
    if not (found.is_relative_to(copy) and found.exists()):
        return None
    others = _git(folder, "ls-files", "-oz", "--directory").split("\0") if own_folder else []
    absent = [name for name in others if not (found / name).exists()]
    absent = [name for name in absent if LITTER.isdisjoint(Path(name).parts)]
    return source._replace(path=found, revision="", not_in_git=tuple(absent))


def revision_in(text: str, folder: Path) -> BotSource | None:
    """None unless `text` has an @, and names no file."""
    if "@" not in (text := text.strip()) or os.path.exists(locate(text, folder)):
        return None
    # A path and a revision (HEAD@{1}) may each hold an @ of their own.
    splits = [
        (locate(text[:at], folder), text[at + 1 :]) for at, one in enumerate(text) if one == "@"
    ]
    path, revision = next((one for one in splits if os.path.exists(one[0])), splits[0])
    if not revision:
        raise ArenaError(f"{text!r} names no revision after its @")
    path = Path(os.path.abspath(path))
    return BotSource(f"{default_name(path)}@{revision}", path, is_exact=True, revision=revision)


def checked_out(source: BotSource, scratch: Path) -> BotSource:
    """The same bot, written under `scratch`."""
    typed, revision = source.path, source.revision
    trouble = f"{typed.name} is not in git at {revision!r}; commit it first"
    # A link that git holds is followed as it was then; any other, as it is now.
    for path in dict.fromkeys((typed.parent.resolve() / typed.name, typed.resolve())):
        try:
            if found := _as_of(source, path, scratch):
                return found
        except _GitError as error:
            trouble = f"cannot get {typed.name} as of {revision!r} from git: {error}"
    raise ArenaError(trouble)


def check_revision(source: BotSource) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        checked_out(source, Path(scratch))
