"""A script that outlives its parent just long enough to clear up after it.

Its input names processes and groups: `watch ID` when one starts, `forget ID` when it has ended.
The input ends when the parent does, however it dies.
"""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

MARK_VARIABLE = "ARENA_RUN"


def kill_marked(mark: str) -> bool:
    """Kill the processes that inherited `mark`, which finds those that left their group."""
    import psutil

    found = False
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if process.environ().get(MARK_VARIABLE) == mark:
                process.kill()
                found = True
    return found


def remove_folder(folder: str | os.PathLike[str]) -> None:
    """Unlike shutil.rmtree, this copes with any depth and any permissions that a bot has left."""
    script = 'rm -rf -- "$0" || { chmod -R u+rwx "$0"; rm -rf -- "$0"; }'
    subprocess.run(["/bin/sh", "-c", script, folder], capture_output=True)


def main(folder: str) -> None:
    targets: set[int] = set()
    ever_used = False
    for word, *target in map(str.split, sys.stdin):
        if word == "launch":
            ever_used = True
        else:
            (targets.add if word == "watch" else targets.discard)(int(target[0]))
    for left in targets:
        with suppress(OSError):
            os.kill(left, signal.SIGKILL)
    if ever_used:
        time.sleep(0.02)  # A process that was being launched has no mark until its exec.
        for _ in range(100):
            if not kill_marked(os.path.basename(folder)):
                break
    remove_folder(folder)


if __name__ == "__main__":
    main(sys.argv[1])
