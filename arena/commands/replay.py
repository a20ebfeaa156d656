"""`arena replay`: a stored game in words."""

from collections.abc import Iterator
from textwrap import indent

from arena.games.spec import load_game
from arena.results.playback import positions
from arena.store.reader import StoredGame
from arena.text import duration


def narrate(stored: StoredGame, *, every_position: bool) -> Iterator[str]:
    record, game = stored.record, load_game(stored.terms.game)
    names = [bot.name for bot in stored.seated]
    seats = [f"{game.seat_name(seat)} ({name})" for seat, name in enumerate(names)]
    yield f"{stored.terms.division}: {', '.join(seats)}"
    states = positions(stored)
    state = next(states)
    if (record.setup and record.moves) or every_position:
        yield f"\n{state.describe(None)}\n"
    moves = zip(record.movers, record.moves, record.seconds, states, strict=True)
    for ply, (seat, move, seconds, state) in enumerate(moves):
        time = "opening" if ply < record.opening else duration(seconds)
        info = record.infos.get(ply, "").replace("\n", "; ")
        yield f"{ply + 1:4}. {game.seat_name(seat):7} {move:11} {time:>8}  {info}".rstrip()
        if every_position:
            yield f"\n{state.describe(None)}\n"
    if not every_position:
        yield f"\n{state.describe(None)}\n"
    scores = ", ".join(
        f"{name} {score:.3g}" for name, score in zip(names, record.scores, strict=True)
    )
    yield f"Result ({record.ending}): {scores}"
    if record.fault:
        seat, problem = record.fault
        yield f"Fault ({problem.kind}): {seats[seat]} {problem.detail}"
        yield f"\nIts last input:\n{indent(problem.last_input.rstrip(), '  > ')}"
    for seat, log in record.outputs.items():
        yield f"\nOutput of {seats[seat]}:\n{indent(log.rstrip(), '  ')}"
