"""These are the parts of a chess game's text that its notations share."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import TYPE_CHECKING

from arena.common.text import one_line
from arena.players.uci import UciDialect
from arena.records.evaluation import Evaluation
from arena.records.games import GameRecord
from arena.records.search import plies_to_mate
from arena.records.time_control import TimeControl
from arena.store.reader import StoredGame

if TYPE_CHECKING:
    import chess

WHITE = 0
COLOURS = ("White", "Black")
DRAW = "1/2-1/2"
_WINS: dict[float, str] = {1: "1-0", 0: "0-1"}  # By White's score.


def result_of(record: GameRecord) -> str:
    """Return `1-0`, `0-1` or `1/2-1/2`."""
    return _WINS.get(record.scores[WHITE], DRAW)


def is_chess960(game: StoredGame) -> bool:
    return bool(dict(game.terms.game.rules)["chess960"])


def board_of(game: StoredGame) -> "chess.Board":
    """Return a new board with a game's first position."""
    # This needs the chess extra, and the notations are loaded without it too.
    from arena.games.chess.score_sheet import first_board

    return first_board(game.record.setup, is_chess960(game))


def date_of(moment: float | None) -> str:
    """Return the value of the `Date` tag for a Unix time, in the local time zone."""
    return "????.??.??" if moment is None else f"{datetime.fromtimestamp(moment):%Y.%m.%d}"


def control_of(game: StoredGame, seat: int) -> TimeControl:
    return game.seated[seat].time or game.terms.limits.time


def is_told_of_time(game: StoredGame, seat: int) -> bool:
    """Tell whether a seat without a game clock was told its time for each move.

    A UCI engine with a limit on nodes or depth is told only if there is a `time_margin`.
    """
    control = control_of(game, seat)
    dialect = game.record.dialects.get(seat, ("",))
    has_search_limits = dialect[0] == "uci" and UciDialect.from_stored(dialect).search_limits
    return not control.is_unlimited and (not has_search_limits or control.margin_ms is not None)


def spell_seconds(milliseconds: int) -> str:
    return f"{milliseconds / 1000:.12g}"


def spell_game_clock(time: TimeControl) -> str:
    """Return a game clock as in `40/60+0.5`."""
    period = f"{time.moves}/" if time.moves else ""
    increment = f"+{spell_seconds(time.increment_ms)}" if time.increment_ms else ""
    return f"{period}{spell_seconds(time.base_ms)}{increment}"


def time_control_tags(white: str, black: str) -> dict[str, object]:
    """Return one tag for a time control that both sides have, or else one for each."""
    if white == black:
        return {"TimeControl": white}
    return {"WhiteTimeControl": white, "BlackTimeControl": black}


def spell_score(evaluation: Evaluation) -> str:
    """Return the mover's score as engines' tools write it: `+0.31`, or `-M4` with 4 in plies."""
    if evaluation.is_mate:
        return f"{'+' if evaluation.amount > 0 else '-'}M{plies_to_mate(evaluation)}"
    return f"{evaluation.amount / 100:+.2f}" if evaluation.amount else "0.00"


def game_text(tags: Mapping[str, object], tokens: Iterable[str], width: int) -> str:
    """Return a game's tags, its tokens on lines of up to `width`, and a blank line."""
    lines = []
    for name, value in tags.items():
        escaped = one_line(str(value)).replace("\\", "\\\\").replace('"', '\\"')
        lines.append(f'[{name} "{escaped}"]')
    lines.append("")
    line = ""
    for token in tokens:
        if not line:
            line = token
        elif len(line) + len(token) < width:
            line = f"{line} {token}"
        else:
            lines.append(line)
            line = token
    return "\n".join([*lines, line, "", ""])
