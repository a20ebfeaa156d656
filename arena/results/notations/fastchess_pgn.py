"""This module writes a chess game as the PGN of fastchess's `-pgnout`, with that flag's options."""

import re
from collections.abc import Iterator
from datetime import datetime
from time import time
from typing import NamedTuple

from arena.common.text import one_line
from arena.records.evaluation import score_in
from arena.records.games import ADJUDICATED, RESIGNED, GameRecord
from arena.records.search import Search
from arena.results.notations import pgn_text
from arena.results.notations.clocks import clocks_after
from arena.results.notations.pgn_text import COLOURS, DRAW, WHITE
from arena.store.reader import StoredGame

NOTATIONS_OF_MOVES = ("san", "lan", "uci")
_WIDTH = 80
_USUAL_START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
# Each figure of a search that an option of the same name adds, with its label in a comment.
_LABELS = {"nodes": "n", "seldepth": "sd", "nps": "nps", "hashfull": "hashfull", "tbhits": "tbhits"}
_DRAWS = {
    "stalemate": "stalemate",
    "insufficient-material": "insufficient mating material",
    "repetition": "3-fold repetition",
    "fifty-moves": "fifty moves rule",
}
# The `Termination` for a kind of fault, and what the loser did. Any other is a disconnection.
_FAULTS = {
    "timeout": ("time forfeit", "loses on time"),
    "illegal": ("illegal move", "makes an illegal move"),
}
_DISCONNECTION = ("abandoned", "disconnects")
_WITHOUT_BRACES = str.maketrans("{}", "()")


class PgnOptions(NamedTuple):
    """These are the options of `-pgnout` under their own names, with `-event` and `-site`."""

    notation: str = "san"  # One of `NOTATIONS_OF_MOVES`.
    nodes: bool = False
    seldepth: bool = False
    nps: bool = False
    hashfull: bool = False
    tbhits: bool = False
    pv: bool = False
    timeleft: bool = False
    latency: bool = False
    min: bool = False  # True for no comments, and only the tags that a reader needs.
    match_lines: tuple[str, ...] = ()  # Patterns for lines to quote from a move's `info`.
    event: str = "Fastchess Tournament"
    site: str = "?"


def closing_remark(record: GameRecord) -> str:
    """Say how a game ended in fastchess's words, such as "White wins by adjudication"."""
    if fault := record.fault:
        _, deed = _FAULTS.get(fault.problem.kind, _DISCONNECTION)
        return f"{COLOURS[fault.seat]} {deed}"
    if pgn_text.result_of(record) == DRAW:
        return f"Draw by {_DRAWS.get(record.ending, record.ending)}"
    winner = record.scores.index(max(record.scores))
    if record.ending == RESIGNED:
        return f"{COLOURS[1 - winner]} resigns"
    return (
        f"{COLOURS[winner]} {'wins by adjudication' if record.ending == ADJUDICATED else 'mates'}"
    )


def _time_control(game: StoredGame, seat: int) -> str:
    control = pgn_text.control_of(game, seat)
    if control.is_game_clock:
        return pgn_text.spell_game_clock(control)
    if not pgn_text.is_told_of_time(game, seat):
        return "-"
    return f"{pgn_text.spell_seconds(control.base_ms)}/move"


def _moment(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds).astimezone():%Y-%m-%dT%H:%M:%S %z}"


def _tags(game: StoredGame, options: PgnOptions, round_number: int, fen: str) -> dict[str, object]:
    """Return a game's tags in fastchess's order. Its start is its end less its moves' time."""
    record = game.record
    white, black = game.seated
    duration = sum(record.seconds[record.opening :])
    started_at = None if record.ended_at is None else record.ended_at - duration
    tags: dict[str, object] = {
        "Event": options.event,
        "Site": options.site,
        "Date": pgn_text.date_of(started_at),
        "Round": round_number,
        "White": white.name,
        "Black": black.name,
        "Result": pgn_text.result_of(record),
    }
    if fen != _USUAL_START or pgn_text.is_chess960(game):
        tags |= {"SetUp": 1, "FEN": fen}
    if pgn_text.is_chess960(game):
        tags["Variant"] = "Chess960"
    if options.min:
        return tags
    minutes, seconds = divmod(int(duration), 60)
    tags["GameDuration"] = f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    if started_at and record.ended_at:
        tags |= {"GameStartTime": _moment(started_at), "GameEndTime": _moment(record.ended_at)}
    termination = ADJUDICATED if record.ending == ADJUDICATED else "normal"
    if record.fault:
        termination, _ = _FAULTS.get(record.fault.problem.kind, _DISCONNECTION)
    tags |= {"PlyCount": len(record.moves), "Termination": termination}
    return tags | pgn_text.time_control_tags(_time_control(game, 0), _time_control(game, 1))


