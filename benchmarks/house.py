"""A first result: how long the house league takes, and whether it tells its bots apart."""

import json
import subprocess
from pathlib import Path
from statistics import median

from benchmarks.harness import ARENA, HERE, seconds_to_run, show

REPEATS = 3


def main(folder: Path) -> None:
    league, times, gaps = str(HERE.parent / "configs/league.yaml"), [], []
    for out in (str(folder / str(repeat)) for repeat in range(REPEATS)):
        times.append(seconds_to_run(ARENA, "run", league, "--out", out, "--workers", "2"))
        rows = json.loads(subprocess.check_output([ARENA, "standings", out, "--format", "json"]))
        gaps += [row["separated"] for row in rows if row["separated"] is not None]
    seconds = median(times)
    show("the house league on two workers", f"{seconds:.1f} s", "30 or less", seconds <= 30)
    show("gaps in its standings that are certain breaks", f"{sum(gaps)} of {len(gaps)}")
