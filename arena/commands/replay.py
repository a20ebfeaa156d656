"""`arena replay` tells a stored game in words."""

from collections.abc import Iterator
from textwrap import indent

from arena.common.text import duration
from arena.games.spec import load_game
from arena.results.outcome_words import tell_outcome
from arena.results.playback import positions
from arena.results.telling import MoveTeller, ToldMove
from arena.store.reader import StoredGame


def narrate(stored: StoredGame, *, every_position: bool) -> Iterator[str]:
    """Yield the lines that tell a game: its seats, moves, result, faults and the bots' output.

    The final position is always shown, and so is the first if it was dealt or set up.
    """
    record = stored.record
    game = load_game(stored.terms.game)
    seat_labels = [f"{bot.name} ({game.seat_name(seat)})" for seat, bot in enumerate(stored.seated)]
    yield f"{stored.terms.division}, game {stored.id}: {', '.join(seat_labels)}"
    yield from _narrate_play(stored, every_position=every_position)
    for fault in record.faults:
        problem = fault.problem
        yield f"Fault ({problem.kind}): {seat_labels[fault.seat]} {problem.detail}"
        yield f"\nIts last input:\n{indent(problem.last_input.rstrip(), '  > ')}"
    for seat, log in record.outputs.items():
        yield f"\nOutput of {seat_labels[seat]}:\n{indent(log.rstrip(), '  ')}"


def _narrate_play(stored: StoredGame, *, every_position: bool) -> Iterator[str]:
    """Yield a line for each move, with positions and chance between them, and then the result."""
    record = stored.record
    game = load_game(stored.terms.game)
    chance_by_ply: dict[int, list[str]] = {}
    for moves_made, value in record.chance:
        chance_by_ply.setdefault(moves_made, []).append(value)
    teller, ply = MoveTeller(game, record), 0
    for step_number, (state, step) in enumerate(positions(stored), 1):
        if ply in chance_by_ply:
            yield f"       chance: {', '.join(chance_by_ply[ply])}"
        if every_position or not step or (ply == 0 and record.setup):
            yield f"\n{state.describe(None)}\n"
        for move in teller.tell_step(state, step):
            digits, dot, dots = (move.own_number or f"{step_number}.").partition(".")
            deed = f"{game.seat_name(move.seat)} {move.secret or move.deed}"
            time = "opening" if ply < record.opening else _spell_time(move)
            notes = "; ".join(filter(None, [*move.remark.splitlines(), move.swing]))
            yield f"{digits:>3}{dot + dots:3} {deed:31} {time:>8}  {notes}".rstrip()
            ply += 1
    outcome, *further = tell_outcome(game, stored, state)
    yield f"Result ({record.ending}): {outcome}"
    yield from filter(None, further)


def _spell_time(move: ToldMove) -> str:
    """Say how long a move took, or else that its bot did not make it."""
    return "stand-in" if move.seconds is None else duration(move.seconds)
