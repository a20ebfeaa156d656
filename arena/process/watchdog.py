"""The watchdog is a script that outlives its parent just long enough to clear up after it.

Its argument is the folder to remove. Its input names processes and groups: `watch ID` when one
starts, and `forget ID` when it has ended. `launch` says that some process will have the parent's
mark in its environment. The input ends when the parent does, however it dies.

A watchdog can be killed too. So each one starts by clearing up what earlier ones have left.

Every command and every worker starts a watchdog, so this module imports as little as it can.
"""

import os
import signal
import sys
import time
from contextlib import suppress
from io import BufferedWriter

MARK_VARIABLE = "ARENA_RUN"
FOLDER_PREFIX = "arena-"
NAME_DIGITS = 16  # The number of random hexadecimal digits that follow the prefix.
_MOST_SEARCHES = 100
_REMOVAL_TRIES = 40

if sys.platform == "win32":
    import shutil
    import stat

    _MACHINE = os.environ.get("COMPUTERNAME", "")
    _KILL = signal.SIGTERM  # With any signal but a console's, `os.kill` ends a process at once.

    def claim(folder: str) -> BufferedWriter:
        """Return the open file that keeps other watchdogs from sweeping `folder` away."""
        return open(os.path.join(folder, LOCK_FILE), "wb")

    def _require_abandoned(folder: str) -> None:
        """Raise OSError unless a folder's owner has died. An open file cannot be removed."""
        os.remove(os.path.join(folder, LOCK_FILE))

    def _unprotect(_: object, path: str, __: object) -> None:
        with suppress(OSError):
            os.chmod(path, stat.S_IWRITE)

    def remove_folder(folder: str | os.PathLike[str]) -> None:
        """Remove a folder, with any long paths and read-only files in it.

        A process that is dying, or a virus scanner, may hold a file for a moment.
        """
        path = os.path.abspath(folder)
        path = path if path.startswith("\\\\") else f"\\\\?\\{path}"
        for number in range(_REMOVAL_TRIES):
            with suppress(OSError, RecursionError):
                if os.path.isfile(path):
                    os.remove(path)
                shutil.rmtree(path, onerror=_unprotect)
            if not os.path.lexists(path):
                return
            time.sleep(0.002 * number)

else:
    import fcntl

    _MACHINE = os.uname().nodename.replace("/", "-")
    _KILL = signal.SIGKILL

    def claim(folder: str) -> BufferedWriter:
        """Return the locked file that keeps other watchdogs from sweeping `folder` away."""
        # The file gets its name only once it is locked, or a sweep could take it for abandoned.
        lock = open(draft := os.path.join(folder, ".draft"), "wb")  # noqa: SIM115
        with suppress(OSError):  # A cluster's file system may have no locks, and so no sweeps.
            fcntl.flock(lock, fcntl.LOCK_EX)
            os.rename(draft, os.path.join(folder, LOCK_FILE))
        return lock

    def _require_abandoned(folder: str) -> None:
        """Raise OSError unless a folder is this user's, and its owner has died."""
        if os.lstat(folder).st_uid != os.getuid():
            raise PermissionError
        with open(os.path.join(folder, LOCK_FILE), "r+b") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)

    def remove_folder(folder: str | os.PathLike[str]) -> None:
        """Remove a folder, at any depth and with any permissions, which shutil.rmtree cannot do."""
        # `command -p` finds the system's own programs, whatever the user's PATH holds.
        remove = 'command -p rm -rf -- "$0"'
        script = f'{remove} || {{ command -p chmod -R u+rwx "$0"; {remove}; }}'
        command = ["/bin/sh", "-c", f"exec >/dev/null 2>&1; {script}", os.fspath(folder)]
        with suppress(ChildProcessError):  # A process that ignores SIGCHLD gets no status.
            os.waitpid(os.posix_spawn(command[0], command, os.environ), 0)


# A folder's owner holds this file in it for as long as it lives. The name has the machine's, since
# machines that share a temporary folder may not see each other's locks.
LOCK_FILE = f".owner-{_MACHINE}"


def _marked_processes(mark: str) -> list[int]:
    """Return the ids of the processes that have inherited `mark`."""
    found = []
    if sys.platform == "linux":  # Importing psutil would take longer than the whole search.
        entry = f"{MARK_VARIABLE}={mark}".encode()
        for pid in filter(str.isdigit, os.listdir("/proc")):
            with suppress(OSError), open(f"/proc/{pid}/environ", "rb") as variables:
                if entry in variables.read().split(b"\0"):
                    found.append(int(pid))
    else:
        import psutil

        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                if process.environ().get(MARK_VARIABLE) == mark:
                    found.append(process.pid)
    return found


def _kill_marked(mark: str) -> None:
    """Kill the processes that have inherited `mark`, even those that have left their group."""
    for _ in range(_MOST_SEARCHES):  # One may fork while the others are being killed.
        if not (pids := _marked_processes(mark)):
            return
        _kill(pids)


def _kill(targets: list[int] | set[int]) -> None:
    """Kill each target that still exists. A target is a process id, or minus a group's id."""
    for target in targets:
        with suppress(OSError):
            os.kill(target, _KILL)


def _scratch_folders(temporary: str) -> list[str]:
    """Return the paths in `temporary` that are named as a scratch's folder is."""
    folders = []
    with suppress(OSError):  # A shared temporary folder may be writable, but not listable.
        for name in os.listdir(temporary):
            digits = name.removeprefix(FOLDER_PREFIX)
            is_random = len(digits) == NAME_DIGITS and set(digits) <= set("0123456789abcdef")
            if name.startswith(FOLDER_PREFIX) and is_random:
                folders.append(os.path.join(temporary, name))
    return folders


def _sweep_abandoned(temporary: str) -> None:
    """Remove this user's folders in `temporary` whose owners have died, and end their processes."""
    for folder in _scratch_folders(temporary):
        with suppress(OSError):  # The owner is alive or elsewhere, or another sweep came first.
            _require_abandoned(folder)
            _kill_marked(os.path.basename(folder))
            remove_folder(folder)


def main(folder: str) -> None:
    """Follow the parent's messages until they end. Then kill what is left, and remove `folder`."""
    _sweep_abandoned(os.path.dirname(folder))
    targets: set[int] = set()
    has_launched = False
    for line in sys.stdin:
        word, _, target = line.strip().partition(" ")
        if word == "launch":
            has_launched = True
        elif word == "watch":
            targets.add(int(target))
        else:
            targets.discard(int(target))
    _kill(targets)
    if has_launched:
        time.sleep(0.02)  # A process that was being launched has no mark until its exec.
        _kill_marked(os.path.basename(folder))
    remove_folder(folder)


if __name__ == "__main__":
    main(sys.argv[1])
