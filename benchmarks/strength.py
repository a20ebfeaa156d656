"""How strong the house bots are."""

from pathlib import Path

from benchmarks.harness import HERE, play, show

BOTS = HERE.parent / "bots"
MATCHES = (
    ("anirac", "anirac/alphabeta.py", BOTS / "random_bot.py", 100, 0.99),
    ("anirac", "anirac/alphabeta.py", HERE / "depth_two.py", 100, 0.60),
    ("prime-rummy", "prime_rummy/counter.py", BOTS / "prime_rummy/greedy.py", 10_000, 0.525),
    ("anirac", "mcts.py", BOTS / "random_bot.py", 20, None),
    ("prime-rummy", "mcts.py", BOTS / "random_bot.py", 100, None),
)


def main(folder: Path) -> None:
    for number, (game, bot, opponent, rounds, target) in enumerate(MATCHES):
        bots = [{"path": str(BOTS / bot), "time": "100ms"}, {"path": str(opponent), "time": "10s"}]
        run = play(folder / str(number), game=game, bots=bots, rounds=rounds)
        row = next(row for row in run.rows if row.bot == Path(bot).stem)
        score = row.score or 0
        figure = f"{score:.1%} of {row.games:,} games, {row.faults} faults"
        wanted = f"{target:.1%} or more" if target else ""
        show(f"{game}: {row.bot} against {opponent.stem}", figure, wanted, score >= (target or 0))
