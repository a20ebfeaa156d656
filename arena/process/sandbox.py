"""The bubblewrap command line that isolates a bot or its build is put together here.

A sandbox starts with no files at all, and is shown only what the command needs.
"""

import os
import re
import secrets
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from glob import glob
from pathlib import Path

from arena.process import system
from arena.process.files import MAX_BYTES
from arena.process.own_folder import ORIGINAL, Layout

BOT_FOLDER = "/bot"  # A build runs here. For a bot, it is a link to `OWN_COPY`.
OWN_COPY = "/tmp/.bot"  # A bot runs here. The dot keeps it clear of the bot's own names in /tmp.
LIBRARY_FOLDER = "/arena"  # The path at which a bot sees the SDK.
_SEED = "/.seed"
_KAGGLE_FOLDER = "/kaggle_simulations"  # Kaggle's agents open their files under `agent` in here.
# No mount may lie in these.
OWN_FOLDERS = (BOT_FOLDER, OWN_COPY, ORIGINAL, _SEED, LIBRARY_FOLDER, "/proc", "/dev", "/sys")
SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"
MAX_TASKS = 256  # This counts processes and threads together. A Java bot needs dozens.
MAX_OPEN_FILES = 1024  # This is for each process. Pipes and sockets hold memory in the kernel.
TEMP_BYTES = 64 * 2**20

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
# Ordinary libraries read these. None of them is about the machine's users or its network.
_SYSTEM_SETTINGS = (
    "/etc/alternatives /etc/ld.so.cache /etc/java* /etc/crypto-policies /etc/localtime"
    " /etc/os-release /etc/fonts /etc/protocols /etc/services /etc/mono /etc/perl /etc/R"
    " /sys/devices/system/cpu"
).split()
# These are for finding hosts and checking their certificates. No private key lies there.
_NETWORK_SETTINGS = (
    "/etc/resolv.conf /etc/nsswitch.conf /etc/gai.conf /etc/ssl/certs /etc/ssl/cert.pem"
    " /etc/ssl/openssl.cnf /etc/ca-certificates /etc/pki/tls/certs /etc/pki/tls/cert.pem"
    " /etc/pki/ca-trust"
)
NETWORK_SETTINGS = tuple(map(Path, _NETWORK_SETTINGS.split()))
# Older releases of bubblewrap lack these options. Each is given with what a bot could then do.
_NEWER_OPTIONS = {
    "--size": "fill memory through its /tmp",
    "--disable-userns": "make user namespaces, and fill memory through those",
}
USER_NAME = "bot"
HOME = "/tmp"
CACHE = "/tmp/.cache"
# Programs need these folders, so they are shown even if a league lies directly in one.
_NEVER_HIDDEN = re.compile(r"/usr(/local)?(/(s?bin|lib\w*|include|share))?")
_DEVICES = ("null", "zero", "full", "random", "urandom")
_DEVICE_LINKS = {
    "fd": "/proc/self/fd",
    "stdin": "/proc/self/fd/0",
    "stdout": "/proc/self/fd/1",
    "stderr": "/proc/self/fd/2",
    "shm": "/tmp",  # Shared memory thus counts against the size of /tmp.
}


def obstacle() -> str | None:
    """Say why no sandbox can even be tried here, and the remedy. Return None if one can."""
    if sys.platform != "linux":
        linux = "WSL" if sys.platform == "win32" else "a Linux virtual machine"
        return f"bubblewrap needs Linux; to run strangers' bots, use {linux}"
    if not shutil.which("bwrap"):
        return "bubblewrap is not installed; install it (sudo apt install bubblewrap)"
    return None


def explain_failure(output: str) -> str:
    """Return a message that quotes what a failing bubblewrap printed, with the usual remedies."""
    remedy = (
        "It must be version 0.5 or later, and allowed to create user namespaces: on Ubuntu 24.04,"
        " sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0; in Docker, --privileged"
    )
    return f"bubblewrap failed ({output.strip() or 'with no message'}). {remedy}"


@cache
def _missing_options(bwrap: str | None) -> list[str]:
    """Return the newer options that the bubblewrap at this path does not have."""
    usage = subprocess.run([bwrap or "bwrap", "--help"], capture_output=True, text=True).stdout
    return [option for option in _NEWER_OPTIONS if option not in usage.split()]


def shortcomings(is_filtered: bool) -> list[str]:
    """Return warnings of what an old bubblewrap lets a bot do on this machine."""
    missing = _missing_options(shutil.which("bwrap"))
    if is_filtered:  # The filter of system calls refuses new namespaces by itself.
        missing = [option for option in missing if option != "--disable-userns"]
    if not missing:
        return []
    gaps = ", or ".join(_NEWER_OPTIONS[option] for option in missing)
    return [f"bubblewrap is older than 0.8, so a sandboxed bot can still {gaps}"]


