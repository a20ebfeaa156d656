"""`arena replay`: a stored game in words."""

from collections.abc import Iterator
from math import isnan
from textwrap import indent

from arena.common.text import duration, spell_points
from arena.games.hooks import hooks_of
from arena.games.spec import load_game
from arena.results.playback import positions
from arena.store.reader import StoredGame


def narrate(stored: StoredGame, *, every_position: bool) -> Iterator[str]:
    record, game = stored.record, load_game(stored.terms.game)
    names = [bot.name for bot in stored.seated]
    seats = [f"{game.seat_name(seat)} ({name})" for seat, name in enumerate(names)]
    yield f"{stored.terms.division}: {', '.join(seats)}"
    ply = 0
    chance: dict[int, list[str]] = {}
    for made, value in record.chance:
        chance.setdefault(made, []).append(value)
    for state, step in positions(stored):
        if ply in chance:
            yield f"      chance: {', '.join(chance[ply])}"
        if every_position or not step or (not ply and record.setup):
            yield f"\n{state.describe(None)}\n"
        for seat, move in step.items():
            time = (
                "opening"
                if ply < record.opening
                else "stand-in"
                if isnan(record.seconds[ply])
                else duration(record.seconds[ply])
            )
            name = hooks_of(game).move_label(state, seat, move)
            notes = [name] * (name != move) + record.infos.get(ply, "").splitlines()
            ply += 1
            line = f"{ply:4}. {game.seat_name(seat):7} {move:11} {time:>8}  {'; '.join(notes)}"
            yield line.rstrip()
    if record.points:
        points = zip(names, record.points, strict=True)
        yield f"Points: {', '.join(f'{name} {spell_points(own, 6)}' for name, own in points)}"
    scores = ", ".join(
        f"{name} {score:.3g}" for name, score in zip(names, record.scores, strict=True)
    )
    yield f"Result ({record.ending}): {scores}"
    for seat, problem, _ in record.faults:
        yield f"Fault ({problem.kind}): {seats[seat]} {problem.detail}"
        yield f"\nIts last input:\n{indent(problem.last_input.rstrip(), '  > ')}"
    for seat, log in record.outputs.items():
        yield f"\nOutput of {seats[seat]}:\n{indent(log.rstrip(), '  ')}"
