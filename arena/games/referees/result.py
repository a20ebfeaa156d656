"""A game's result is read here from what its referee has printed."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from math import inf
from typing import Any, NamedTuple

from arena.common.text import counted, shorten
from arena.games.outcome import PAIRS, Outcome, shares_by, with_points

ENDING = "finished"
_WHOLE_NUMBER_LINE = re.compile(rb"^[ \t]*([-+]?\d{1,300})[ \t\r]*$", re.MULTILINE)
_OBJECT_LINE = re.compile(rb'^[ \t]*\{.*"(?:ranks|points)".*', re.MULTILINE)


class BadResult(Exception):
    """A referee has printed no usable result. The message can follow the words "the referee"."""


class Result(NamedTuple):
    """A result is what a referee has said of one game. It has ranks, points or both, by seat."""

    ranks: tuple[float, ...] | None
    points: tuple[float, ...] | None
    faulty: frozenset[int]  # The seats for which it reported a fault.

    def outcome(self, offenders: Collection[int]) -> Outcome:
        """Return the outcome in which `offenders` come last, and the others keep their order."""
        if self.ranks is None:
            return Outcome.from_points(self.points or (), ENDING)
        merits = [-inf if seat in offenders else -rank for seat, rank in enumerate(self.ranks)]
        return with_points(shares_by(PAIRS, merits), ENDING, self.points)


def read_result(form: str, output: bytes, players: int) -> Result:
    """Return the result in a referee's stdout, in the form `lines` or `json`. Raise BadResult."""
    return _read_json(output, players) if form == "json" else _read_lines(output, players)


def _read_lines(output: bytes, players: int) -> Result:
    """Return the result in the first lines that are a whole number each."""
    points = tuple(float(line[1]) for line in islice(_WHOLE_NUMBER_LINE.finditer(output), players))
    if len(points) < players:
        found = f"only {counted(len(points), 'number')}" if points else "no result"
        advice = "; for JSON, say `result: json`" if _OBJECT_LINE.search(output) else ""
        raise BadResult(
            f"printed {found}. It must print a line with a whole number for each of"
            f" {counted(players, 'seat')}{advice}"
        )
    return Result(None, points, frozenset(seat for seat in range(players) if points[seat] < 0))


def _objects_in(output: bytes) -> Iterator[dict[str, Any]]:
    """Yield each line that is a JSON object, last first, and then the whole output if it is one."""
    for text in (*reversed(_OBJECT_LINE.findall(output)), output):
        with suppress(ValueError, RecursionError):
            if isinstance(value := json.loads(text.decode(errors="replace")), dict):
                yield value


def _read_json(output: bytes, players: int) -> Result:
    """Return the result in the last line that is an object with `ranks` or `points`."""
    for result in _objects_in(output):
        if result.get("ranks") is not None or result.get("points") is not None:
            errors = _by_seat(result, "errors", players) or ()
            faulty = frozenset(seat for seat, error in enumerate(errors) if error)
            ranks, points = (_by_seat(result, key, players, faulty) for key in ("ranks", "points"))
            return Result(ranks, points, faulty)
    raise BadResult("printed no result. It must print a line of JSON with `ranks` or `points`")


def _by_seat(
    result: dict[str, Any], key: str, players: int, faulty: Collection[int] = ()
) -> tuple[float, ...] | None:
    """Return the numbers under a key, or None if it is absent. Raise BadResult for others.

    A `faulty` seat comes last anyway, so it may have null or an infinity, which is read as 0.
    """
    if (values := result.get(key)) is None:
        return None
    if not (
        isinstance(values, list)
        and len(values) == players
        and all(_is_number(value) or seat in faulty for seat, value in enumerate(values))
    ):
        raise BadResult(
            f"gave {shorten(json.dumps(values), 60)} as `{key}`, and not a list with a number"
            f" for each of {counted(players, 'seat')}"
        )
    return tuple(float(value) if _is_number(value) else 0.0 for value in values)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) < 1e300