def _comment(info: str, seconds: float, seconds_left: float, options: PgnOptions) -> str:
    """Return the comment on an engine's move. A figure that it did not give is 0."""
    search = Search(info)
    score = pgn_text.spell_score(evaluation) if (evaluation := score_in(info)) else ""
    parts = [f"{score}/{search.count('depth') or 0} {seconds:.3f}s"]
    if options.timeleft:
        parts.append(f"tl={seconds_left:.3f}s")
    if options.latency:
        parts.append(f"latency={seconds - (search.count('time') or 0) / 1000:z.3f}s")
    for name, label in _LABELS.items():
        if getattr(options, name):
            parts.append(f"{label}={search.count(name) or 0}")
    if options.pv:
        parts.append(f'pv="{_quotable(search.variation())}"')
    for pattern in options.match_lines:
        lines = [line for line in info.splitlines() if re.search(pattern, line)]
        parts += [f'line="{_quotable(line)}"' for line in lines[-1:]]
    return ", ".join(parts)


def _quotable(text: str) -> str:
    """Return an engine's own text so that it cannot end its comment or its quotes."""
    return one_line(text).translate(_WITHOUT_BRACES).replace('"', "'")


def _comments(game: StoredGame, options: PgnOptions) -> list[str]:
    """Return the comment on each move. The last also says how the game ended."""
    record = game.record
    controls = [bot.time or game.terms.limits.time for bot in game.seated]
    per_move = [0 if control.is_unlimited else control.base_ms / 1000 for control in controls]
    comments = ["book"] * record.opening
    for ply, left in enumerate(clocks_after(game)):
        if ply >= record.opening:
            left = per_move[record.movers[ply]] if left is None else left
            comments.append(_comment(record.infos.get(ply, ""), record.seconds[ply], left, options))
    if len(comments) > record.opening:
        comments[-1] += f", {_last_words(record)}"
    return comments


def _last_words(record: GameRecord) -> str:
    """Return the closing remark, with the illegal move if there was one."""
    answer = record.fault.problem.answer.removeprefix("bestmove ") if record.fault else ""
    return closing_remark(record) + (f": {_quotable(answer)}" if answer else "")


def _tokens(game: StoredGame, options: PgnOptions) -> Iterator[str]:
    """Yield each move with its number and its comment, and then the result."""
    from arena.games.chess.score_sheet import score_sheet  # This needs the chess extra.

    record = game.record
    numbers, moves = score_sheet(pgn_text.board_of(game), record.moves, options.notation)
    comments = [] if options.min else _comments(game, options)
    for ply, move in enumerate(moves):
        text = f"{numbers[ply]} {move}" if record.movers[ply] == WHITE or not ply else move
        yield f"{text} {{{comments[ply]}}}" if comments else text
    if not moves and not options.min:
        yield f"{{{_last_words(record)}}}"
    yield pgn_text.result_of(record)


def _write(game: StoredGame, options: PgnOptions, round_number: int) -> str:
    tags = _tags(game, options, round_number, game.record.setup or _USUAL_START)
    given = {name: value for name, value in tags.items() if value != ""}
    return pgn_text.game_text(given, _tokens(game, options), _WIDTH)


def write_finished(game: StoredGame, options: PgnOptions, round_number: int) -> str:
    """Return a game as PGN and a blank line. Unless it is from the store, it has ended just now."""
    record = game.record._replace(ended_at=game.record.ended_at or int(time()))
    return _write(game._replace(record=record), options, round_number)


def write_stored(game: StoredGame) -> str:
    """Return a game as `arena export --format fastchess` prints it."""
    options = PgnOptions(nodes=True, seldepth=True, event=game.terms.division)
    return _write(game, options, game.record.round + 1)
