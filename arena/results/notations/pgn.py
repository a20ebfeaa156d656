"""A chess game as PGN, with clocks and evaluations as most chess programs read them."""

from collections.abc import Iterator

from arena.common.text import one_line
from arena.games.hooks import hooks_of
from arena.games.spec import load_game
from arena.records.evaluation import evaluation_in
from arena.records.games import ADJUDICATED
from arena.records.terms import TimeControl
from arena.results.notations.clocks import clocks_after
from arena.results.playback import positions
from arena.store.reader import StoredGame

_TERMINATIONS = {"timeout": "time forfeit", "illegal": "rules infraction"}
_WIDTH = 79


def _time_control(time: TimeControl) -> str:
    seconds = f"{time.base_ms / 1000:g}"
    if time.increment_ms is None:
        return f"1/{seconds}"
    increment = f"+{time.increment_ms / 1000:g}" if time.increment_ms else ""
    return f"{time.moves}/{seconds}{increment}" if time.moves else seconds + increment


def _clock(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


def _tags(game: StoredGame, result: str) -> dict[str, object]:
    terms, record = game.terms, game.record
    white, black = game.seated
    tags: dict[str, object] = {
        "Event": terms.division,
        "Site": "?",
        "Date": "????.??.??",
        "Round": record.round + 1,
    }
    tags |= {"White": white.name, "Black": black.name, "Result": result}
    if dict(terms.game.rules)["chess960"]:
        tags["Variant"] = "Chess960"
    if record.setup:
        tags |= {"SetUp": 1, "FEN": record.setup}
    times = [_time_control(bot.time or terms.limits.time) for bot in (white, black)]
    if times[0] == times[1]:
        tags["TimeControl"] = times[0]
    else:
        tags |= {"WhiteTimeControl": times[0], "BlackTimeControl": times[1]}
    termination = ADJUDICATED if record.ending == ADJUDICATED else "normal"
    if record.fault:
        termination = _TERMINATIONS.get(record.fault.problem.kind, "abandoned")
    return tags | {"Termination": termination, "PlyCount": len(record.moves), "GameId": game.id}


def _movetext(game: StoredGame) -> Iterator[str]:
    """In pieces that no line break may split."""
    record, rules = game.record, load_game(game.terms.game)
    number = int(record.setup.split()[-1]) if record.setup else 1
    for ply, (left, (state, step)) in enumerate(
        zip(clocks_after(game), positions(game), strict=False)
    ):
        ((seat, move),) = step.items()
        is_numbered = not seat or not ply or ply >= record.opening
        yield f"{number}{'...' if seat else '.'} " * is_numbered + hooks_of(rules).move_label(
            state, seat, move
        )
        number += seat
        if ply < record.opening:
            yield from ["{book}"] * (ply == record.opening - 1)
            continue
        notes = []
        if evaluation := evaluation_in(record.infos.get(ply, "")):
            amount = -evaluation.amount if seat else evaluation.amount  # For White.
            score = f"#{amount}" if evaluation.is_mate else f"{amount / 100:.2f}"
            notes.append(f"[%eval {score}{f',{evaluation.depth}' if evaluation.depth else ''}]")
        notes += [] if left is None else [f"[%clk {_clock(left)}]"]
        yield "{" + " ".join([*notes, f"[%emt {_clock(record.seconds[ply])}]"]) + "}"
    fault = record.fault
    yield (
        f"{{{rules.seat_name(fault.seat)}: {fault.problem.kind}}}"
        if fault
        else f"{{{record.ending}}}"
    )


def write(game: StoredGame) -> str:
    result = {1: "1-0", 0: "0-1"}.get(game.record.scores[0], "1/2-1/2")  # type: ignore[call-overload]
    lines = []
    for name, value in _tags(game, result).items():
        escaped = one_line(str(value)).replace("\\", "\\\\").replace('"', '\\"')
        lines.append(f'[{name} "{escaped}"]')
    lines += ["", ""]
    for piece in (*_movetext(game), result):
        if lines[-1] and len(lines[-1]) + 1 + len(piece) > _WIDTH:
            lines.append("")
        lines[-1] += f" {piece}" if lines[-1] else piece
    return "\n".join([*lines, "", ""])
