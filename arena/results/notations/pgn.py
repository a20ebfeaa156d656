"""This module writes a chess game as PGN that both viewers and engine authors' tools read.

A game that was stored without a date is written as the releases that stored it wrote it, so that
a script's output does not change under its user.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from arena.games.hooks import hooks_of
from arena.games.spec import load_game
from arena.records.evaluation import evaluation_in, score_in
from arena.records.games import ADJUDICATED, GameRecord
from arena.records.search import Search
from arena.results.notations import pgn_text
from arena.results.notations.clocks import clocks_after
from arena.results.notations.pgn_text import COLOURS, DRAW, WHITE
from arena.results.outcome_words import why_adjudicated
from arena.store.reader import StoredGame

if TYPE_CHECKING:
    from arena.games.chess.score_sheet import ScoreSheet

_TERMINATIONS = {"timeout": "time forfeit", "illegal": "rules infraction"}
_WIDTH = 79


def _time_control(game: StoredGame, seat: int) -> str:
    """Return a seat's `TimeControl`. A limit for each move is one move in that time."""
    time = pgn_text.control_of(game, seat)
    if time.is_game_clock:
        return pgn_text.spell_game_clock(time)
    if game.record.ended_at is not None and not pgn_text.is_told_of_time(game, seat):
        return "-"
    return f"1/{pgn_text.spell_seconds(time.base_ms)}"


def _clock(seconds: float) -> str:
    """Return a time as H:MM:SS.mmm."""
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


def _tags(game: StoredGame) -> dict[str, object]:
    """Return a game's tags, with the standard's seven first."""
    terms, record = game.terms, game.record
    white, black = game.seated
    tags: dict[str, object] = {
        "Event": terms.division,
        "Site": "?",
        "Date": pgn_text.date_of(record.ended_at),
        "Round": record.round + 1,
        "White": white.name,
        "Black": black.name,
        "Result": pgn_text.result_of(record),
    }
    if pgn_text.is_chess960(game):
        tags["Variant"] = "Chess960"
    if fen := hooks_of(load_game(terms.game)).standard_setup(record.setup):
        tags |= {"SetUp": 1, "FEN": fen}
    tags |= pgn_text.time_control_tags(_time_control(game, 0), _time_control(game, 1))
    termination = ADJUDICATED if record.ending == ADJUDICATED else "normal"
    if record.fault:
        termination = _TERMINATIONS.get(record.fault.problem.kind, "abandoned")
    return tags | {"Termination": termination, "PlyCount": len(record.moves), "GameId": game.id}


def _comment(record: GameRecord, ply: int, seconds_left: float | None) -> str:
    """Return the comment on a move: the search as fastchess writes it, and then the commands.

    They share one comment, since some engines' tools read a second comment as moves.
    """
    is_dated = record.ended_at is not None
    if ply < record.opening:
        return "book" if is_dated or ply == record.opening - 1 else ""
    info, seconds = record.infos.get(ply, ""), record.seconds[ply]
    commands = f"[%emt {_clock(seconds)}]"
    if seconds_left is not None:
        commands = f"[%clk {_clock(seconds_left)}] {commands}"
    if evaluation := evaluation_in(info):
        for_white = evaluation.amount if record.movers[ply] == WHITE else -evaluation.amount
        score = f"#{for_white}" if evaluation.is_mate else f"{for_white / 100:.2f}"
        depth = f",{evaluation.depth}" if evaluation.depth else ""
        commands = f"[%eval {score}{depth}] {commands}"
    if not is_dated:
        return commands
    figures = f"{seconds:.3f}s"
    if reported := score_in(info):  # A bound will do, since engines' tools expect a score.
        figures = f"{pgn_text.spell_score(reported)}/{reported.depth or 0} {figures}"
    search = Search(info)
    if (nodes := search.count("nodes")) is not None:
        figures += f", n={nodes}"
    if (selective_depth := search.count("seldepth")) is not None:
        figures += f", sd={selective_depth}"
    return f"{figures}, {commands}"


def _reason(game: StoredGame) -> str:
    """Return the rule by which a game was adjudicated, if it was."""
    record = game.record
    if record.ending != ADJUDICATED:
        return ""
    winner = COLOURS[record.scores.index(max(record.scores))]
    is_draw = pgn_text.result_of(record) == DRAW
    return why_adjudicated(load_game(game.terms.game), game, is_draw=is_draw, winner=winner)


def _tokens(game: StoredGame, sheet: "ScoreSheet") -> Iterator[str]:
    """Yield the moves with their numbers and comments, how the game ended, and the result."""
    record = game.record
    comments = [_comment(record, ply, left) for ply, left in enumerate(clocks_after(game))]
    # The ending is a comment of its own, since programs look for `{adjudication}`.
    fault = record.fault
    endings = [f"{COLOURS[fault.seat]}: {fault.problem.kind}" if fault else record.ending]
    if reason := _reason(game):
        if comments and record.ended_at is not None:
            comments[-1] += f", {reason}"
        else:
            endings.insert(0, reason)
    is_interrupted = True
    for seat, number, move, comment in zip(record.movers, *sheet, comments, strict=True):
        if is_interrupted or seat == WHITE:
            yield number
        yield move
        if is_interrupted := bool(comment):
            yield f"{{{comment}}}"
    yield from (f"{{{ending}}}" for ending in endings)
    yield pgn_text.result_of(record)


def write(game: StoredGame, sheet: "ScoreSheet | None" = None) -> str:
    """Return a game as PGN, followed by a blank line. Its score `sheet` saves time if given."""
    from arena.games.chess.score_sheet import score_sheet  # This needs the chess extra.

    sheet = sheet or score_sheet(pgn_text.board_of(game), game.record.moves)
    return pgn_text.game_text(_tags(game), _tokens(game, sheet), _WIDTH)