def account_files(user: int | None, network: bool) -> dict[str, str]:
    """Return the text of a sandbox's passwd, group and hosts files, by name.

    Libraries look up their user, group and host there. The machine's own files would show too much.
    """
    if sys.platform != "linux":
        return {}
    uid = user or os.geteuid()
    gid = user or os.getegid()
    hosts = Path("/etc/hosts")
    known_hosts = hosts.read_text(errors="replace") if network and hosts.is_file() else ""
    return {
        "passwd": f"{USER_NAME}:x:{uid}:{gid}::{HOME}:/bin/sh\n",
        "group": f"{USER_NAME}:x:{gid}:\n",
        "hosts": f"127.0.0.1 localhost arena\n::1 localhost\n{known_hosts}",
    }


def pick_user() -> int | None:
    """Return a random user id for one sandbox if arena runs as root, and otherwise None.

    No limit on processes binds root, and bots that shared one user would share that limit.
    """
    return 2**30 + secrets.randbelow(2**29) if system.is_root() else None


def setup_commands(*, building: bool) -> str:
    """Return the shell commands that run in the sandbox just before a bot or a build.

    They cap processes and the size of a file. A bot also gets its own copy filled, and a cap on
    its open files.
    """
    limits = f"ulimit -u {MAX_TASKS}; ulimit -f {MAX_BYTES // 1024}"
    if building:
        return f"{{ {limits}; }} 2>/dev/null"
    fill = f"command -p cp -RP {_SEED}/. . || exit"
    return f"{fill}; {{ {limits}; ulimit -n {MAX_OPEN_FILES}; }} 2>/dev/null"


def command_prefix(
    folder: Path | Layout,
    library: Path,
    visible: Iterable[Path],
    private: Iterable[str],
    user: int | None,
    accounts: Iterable[Path],
    *,
    temp_bytes: int,
    network: bool = False,
) -> list[str]:
    """Return the words that go before a command to run it in `folder`, isolated.

    The command can read the system, the SDK's `library` and the `visible` paths, but no `private`
    folder among them. It can write `temp_bytes` to /tmp. A build writes to `folder` itself. A bot
    gets a layout instead, and writes to a copy in /tmp, which `setup_commands` completes. `user`
    comes from `pick_user`, and `accounts` are the files for its /etc.
    """
    bwrap = shutil.which("bwrap")
    missing = _missing_options(bwrap)
    words = [str(bwrap), *_namespace_options(user, network, missing)]
    if isinstance(folder, Layout):
        words += _temp_options(temp_bytes + folder.copied_bytes, missing)
        words += _own_copy_options(folder)
    else:
        words += _temp_options(temp_bytes, missing)
        words += ["--bind", str(folder), BOT_FOLDER]
    words += ["--dir", "/etc"]
    for file in accounts:
        words += ["--ro-bind", str(file), f"/etc/{file.name}"]
    words += ["--proc", "/proc", *_device_options()]
    words += _bind_options(tuple(visible), tuple(private))
    words += ["--ro-bind", str(library), LIBRARY_FOLDER]
    # The root is held in memory with no limit, so a bot must not be able to write there.
    words += ["--remount-ro", "/", "--chdir", BOT_FOLDER, "--"]
    if user is not None:  # The command must not run as root, nor keep any of its powers.
        words += ["setpriv", f"--reuid={user}", f"--regid={user}", "--clear-groups"]
        words += ["--inh-caps=-all", "--"]
    return words


def _namespace_options(user: int | None, network: bool, missing: list[str]) -> list[str]:
    """Return the options that cut a sandbox off from other processes, privileges and the network.

    `missing` lists the options that this bubblewrap does not have.
    """
    words = ["--die-with-parent", "--cap-drop", "ALL"]
    words += [f"--unshare-{namespace}" for namespace in ("pid", "ipc", "uts", "cgroup-try")]
    if not network:
        words.append("--unshare-net")
    words += ["--hostname", "arena"]
    if user is None:
        words.append("--unshare-user")  # This lets an ordinary user make the other namespaces.
        # In a further user namespace of its own, a bot could mount uncapped memory.
        if "--disable-userns" not in missing:
            words.append("--disable-userns")
    else:  # `setpriv` needs these to change to the sandbox's user.
        words += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
    return words


