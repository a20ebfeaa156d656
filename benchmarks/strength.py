"""How strong the house bots are."""

from pathlib import Path
from statistics import fmean

from arena.store.reader import Store
from benchmarks.harness import HERE, play, show, stored_games

BOTS = HERE.parent / "bots"
ALPHABETA, RANDOM = BOTS / "anirac/alphabeta.py", BOTS / "random_bot.py"
MATCHES = (
    ("anirac", "anirac/deep.cpp", ALPHABETA, 100, 0.75),
    ("anirac", "anirac/deep.cpp", HERE / "four_ply.c", 100, 0.65),
    ("anirac", "anirac/alphabeta.py", RANDOM, 100, 0.99),
    ("anirac", "anirac/alphabeta.py", HERE / "depth_two.py", 100, 0.60),
    ("prime-rummy", "prime_rummy/counter.py", BOTS / "prime_rummy/greedy.py", 10_000, 0.525),
    ("anirac", "mcts.py", RANDOM, 50, 0.95),
    ("prime-rummy", "mcts.py", RANDOM, 100, None),
)


def scores_by_seat(out: Path, bot: str) -> list[float]:
    scores: tuple[list[float], ...] = ([], [])
    with Store(out) as store:
        for table, game in stored_games(store):
            seat = game.seating.index([one.name for one in table.bots].index(bot))
            scores[seat].append(game.scores[seat])
    return list(map(fmean, scores))


def main(folder: Path) -> None:
    for number, (game, bot, opponent, rounds, target) in enumerate(MATCHES):
        # A search of a fixed depth gets the time that it needs.
        time = "10s" if opponent.parent == HERE else "100ms"
        bots = [{"path": str(BOTS / bot), "time": "100ms"}, {"path": str(opponent), "time": time}]
        run = play(out := folder / str(number), game=game, bots=bots, rounds=rounds)
        row = next(row for row in run.rows if row.bot == Path(bot).stem)
        score, (first, second) = row.score or 0, scores_by_seat(out, row.bot)
        figure = f"{score:.1%} ({first:.0%}, {second:.0%} by seat) of {row.games:,} games"
        figure += f", {sum(row.faults for row in run.rows)} faults"
        wanted = f"{target:.1%} or more" if target else ""
        show(f"{game}: {row.bot} against {opponent.stem}", figure, wanted, score >= (target or 0))
