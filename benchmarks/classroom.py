"""A class, from its zip to its feedback pages."""

import subprocess
import zipfile
from pathlib import Path
from time import perf_counter

from benchmarks.harness import ARENA, HERE, show

STEPS = (
    "import download.zip --to league.yaml",
    "run league.yaml",
    "grades reports/league --format excel",
    "feedback reports/league feedback",
)


def whole_job(folder: Path, students: int) -> list[float]:
    """The seconds of each step, with the reference bots and rounds of `arena init --class`."""
    subprocess.run([ARENA, "init", folder, "--class"], check=True, capture_output=True)
    code = (HERE.parent / "bots/random_bot.py").read_text()
    with zipfile.ZipFile(folder / "download.zip", "w") as download:
        for n in range(students):
            download.writestr(f"Student {n}_{n}_assignsubmission_file/bot.py", f"{code}# {n}\n")
    (folder / "class.csv").write_text("name\n" + "".join(f"Student {n}\n" for n in range(students)))
    seconds = []
    for step in STEPS:
        started = perf_counter()
        subprocess.run([ARENA, *step.split()], cwd=folder, check=True, capture_output=True)
        seconds.append(perf_counter() - started)
    return seconds


def main(folder: Path) -> None:
    small, large = (whole_job(folder / str(students), students) for students in (30, 300))
    show("300 students: import, run, grades, feedback", ", ".join(f"{one:.1f} s" for one in large))
    show("in all", f"{sum(large):.0f} s", "under 180", sum(large) < 180)
    growth = sum(large) / sum(small)
    show("against 30 students", f"{growth:.1f}", "12 or less", growth <= 12)