def _temp_options(temp_bytes: int, missing: list[str]) -> list[str]:
    """Return the options for a private /tmp, which is also the home, the cache and /var/tmp.

    It is held in memory that no process is charged for, so its size is capped where it can be.
    """
    words = ["--perms", "1777"]
    if "--size" not in missing:
        words += ["--size", str(temp_bytes)]
    words += ["--tmpfs", HOME, "--perms", "1777", "--dir", CACHE]
    words += ["--dir", "/var", "--symlink", "/tmp", "/var/tmp"]
    return words


def _own_copy_options(layout: Layout) -> list[str]:
    """Return the options that make a bot's folder in /tmp, with the files that are not copied."""
    words = ["--ro-bind", str(layout.seed), _SEED, "--symlink", OWN_COPY, BOT_FOLDER]
    words += ["--dir", _KAGGLE_FOLDER, "--symlink", OWN_COPY, f"{_KAGGLE_FOLDER}/agent"]
    if layout.seed != layout.original:
        words += ["--ro-bind", str(layout.original), ORIGINAL]
    for folder in sorted({Path(), *(parent for name in layout.bound for parent in name.parents)}):
        words += ["--perms", "0777", "--dir", str(OWN_COPY / folder)]  # Root may be their owner.
    for name in layout.bound:
        words += ["--ro-bind", str(layout.original / name), str(OWN_COPY / name)]
    return words


def _device_options() -> list[str]:
    """Return the options for a /dev that holds only harmless devices.

    The one that bubblewrap's `--dev` makes would be writable memory with no limit.
    """
    words = ["--dir", "/dev"]
    for device in _DEVICES:
        words += ["--dev-bind", f"/dev/{device}", f"/dev/{device}"]
    for name, target in _DEVICE_LINKS.items():
        words += ["--symlink", target, f"/dev/{name}"]
    return words


def _links_to(path: Path) -> Iterator[Path]:
    """Yield each symbolic link that is followed on the way to `path`, named in its real folder."""
    for step in (*reversed(path.parents), path):
        if step.is_symlink():
            link = step.parent.resolve() / step.name
            yield link
            yield from _links_to(link.parent / link.readlink())


def _paths_to_show(visible: Iterable[Path]) -> set[Path]:
    """Return the real paths of the system and of `visible`, and the links that lead to them.

    Both are needed, since programs find their other files from where they really are.
    """
    settings = [match for pattern in _SYSTEM_SETTINGS for match in glob(pattern)]
    paths: set[Path] = set()
    for path in (*map(Path, (*_SYSTEM, *settings)), *visible):
        if path.exists():
            paths.add(path.resolve())
            paths.update(_links_to(path))
    return paths


def _paths_to_hide(private: Iterable[str]) -> set[Path]:
    return {
        Path(path) for path in private if os.path.isdir(path) and not _NEVER_HIDDEN.fullmatch(path)
    }


def shows(path: Path, visible: Iterable[Path], private: Iterable[str]) -> bool:
    """Tell whether a sandbox shows a path that exists, and every link on the way to it."""
    to_show = _paths_to_show(visible)
    settled = to_show | _paths_to_hide(private)

    def is_in_sight(step: Path) -> bool:
        """The nearest folder that is shown or hidden decides."""
        return next((place for place in (step, *step.parents) if place in settled), None) in to_show

    return all(map(is_in_sight, (path.resolve(), *_links_to(path))))


@cache
def _bind_options(visible: tuple[Path, ...], private: tuple[str, ...]) -> list[str]:
    """Return the options that show the system and `visible` read-only, but no `private` folder.

    A private folder that lies in a visible one is covered with an empty file system.
    """
    to_show = _paths_to_show(visible)
    to_hide = _paths_to_hide(private)
    words: list[str] = []
    is_shown: dict[Path, bool] = {}  # The paths that have been bound (true) or covered (false).
    made_folders: set[Path] = set()
    for path in sorted(to_show | to_hide):  # A folder sorts before all that lies in it.
        in_sight = next((is_shown[parent] for parent in path.parents if parent in is_shown), False)
        if in_sight == (path in to_show):  # A folder above it has settled the matter.
            continue
        is_shown[path] = path in to_show
        if path not in to_show:
            words += ["--tmpfs", str(path)]
            continue
        for parent in sorted({*path.parents[:-1]} - made_folders):
            words += ["--dir", str(parent)]  # Folders made in passing admit only their owner.
            made_folders.add(parent)
        if path.is_symlink():
            words += ["--symlink", str(path.readlink()), str(path)]
        else:
            words += ["--ro-bind", str(path), str(path)]
    # The covers are made read-only last, since visible paths may have had to be made inside them.
    for path, shown in is_shown.items():
        if not shown:
            words += ["--remount-ro", str(path)]
    return words
