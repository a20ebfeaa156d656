"""`arena replay`: a stored game in words."""

from collections.abc import Iterator
from textwrap import indent

from arena.games.spec import load_game
from arena.records.played import Remarks, unpack_times
from arena.results.playback import positions, seated_names
from arena.store.reader import StoredGame
from arena.text import duration


def narrate(stored: StoredGame, *, every_position: bool) -> Iterator[str]:
    record, game = stored.record, load_game(stored.terms.game)
    names, remarks = seated_names(stored), Remarks.decode(record.remarks)
    seats = [f"{game.seat_name(seat)} ({name})" for seat, name in enumerate(names)]
    yield f"{stored.terms.division}: {', '.join(seats)}"
    states = positions(stored)
    state = next(states)
    if (record.setup and record.moves) or every_position:
        yield f"\n{state.describe(None)}\n"
    moves = zip(
        record.movers, record.moves.split(), unpack_times(record.times), states, strict=True
    )
    for ply, (seat, move, seconds, state) in enumerate(moves):
        time = "opening" if ply < record.opening else duration(seconds)
        info = remarks.infos.get(ply, "").replace("\n", "; ")
        yield f"{ply + 1:4}. {game.seat_name(seat):7} {move:11} {time:>8}  {info}".rstrip()
        if every_position:
            yield f"\n{state.describe(None)}\n"
    if not every_position:
        yield f"\n{state.describe(None)}\n"
    scores = ", ".join(
        f"{name} {score:.3g}" for name, score in zip(names, record.shares, strict=True)
    )
    yield f"Result ({record.ending}): {scores}"
    if remarks.problem and record.fault_seat is not None:
        yield f"Fault ({remarks.problem.kind}): {seats[record.fault_seat]} {remarks.problem.detail}"
        yield f"\nIts last input:\n{indent(remarks.problem.last_input.rstrip(), '  > ')}"
    for seat, log in record.outputs.items():
        yield f"\nOutput of {seats[seat]}:\n{indent(log.rstrip(), '  ')}"
