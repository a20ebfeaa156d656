"""A class that works under a harness, from its zip to its gradebook and its feedback."""

import csv
import io
import json
import subprocess
import zipfile
from pathlib import Path
from time import perf_counter

from benchmarks.harness import ARENA, HERE, show

# Each step has the status that it must end with. A run that leaves a bot out ends with 1.
STEPS = (
    ("import download.zip --to league.yaml", 0),
    ("run league.yaml", 1),
    ("grades reports/league --format moodle", 0),
    ("feedback reports/league feedback.zip --for moodle", 0),
)
GAP = "return turn.random_move()"
MIX = 30  # Each odd kind of hand-in comes once among so many students.
NOT_PLAYING = 4  # So many of those have no bot that starts.


def hand_in(number: int, harness: Path) -> dict[str, str | bytes]:
    """Return one student's files. Most fill in the template, each in a way of their own."""
    template = (harness / "agent.py").read_text()
    strategy = f"return turn.rng.choice(sorted(turn.legal, key=lambda m: hash((m, {number}))))"
    hangs = "if turn.rng.random() < 0.005:\n        while True: pass"
    code = template.replace(GAP, strategy)
    notebook = {"cells": [{"cell_type": "code", "source": [code]}]}
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("harness/main.py", (harness / "main.py").read_text())
        archive.writestr("harness/agent.py", code)
    odd: list[dict[str, str | bytes]] = [
        {"agent.py": template},
        {"agent (1).py": code},
        {"agent.ipynb": json.dumps(notebook)},
        {"work.zip": packed.getvalue()},
        {"bot.py": (HERE.parent / "bots/random_bot.py").read_text()},
        {"agent.py": template.replace(GAP, f"print(turn.view)\n    {strategy}")},
        # These two play, and lose the games in which they raise or never answer.
        {"agent.py": template.replace(GAP, f"assert turn.rng.random() > 0.02\n    {strategy}")},
        {"agent.py": template.replace(GAP, f"{hangs}\n    {strategy}")},
        # The rest cannot play.
        {"agent.py": code.replace("def choose(turn):", "def choose(turn)")},
        {"agent.py": f"{code}\ninput('Your move? ')\n"},
        {"report.pdf": b"%PDF-1.4"},
        {},
    ]
    return odd[number % MIX] if number % MIX < len(odd) else {"agent.py": code}


def whole_job(folder: Path, students: int) -> list[float]:
    """Return the seconds of each step, in the league that `arena init --class` makes."""
    subprocess.run([ARENA, "init", folder, "--class"], check=True, capture_output=True)
    with zipfile.ZipFile(folder / "download.zip", "w") as download:
        for n in range(students):
            for name, contents in hand_in(n, folder / "harness").items():
                download.writestr(f"Student {n}_{n}_assignsubmission_file/{name}", contents)
    rows = "".join(f"Participant {n},Student {n},,-\n" for n in range(students))
    (folder / "class.csv").write_text(f"Identifier,Full name,Grade,Last modified (grade)\n{rows}")
    seconds = []
    outputs = []
    for step, status in STEPS:
        started = perf_counter()
        done = subprocess.run([ARENA, *step.split()], cwd=folder, capture_output=True, text=True)
        seconds.append(perf_counter() - started)
        assert done.returncode == status, done.stdout + done.stderr
        outputs.append(done.stdout)
    marks = [float(row["Grade"]) for row in csv.DictReader(outputs[2].splitlines())]
    assert (len(marks), marks.count(0)) == (students, students // MIX * NOT_PLAYING), marks
    return seconds


def main(folder: Path) -> None:
    small, large = (whole_job(folder / str(students), students) for students in (30, 300))
    show("300 students: import, run, grades, feedback", ", ".join(f"{one:.1f} s" for one in large))
    show("in all", f"{sum(large):.0f} s", "under 180", sum(large) < 180)
    growth = sum(large) / sum(small)
    show("against 30 students", f"{growth:.1f}", "12 or less", growth <= 12)
