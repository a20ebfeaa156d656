"""The report's downloads for spreadsheets, which guess a type for each cell that they open."""

import csv
import io
import re
from collections.abc import Iterable, Mapping

from arena.common.text import listed, one_line, shorten
from arena.results.export import LONGEST_CELL, csv_cell
from arena.results.outcome_words import side_scores
from arena.store.reader import StoredGame

BYTE_ORDER_MARK = "\N{BYTE ORDER MARK}"  # Without it, Excel does not read a file as UTF-8.
_MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
# This matches what a spreadsheet may take for a number, a date, a time, a truth value or an error.
_LOOKS_LIKE_A_VALUE = re.compile(
    rf"(?=.*\d)(?:[\W\d]|(?<=[\d.])[et](?=[+-]?\d)|{_MONTH}|(?<=[\d ])[ap]m?$)++"
    r"|true|false|#n/a|#[a-z/0]+[!?]",
    re.IGNORECASE,
)


class GameId(str):
    """An id is written as it is, to be pasted into commands. Its key is too long to be a date."""


def _cell(value: object) -> object:
    """Return a value as a cell. Text that a spreadsheet would change gets a `'` in front."""
    if type(value) is not str:
        return csv_cell(value)
    text = str(csv_cell(shorten(one_line(value), LONGEST_CELL)))
    is_changed = not text.startswith("'") and _LOOKS_LIKE_A_VALUE.fullmatch(text.strip())
    return f"'{text}" if is_changed else text


def spreadsheet_line(values: Iterable[object]) -> str:
    """Return one row, with its line break. Text is quoted, so that no `;` can start a new cell."""
    line = io.StringIO()
    csv.writer(line, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC).writerow(map(_cell, values))
    return line.getvalue()


def game_columns(seats: int, *, has_points: bool) -> list[str]:
    """Return the columns of `games.csv`, for games of up to so many seats."""

    def by_seat(*words: str) -> list[str]:
        return [f"{word}_{seat}" for word in words for seat in range(seats)]

    return [
        *("id", "division", "game", "round", *by_seat("seat"), "winner", "ending"),
        *by_seat("score", *(["points"] if has_points else []), "fault"),
        *("stage", "deal", "setup", "moves"),
    ]


def game_cells(game: StoredGame) -> Mapping[str, object]:
    """Return a game's cells by column. A draw has no winner, and a shared win has several."""
    record, scores = game.record, side_scores(game)
    winners = [
        game.seated[seats[0]].name
        for seats, score in zip(game.terms.game.sides, scores, strict=True)
        if score == max(scores) > min(scores)
    ]
    separator = " | " if any(" " in move for move in record.moves) else " "
    return {
        "id": GameId(game.id),
        "division": game.terms.division,
        "game": game.terms.game.name,
        "round": record.round + 1,
        **{f"seat_{seat}": bot.name for seat, bot in enumerate(game.seated)},
        "winner": listed(winners) if winners else "",
        "ending": record.ending,
        **{f"score_{seat}": round(score, 6) for seat, score in enumerate(record.scores)},
        **{f"points_{seat}": points for seat, points in enumerate(record.points or ())},
        **{f"fault_{fault.seat}": fault.problem.kind for fault in record.faults},
        "stage": game.stage,
        "deal": GameId(game.deal),
        "setup": record.setup,
        "moves": separator.join(record.moves),
    }
