"""A chess game as PGN, with clocks and evaluations as most chess programs read them."""

from arena.common.text import one_line
from arena.games.hooks import hooks_of
from arena.games.spec import load_game
from arena.records.evaluation import evaluation_in
from arena.records.games import ADJUDICATED, GameRecord
from arena.records.terms import TimeControl
from arena.results.notations.clocks import clocks_after
from arena.results.outcome_words import why_adjudicated
from arena.store.reader import StoredGame

_TERMINATIONS = {"timeout": "time forfeit", "illegal": "rules infraction"}
_RESULTS: dict[float, str] = {1: "1-0", 0: "0-1"}  # By White's score.
_DRAW = "1/2-1/2"
_WHITE = 0


def _time_control(time: TimeControl) -> str:
    """Return the value of the `TimeControl` tag. A limit per move is one move in that time."""
    seconds = f"{time.base_ms / 1000:g}"
    if time.increment_ms is None:
        return f"1/{seconds}"
    increment = f"+{time.increment_ms / 1000:g}" if time.increment_ms else ""
    return f"{time.moves}/{seconds}{increment}" if time.moves else seconds + increment


def _clock(seconds: float) -> str:
    """Return a time as H:MM:SS.mmm."""
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


def _tags(game: StoredGame, fen: str, result: str) -> dict[str, object]:
    """Return a game's tags, with the standard's seven first."""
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
    if fen:
        tags |= {"SetUp": 1, "FEN": fen}
    times = [_time_control(bot.time or terms.limits.time) for bot in (white, black)]
    if times[0] == times[1]:
        tags["TimeControl"] = times[0]
    else:
        tags |= {"WhiteTimeControl": times[0], "BlackTimeControl": times[1]}
    termination = ADJUDICATED if record.ending == ADJUDICATED else "normal"
    if record.fault:
        termination = _TERMINATIONS.get(record.fault.problem.kind, "abandoned")
    return tags | {"Termination": termination, "PlyCount": len(record.moves), "GameId": game.id}


def _movetext(game: StoredGame, result: str) -> str:
    """Return the moves with their comments, how the game ended, and the result."""
    # These need the chess extra, and this module is loaded without it too.
    from arena.games.chess import ChessState
    from arena.games.chess.movetext import write_movetext

    record, rules = game.record, load_game(game.terms.game)
    comments = [_comment(record, ply, left) for ply, left in enumerate(clocks_after(game))]
    endings = [record.ending]
    if fault := record.fault:
        endings = [f"{rules.seat_name(fault.seat)}: {fault.problem.kind}"]
    elif record.ending == ADJUDICATED:
        # The reason has a comment of its own, since programs look for `{adjudication}`.
        winner = rules.seat_name(record.scores.index(max(record.scores)))
        if reason := why_adjudicated(rules, game, is_draw=result == _DRAW, winner=winner):
            endings.insert(0, reason)
    start = rules.start(record.setup)
    assert isinstance(start, ChessState)
    return write_movetext(start.board, zip(record.moves, comments, strict=True), endings, result)


def _comment(record: GameRecord, ply: int, seconds_left: float | None) -> str:
    """Return the comment on a move: an engine's evaluation, its clock and the time it took."""
    if ply < record.opening:
        return "book" if ply == record.opening - 1 else ""
    notes = []
    if evaluation := evaluation_in(record.infos.get(ply, "")):
        for_white = evaluation.amount if record.movers[ply] == _WHITE else -evaluation.amount
        score = f"#{for_white}" if evaluation.is_mate else f"{for_white / 100:.2f}"
        depth = f",{evaluation.depth}" if evaluation.depth else ""
        notes.append(f"[%eval {score}{depth}]")
    if seconds_left is not None:
        notes.append(f"[%clk {_clock(seconds_left)}]")
    notes.append(f"[%emt {_clock(record.seconds[ply])}]")
    return " ".join(notes)


def write(game: StoredGame) -> str:
    """Return a game as PGN, followed by a blank line."""
    result = _RESULTS.get(game.record.scores[_WHITE], _DRAW)
    fen = hooks_of(load_game(game.terms.game)).standard_setup(game.record.setup)
    lines = []
    for name, value in _tags(game, fen, result).items():
        escaped = one_line(str(value)).replace("\\", "\\\\").replace('"', '\\"')
        lines.append(f'[{name} "{escaped}"]')
    return "\n".join([*lines, "", _movetext(game, result), "", ""])
