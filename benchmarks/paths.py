"""What a move costs off the plainest path, and what the referee takes from a bot that thinks."""

from itertools import count, product
from math import inf
from pathlib import Path
from typing import Any

from benchmarks.harness import HERE, instant_bots, play, show

REPEATS = 5
ANIRAC = {"game": "anirac", "rounds": 1000}
RUMMY = {"game": "prime-rummy", "rounds": 6000}
THINK_MS = 2
CLOCK = {"time": "10s+100ms"}


def main(folder: Path) -> None:
    numbers = count()

    def costs(variants: dict[str, dict[str, Any]], **league: Any) -> dict[str, float]:
        """Seconds a move. The variants take turns, and each one's least disturbed run counts."""
        least = dict.fromkeys(variants, inf)
        for _, (name, changes) in product(range(REPEATS), variants.items()):
            keys = {"bots": instant_bots(2), "workers": 1} | league | changes
            run = play(folder / f"run{next(numbers)}", **keys)
            least[name] = min(least[name], run.seconds / run.moves)
        return least

    def compare(variants: dict[str, dict[str, Any]], **league: Any) -> None:
        found = costs({"": {}} | variants, **league)
        for name in variants:
            ratio = found[name] / found[""]
            measure = f"{Path(league['game']).stem} with {name}, against the fast path"
            show(measure, f"{ratio:.2f}", "1.1 or less", ratio <= 1.1)

    skipping = {"bots": instant_bots(2, "--ready", "skip=view")}
    for league in (ANIRAC, RUMMY):
        compare({"a game clock": CLOCK, "skip=view": skipping}, **league)

    rules = (HERE / "squares.py").read_text()
    start, end = rules.index("    def play("), rules.index("    def apply(")
    (file := folder / "only_apply.py").write_text(rules[:start] + rules[end:])
    compare({"only apply": {"game": str(file)}}, game=str(HERE / "squares.py"), rounds=1000)

    thinkers = instant_bots(2, "--think", str(THINK_MS))
    clocks = {"a limit for each move": {}, "a game clock": CLOCK}
    for name, seconds in costs(clocks, game="anirac", rounds=15, bots=thinkers).items():
        lost = 1 - THINK_MS / 1000 / seconds
        show(
            f"lost by a bot that thinks for 2 ms, with {name}",
            f"{lost:.1%}",
            "under 3%",
            lost < 0.03,
        )
