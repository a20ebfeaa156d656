"""What a move costs off the plainest path, and what the referee takes from a bot that thinks."""

from itertools import count
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.harness import HERE, instant_bots, play, show

REPEATS = 5
ANIRAC = {"game": "anirac", "rounds": 1000}
RUMMY = {"game": "prime-rummy", "rounds": 6000}
THINK_MS = 2
CLOCK = {"time": "10s+100ms"}


def main(folder: Path) -> None:
    numbers = count()

    def cost(*args: str, **league: Any) -> float:
        run = play(folder / f"run{next(numbers)}", bots=instant_bots(2, *args), workers=1, **league)
        return run.seconds / run.moves

    def compare(name: str, plain: dict[str, Any], *args: str, **changes: Any) -> None:
        ratio = median(cost(*args, **plain | changes) / cost(**plain) for _ in range(REPEATS))
        show(f"{name}, against the fast path", f"{ratio:.2f}", "1.1 or less", ratio <= 1.1)

    for plain in (ANIRAC, RUMMY):
        compare(f"{plain['game']} with a game clock", plain, **CLOCK)
        compare(f"{plain['game']} with skip=view", plain, "--ready", "skip=view")
    rules = (HERE / "squares.py").read_text()
    start, end = rules.index("    def play("), rules.index("    def apply(")
    (plain_file := folder / "only_apply.py").write_text(rules[:start] + rules[end:])
    compare(
        "a game with only apply",
        {"game": str(HERE / "squares.py"), "rounds": 1000},
        game=str(plain_file),
    )
    for name, limits in (("", {}), (" with a game clock", CLOCK)):
        seconds = median(
            cost("--think", str(THINK_MS), game="anirac", rounds=40, **limits) for _ in range(3)
        )
        lost = 1 - THINK_MS / 1000 / seconds
        show(f"lost by a bot that thinks for 2 ms{name}", f"{lost:.1%}", "under 3%", lost < 0.03)
