"""The watchdog is a script that outlives its parent just long enough to clear up after it.

Its argument is the folder to remove. Its input names processes and groups: `watch ID` when one
starts, and `forget ID` when it has ended. `launch` says that some process will have the parent's
mark in its environment. The input ends when the parent does, however it dies.

A watchdog can be killed too. So each one starts by clearing up what earlier ones have left.

Every command and every worker starts a watchdog, so this module imports as little as it can.
"""

import fcntl
import os
import signal
import sys
import time
from contextlib import suppress

MARK_VARIABLE = "ARENA_RUN"
FOLDER_PREFIX = "arena-"
NAME_DIGITS = 16  # The number of random hexadecimal digits that follow the prefix.
# A folder's owner keeps this file in it locked for as long as it lives. The name holds the
# machine's, since machines that share a temporary folder may not see each other's locks.
LOCK_FILE = f".owner-{os.uname().nodename.replace('/', '-')}"
_MOST_SEARCHES = 100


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
            os.kill(target, signal.SIGKILL)


def remove_folder(folder: str | os.PathLike[str]) -> None:
    """Remove a folder, at any depth and with any permissions, which shutil.rmtree cannot do."""
    # `command -p` finds the system's own programs, whatever the user's PATH holds.
    remove = 'command -p rm -rf -- "$0"'
    script = f'{remove} || {{ command -p chmod -R u+rwx "$0"; {remove}; }}'
    command = ["/bin/sh", "-c", f"exec >/dev/null 2>&1; {script}", os.fspath(folder)]
    with suppress(ChildProcessError):  # A process that ignores SIGCHLD waits, but gets no status.
        os.waitpid(os.posix_spawn(command[0], command, os.environ), 0)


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
            if os.lstat(folder).st_uid == os.getuid():
                with open(os.path.join(folder, LOCK_FILE), "r+b") as lock:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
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
