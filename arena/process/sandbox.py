"""The bubblewrap command line that isolates a bot or its build."""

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

BOT_FOLDER = "/bot"
LIBRARY_FOLDER = "/arena"
OWN_FOLDERS = (BOT_FOLDER, LIBRARY_FOLDER, "/proc", "/dev", "/sys")
SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"
MAX_TASKS = 256  # Processes and threads together; a Java bot needs dozens.
MAX_OPEN_FILES = 1024  # For each process. Pipes and sockets hold memory in the kernel.
TEMP_BYTES = 64 * 2**20

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
# What ordinary libraries read. None of it is about the machine's users or its network.
_SYSTEM_SETTINGS = (
    "/etc/alternatives /etc/ld.so.cache /etc/java* /etc/crypto-policies /etc/localtime"
    " /etc/os-release /etc/fonts /etc/protocols /etc/services /etc/mono /etc/perl /etc/R"
    " /sys/devices/system/cpu"
).split()
# For finding hosts and checking their certificates. No private key lies there.
_NETWORK_SETTINGS = (
    "/etc/resolv.conf /etc/nsswitch.conf /etc/gai.conf /etc/ssl/certs /etc/ssl/cert.pem"
    " /etc/ssl/openssl.cnf /etc/ca-certificates /etc/pki/tls/certs /etc/pki/tls/cert.pem"
    " /etc/pki/ca-trust"
)
NETWORK_SETTINGS = tuple(map(Path, _NETWORK_SETTINGS.split()))
# Options that older releases of bubblewrap lack, and what a bot can do without them.
_NEWER_OPTIONS = {
    "--size": "fill memory through its /tmp",
    "--disable-userns": "make user namespaces, and fill memory through those",
}
USER_NAME, HOME, CACHE = "bot", "/tmp", "/tmp/.cache"
_SHARED = re.compile(r"/usr(/local)?(/(s?bin|lib\w*|include|share))?")  # Never private.
_DEVICES = ("null", "zero", "full", "random", "urandom")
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
        "It must be version 0.5 or later, and allowed to create user namespaces: on Ubuntu 24.04,"
        " sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0; in Docker, --privileged"
    )
    return f"bubblewrap failed ({output.strip() or 'with no message'}). {remedy}"


@cache
def _lacking(bwrap: str | None) -> list[str]:
    usage = subprocess.run([bwrap or "bwrap", "--help"], capture_output=True, text=True).stdout
    return [option for option in _NEWER_OPTIONS if option not in usage.split()]


def shortcomings(is_filtered: bool) -> list[str]:
    """Warnings of what this machine's sandbox lets through."""
    lacking = [one for one in _lacking(shutil.which("bwrap")) if one == "--size" or not is_filtered]
    if not (gaps := [_NEWER_OPTIONS[option] for option in lacking]):
        return []
    return [f"bubblewrap is older than 0.8, so a sandboxed bot can still {', or '.join(gaps)}"]


def account_files(user: int | None, network: bool) -> dict[str, str]:
    """What a sandbox has in /etc, so that libraries find their user, group and host."""
    uid, gid = (user, user) if user else (os.geteuid(), os.getegid())
    hosts = Path("/etc/hosts")
    known = hosts.read_text(errors="replace") if network and hosts.is_file() else ""
    return {
        "passwd": f"{USER_NAME}:x:{uid}:{gid}::{HOME}:/bin/sh\n",
        "group": f"{USER_NAME}:x:{gid}:\n",
        "hosts": f"127.0.0.1 localhost arena\n::1 localhost\n{known}",
    }


def pick_user() -> int | None:
    """A user id for one sandbox when arena runs as root, whom no process limit binds."""
    return 2**30 + secrets.randbelow(2**29) if os.geteuid() == 0 else None


def command_prefix(
    folder: Path,
    library: Path,
    installs: Iterable[Path],
    private: Iterable[str],
    user: int | None,
    accounts: Iterable[Path],
    *,
    writable: bool,
    temp_bytes: int,
    network: bool = False,
) -> list[str]:
    """The words that go before a command to run it in `folder`, isolated."""
    lacking = _lacking(bwrap := shutil.which("bwrap"))
    words = [str(bwrap), "--die-with-parent", "--cap-drop", "ALL"]
    words += [f"--unshare-{space}" for space in ("pid", "ipc", "uts", "cgroup-try")]
    words += [] if network else ["--unshare-net"]
    words += ["--hostname", "arena"]
    if user is None:  # In a user namespace of its own, a bot could mount uncapped memory.
        words += ["--unshare-user", *({"--disable-userns"} - {*lacking})]
    else:
        words += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
    size = [] if "--size" in lacking else ["--size", str(temp_bytes)]
    words += ["--perms", "1777", *size, "--tmpfs", HOME, "--perms", "1777", "--dir", CACHE]
    words += ["--dir", "/var", "--symlink", "/tmp", "/var/tmp", "--dir", "/etc"]
    for file in accounts:
        words += ["--ro-bind", str(file), f"/etc/{file.name}"]
    words += ["--proc", "/proc", "--dir", "/dev"]
    for device in _DEVICES:
        words += ["--dev-bind", f"/dev/{device}", f"/dev/{device}"]
    for name, target in _DEVICE_LINKS.items():
        words += ["--symlink", target, f"/dev/{name}"]
    words += _mounts(tuple(installs), tuple(private))
    words += ["--ro-bind", str(library), LIBRARY_FOLDER]
    words += ["--bind" if writable else "--ro-bind", str(folder), BOT_FOLDER]
    words += ["--remount-ro", "/", "--chdir", BOT_FOLDER, "--"]
    if user is not None:
        words += ["setpriv", f"--reuid={user}", f"--regid={user}", "--clear-groups"]
        words += ["--inh-caps=-all", "--"]
    return words


def _links_to(path: Path) -> Iterator[Path]:
    """Each link that is followed on the way to `path`, as it lies in its real folder."""
    for step in (*reversed(path.parents), path):
        if step.is_symlink():
            yield (link := step.parent.resolve() / step.name)
            yield from _links_to(link.parent / link.readlink())


@cache
def _mounts(installs: tuple[Path, ...], private: tuple[str, ...]) -> list[str]:
    """Show the system and `installs` read-only, but no `private` folder that lies in them.

    Each is shown at its real path, with the links that lead there: programs find their other
    files from where they really are.
    """
    settings = [match for pattern in _SYSTEM_SETTINGS for match in glob(pattern)]
    named = [path for path in (*map(Path, (*_SYSTEM, *settings)), *installs) if path.exists()]
    wanted = {found for path in named for found in (path.resolve(), *_links_to(path))}
    hidden = {Path(path) for path in private if os.path.isdir(path) and not _SHARED.fullmatch(path)}
    words: list[str] = []
    shown: dict[Path, bool] = {}
    made: set[Path] = set()
    for path in sorted(wanted | hidden):
        in_sight = next((shown[parent] for parent in path.parents if parent in shown), False)
        if in_sight == (path in wanted):
            continue
        shown[path] = path in wanted
        if path not in wanted:
            words += ["--tmpfs", str(path)]
            continue
        for parent in sorted({*path.parents[:-1]} - made):
            words += ["--dir", str(parent)]  # Folders made in passing admit only their owner.
            made.add(parent)
        if path.is_symlink():
            words += ["--symlink", str(path.readlink()), str(path)]
        else:
            words += ["--ro-bind", str(path), str(path)]
    for path in (path for path, visible in shown.items() if not visible):
        words += ["--remount-ro", str(path)]
    return words
