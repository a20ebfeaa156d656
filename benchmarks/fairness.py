"""False time-outs on a machine with four busy processes for each core."""

import subprocess
import sys
from pathlib import Path

from arena.process.machine import usable_cores
from benchmarks.harness import play, show, thinker

BUSY = "import time\nend = time.time() + 900\nwhile time.time() < end: pass"


def main(folder: Path) -> None:
    # Linux shares a core between sessions first, so each busy process gets one, as bots do.
    load = [
        subprocess.Popen([sys.executable, "-c", BUSY], start_new_session=True)
        for _ in range(4 * usable_cores())
    ]
    try:
        for sandbox in (True, False):
            for limit in (20, 50):
                bots = [thinker(name, 0.6 * limit) for name in "ab"]
                out = folder / f"{sandbox}{limit}"
                run = play(
                    out, game="anirac", bots=bots, rounds=9, time=f"{limit}ms", sandbox=sandbox
                )
                faults = sum(row.faults for row in run.rows)
                measure = f"60% of {limit} ms, sandbox {'on' if sandbox else 'off'}: time-outs"
                show(measure, f"{faults} in {run.moves:,} moves", "none", not faults)
    finally:
        for process in load:
            process.kill()
            process.wait()
