"""The bubblewrap command line that isolates a bot or its build."""

import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterable
from glob import glob
from pathlib import Path

BOT_FOLDER = "/bot"
LIBRARY_FOLDER = "/arena"
SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"
MAX_TASKS = 256  # Processes and threads together; a Java bot needs dozens.
TEMP_BYTES = 64 * 2**20

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
_SYSTEM_SETTINGS = ("/etc/alternatives", "/etc/ld.so.cache", "/etc/java*", "/etc/crypto-policies")
_SHARED = re.compile(r"/usr(/local)?(/(s?bin|lib\w*|include|share))?")  # Never private.
_DEVICES = ("null", "zero", "random", "urandom")
_DEVICE_LINKS = {
    "fd": "/proc/self/fd",
    "stdin": "/proc/self/fd/0",
    "stdout": "/proc/self/fd/1",
    "stderr": "/proc/self/fd/2",
    "shm": "/tmp",
}


def obstacle() -> str | None:
    """Why no sandbox can even be tried here, with the remedy."""
    if sys.platform != "linux":
        return "bubblewrap needs Linux; to run strangers' bots, use a Linux virtual machine"
    if not shutil.which("bwrap"):
        return "bubblewrap is not installed; install it (sudo apt install bubblewrap)"
    return None


def explain_failure(output: str) -> str:
    remedy = (
        "It must be version 0.8 or later, and allowed to create user namespaces: on Ubuntu 24.04,"
        " sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0; in Docker, --privileged"
    )
    return f"bubblewrap failed ({output.strip() or 'with no message'}). {remedy}"


def pick_user() -> int | None:
    """A user id for one sandbox when arena runs as root, whom no process limit binds."""
    return 2**30 + secrets.randbelow(2**29) if os.geteuid() == 0 else None


def command_prefix(
    folder: Path,
    library: Path,
    installs: Iterable[Path],
    private: Iterable[str],
    user: int | None,
    *,
    writable: bool,
    temp_bytes: int,
) -> list[str]:
    """The words that go before a command to run it in `folder`, isolated."""
    words = [str(shutil.which("bwrap")), "--die-with-parent", "--cap-drop", "ALL"]
    words += [f"--unshare-{space}" for space in ("pid", "net", "ipc", "uts", "cgroup-try")]
    words += ["--hostname", "arena"]
    if user is None:  # In a user namespace of its own, a bot could mount uncapped memory.
        words += ["--unshare-user", "--disable-userns"]
    else:
        words += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
    words += ["--perms", "1777", "--size", str(temp_bytes), "--tmpfs", "/tmp"]
    words += ["--proc", "/proc", "--dir", "/dev"]
    for device in _DEVICES:
        words += ["--dev-bind", f"/dev/{device}", f"/dev/{device}"]
    for name, target in _DEVICE_LINKS.items():
        words += ["--symlink", target, f"/dev/{name}"]
    words += _mounts(installs, [Path(path) for path in private if not _SHARED.fullmatch(path)])
    words += ["--ro-bind", str(library), LIBRARY_FOLDER]
    words += ["--bind" if writable else "--ro-bind", str(folder), BOT_FOLDER]
    words += ["--remount-ro", "/", "--chdir", BOT_FOLDER, "--"]
    if user is not None:
        words += ["setpriv", f"--reuid={user}", f"--regid={user}", "--clear-groups"]
        words += ["--inh-caps=-all", "--"]
    return words


def _mounts(installs: Iterable[Path], private: list[Path]) -> list[str]:
    """Show the system and `installs` read-only, but no `private` folder that lies in them."""
    settings = [match for pattern in _SYSTEM_SETTINGS for match in glob(pattern)]
    wanted = {path for path in (*map(Path, (*_SYSTEM, *settings)), *installs) if path.exists()}
    words: list[str] = []
    shown: dict[Path, bool] = {}
    for path in sorted(wanted | {folder for folder in private if folder.is_dir()}):
        in_sight = next((shown[parent] for parent in path.parents if parent in shown), False)
        if in_sight == (path in wanted):
            continue
        shown[path] = path in wanted
        if path not in wanted:
            words += ["--tmpfs", str(path)]
            continue
        for parent in reversed(path.parents[:-1]):
            words += ["--dir", str(parent)]  # Folders made in passing start only their owner.
        if path.is_symlink() and (path.is_file() or str(path) in _SYSTEM):
            words += ["--symlink", str(path.readlink()), str(path)]
        else:
            words += ["--ro-bind", str(path), str(path)]
    for path in (path for path, visible in shown.items() if not visible):
        words += ["--remount-ro", str(path)]
    return words
