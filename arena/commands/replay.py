"""`arena replay` tells a stored game in words.

Programs read these lines too, so each keeps the words that it had in earlier releases, in their
order. The players' own words are added where those would mislead.
"""

from collections import deque
from collections.abc import Iterator
from math import isnan
from textwrap import indent

from arena.common.text import duration, shorten, spell_points
from arena.games import Drawing, Game, SimultaneousState
from arena.games.hooks import hooks_of
from arena.games.spec import load_game
from arena.records.games import ADJUDICATED, GameRecord
from arena.results.hosted_playback import game_of, notes_on, steps_of
from arena.results.outcome_words import tell_outcome
from arena.results.playback import positions
from arena.results.telling import MoveTeller, ToldMove
from arena.store.reader import StoredGame

_LONGEST_MOVE = 200  # A hosted game's move is cut here, unless every position is wanted.


def narrate(stored: StoredGame, *, every_position: bool) -> Iterator[str]:
    """Yield the lines that tell a game: its seats, moves, result, faults and the bots' output.

    The final position is always shown, and so is the first if it was dealt or set up.
    """
    record = stored.record
    game = game_of(stored)
    names = [bot.name for bot in stored.seated]
    seat_labels = [f"{game.seat_name(seat)} ({name})" for seat, name in enumerate(names)]
    yield f"{stored.terms.division}: {', '.join(seat_labels)}"
    if hooks_of(game).engine_protocol:  # Chess and Go are long, so the outcome also comes first.
        last_state, _ = deque(positions(stored), maxlen=1).pop()
        yield tell_outcome(game, stored, last_state).outcome
    if stored.is_hosted:
        yield from _narrate_hosted(game, stored, every_position=every_position)
    else:
        yield from _narrate_moves(stored, every_position=every_position)
    for note in record.notes:
        if note.ply is None:
            yield f"Note of {seat_labels[note.seat]}, on a move that was not played:"
            yield _quoted(note.text)
    yield from _narrate_result(record, names)
    for fault in record.faults:
        problem = fault.problem
        yield f"Fault ({problem.kind}): {seat_labels[fault.seat]} {problem.detail}"
        if problem.last_input or not stored.is_hosted:  # A referee command writes the input.
            yield f"\nIts last input:\n{indent(problem.last_input.rstrip(), '  > ')}"
    for seat, log in record.outputs.items():
        yield f"\nOutput of {seat_labels[seat]}:\n{indent(log.rstrip(), '  ')}"


def _narrate_moves(stored: StoredGame, *, every_position: bool) -> Iterator[str]:
    """Yield a numbered line for each move, with the positions and draws of chance between them.

    A sentence on the outcome follows, unless the last position and the ending's word tell it all.
    """
    record = stored.record
    game = load_game(stored.terms.game)
    chance_by_ply: dict[int, list[str]] = {}
    for moves_made, value in record.chance:
        chance_by_ply.setdefault(moves_made, []).append(value)
    hooks, teller, ply = hooks_of(game), MoveTeller(game, record), 0
    note_at = {note.ply: note.text for note in record.notes}
    for turn, (state, step) in enumerate(positions(stored), 1):
        if ply in chance_by_ply:
            yield f"      chance: {', '.join(chance_by_ply[ply])}"
        if every_position or not step or (ply == 0 and record.setup):
            yield f"\n{state.describe(None)}\n"
        for (seat, move), told in zip(step.items(), teller.tell_step(state, step), strict=True):
            time = _spell_time(record, ply)
            notes = record.infos.get(ply, "").splitlines()
            if told.remark != record.infos.get(ply, ""):  # It starts with an engine's evaluation.
                notes.insert(0, told.remark.splitlines()[0].partition(", ")[0])
            if (label := hooks.move_label(state, seat, move)) != move:
                notes.insert(0, f"{told.own_number} {label}".lstrip())
            if isinstance(state, SimultaneousState):
                notes.insert(0, _tell_in_turn(turn, told))
            ply += 1
            line = f"{ply:4}. {game.seat_name(seat):7} {move:11} {time:>8}  {'; '.join(notes)}"
            yield f"{line}  {told.swing}".rstrip()
            if ply - 1 in note_at:
                yield _quoted(note_at[ply - 1])
    is_simultaneous = isinstance(state, SimultaneousState)
    if is_simultaneous or hooks.engine_protocol or record.ending == ADJUDICATED:
        outcome = tell_outcome(game, stored, state)
        yield from filter(None, (outcome.outcome, outcome.caution))


def _narrate_hosted(game: Game, stored: StoredGame, *, every_position: bool) -> Iterator[str]:
    """Yield a hosted game's moves, the positions that it showed, and the names of its files."""
    record, steps = stored.record, list(steps_of(stored))
    note_at = {note.ply: note.text for note in record.notes}
    with_position = [step for step in steps if step.position is not None]
    for step in steps:
        for ply in step.plies:
            seat, time = game.seat_name(record.movers[ply]), _spell_time(record, ply)
            move = (
                record.moves[ply] if every_position else shorten(record.moves[ply], _LONGEST_MOVE)
            )
            notes = "; ".join(record.infos.get(ply, "").splitlines())
            yield f"{ply + 1:4}. {seat:7} {move:11} {time:>8}  {notes}".rstrip()
            if ply in note_at:
                yield _quoted(note_at[ply])
        if step.position is None:
            continue
        is_start = step is steps[0] and bool(record.moves)
        if every_position or is_start or step is with_position[-1]:
            is_drawn = isinstance(step.position, Drawing)
            yield f"\n{'(A drawing, which --html shows.)' if is_drawn else step.position}\n"
    yield from notes_on(stored)
    if names := stored.attached.file_names:
        yield f"Files, which --file NAME prints: {', '.join(names)}"


def _quoted(note: str) -> str:
    """Return a note with a bar before each line, so that none can pass for one of arena's."""
    return "\n".join(f"      | {line}".rstrip() for line in note.splitlines())


def _tell_in_turn(turn: int, told: ToldMove) -> str:
    """Say which turn a simultaneous move belongs to, and what came of it, such as a crash."""
    deed = told.secret or told.deed
    return f"turn {turn}" if deed.startswith("plays ") else f"turn {turn}: {deed}"


def _spell_time(record: GameRecord, ply: int) -> str:
    """Say how long a move took, or else why its bot did not make it."""
    if ply < record.opening:
        return "opening"
    if isnan(record.seconds[ply]):
        return "stand-in"
    return duration(record.seconds[ply])


def _narrate_result(record: GameRecord, names: list[str]) -> Iterator[str]:
    """Yield each bot's points, if the game has any, and then its score. `names` are by seat."""
    if any(name[-1:].isdigit() for name in names):  # A figure would seem to be part of the name.
        names = [f"{name} =" for name in names]
    if record.points:
        all_points = ", ".join(
            f"{name} {spell_points(points, 6)}"
            for name, points in zip(names, record.points, strict=True)
        )
        yield f"Points: {all_points}"
    scores = ", ".join(
        f"{name} {score:.3g}" for name, score in zip(names, record.scores, strict=True)
    )
    yield f"Result ({record.ending}): {scores}"
