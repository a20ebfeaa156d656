"""The watchdog is a script that outlives its parent just long enough to clear up after it.

Its argument is the folder to remove. Its input names processes and groups: `watch ID` when one
starts, and `forget ID` when it has ended. `launch` says that some process will have the parent's
mark in its environment. The input ends when the parent does, however it dies.

A watchdog can be killed too. So each one starts by clearing up what earlier ones have left.
"""

import fcntl
import glob
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

MARK_VARIABLE = "ARENA_RUN"
FOLDER_PREFIX = "arena-"
NAME_DIGITS = 16  # So many random hexadecimal digits follow the prefix.
LOCK_FILE = ".owner"  # A folder's owner keeps this file in it locked for as long as it lives.


def kill_marked(mark: str) -> bool:
    """Kill the processes that have inherited `mark`, and return whether there were any.

    This finds even those that have left their process group.
    """
    import psutil

    killed_any = False
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if process.environ().get(MARK_VARIABLE) == mark:
                process.kill()
                killed_any = True
    return killed_any


def remove_folder(folder: str | os.PathLike[str]) -> None:
    """Remove a folder, at any depth and with any permissions, which shutil.rmtree cannot do."""
    # `command -p` finds the system's own programs, whatever the user's PATH holds.
    remove = 'command -p rm -rf -- "$0"'
    script = f'{remove} || {{ command -p chmod -R u+rwx "$0"; {remove}; }}'
    subprocess.run(["/bin/sh", "-c", script, folder], capture_output=True)


def sweep_abandoned(temporary: str) -> None:
    """Remove this user's folders in `temporary` whose owners have died, and end their processes."""
    names = FOLDER_PREFIX + "[0-9a-f]" * NAME_DIGITS
    for lock_file in glob.glob(f"{glob.escape(temporary)}/{names}/{LOCK_FILE}"):
        folder = os.path.dirname(lock_file)
        with suppress(OSError):  # The owner lives, or another watchdog has come first.
            if os.lstat(folder).st_uid == os.getuid():
                with open(lock_file, "r+b") as lock:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    _kill_all_marked(os.path.basename(folder))
                    remove_folder(folder)


def _kill_all_marked(mark: str) -> None:
    """Kill marked processes until none is left, since one may fork while others are killed."""
    for _ in range(100):
        if not kill_marked(mark):
            break


def main(folder: str) -> None:
    """Follow the parent's messages until they end. Then kill what is left, and remove `folder`."""
    sweep_abandoned(os.path.dirname(folder))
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
    for survivor in targets:
        with suppress(OSError):
            os.kill(survivor, signal.SIGKILL)
    if has_launched:
        time.sleep(0.02)  # A process that was being launched has no mark until its exec.
        _kill_all_marked(os.path.basename(folder))
    remove_folder(folder)


if __name__ == "__main__":
    main(sys.argv[1])
