"""A round-robin of many Python bots, against as many games between two."""

from pathlib import Path
from statistics import median

import yaml

from arena.store.reader import Store
from benchmarks.harness import ARENA, HERE, count_starts, play, seconds_to_run, show, starts

BOTS = 60
ROUNDS = 2
REPEATS = 3
ROTATIONS = {"anirac": 1, "prime-rummy": 2}


def distinct_bots(folder: Path, count: int) -> list[dict[str, object]]:
    code = (HERE / "thinker.py").read_text()
    for number in range(count):
        (folder / f"bot{number}.py").write_text(f"{code}# {number}\n")
    return [{"path": str(folder / f"bot{number}.py"), "args": [0]} for number in range(count)]


def whole_command(out: Path, game: str, bots: int, rounds: int) -> float:
    league = {"game": game, "seed": 1, "rounds": rounds, "bots": distinct_bots(out.parent, bots)}
    (file := out.with_suffix(".yaml")).write_text(yaml.safe_dump(league))
    return seconds_to_run(ARENA, "run", str(file), "--out", str(out), "--workers", "2")


def main(folder: Path) -> None:
    for game, rotations in ROTATIONS.items():
        trials = []
        for repeat in range(REPEATS):
            many = whole_command(folder / f"{game}-many{repeat}", game, BOTS, ROUNDS)
            two = whole_command(
                folder / f"{game}-two{repeat}", game, 2, ROUNDS * BOTS * (BOTS - 1) // 2
            )
            limit = two + BOTS * rotations * median(starts(folder, game, 11))
            trials.append((many / limit, many))
        ratio, seconds = sorted(trials)[REPEATS // 2]
        show(
            f"{game}: {BOTS} bots, against the limit",
            f"{ratio:.2f} ({seconds:.1f} s)",
            "1.3 or less",
            ratio <= 1.3,
        )
        each = []
        for bots in (BOTS // 2, BOTS, 2 * BOTS):
            out = folder / f"{game}-eight{bots}"
            play(out, game=game, rounds=ROUNDS, workers=8, bots=distinct_bots(folder, bots))
            with Store(out) as store:
                each.append(count_starts(store) / bots / rotations)
        show(
            "  starts a bot and rotation on 8 workers: 30, 60, 120 bots",
            ", ".join(f"{one:.1f}" for one in each),
        )
