"""Records to what the store keeps, and back. What is written here may never be read otherwise."""

import json
from base64 import b64decode, b64encode
from collections.abc import Iterable, Sequence
from functools import lru_cache
from struct import pack, unpack
from typing import Any, NamedTuple

from arena.protocol import score_text
from arena.records.games import Fault, GameRecord, Problem
from arena.records.manifest import Division, Entrant, Manifest, Person
from arena.records.terms import (
    Adjudication,
    BookId,
    BotId,
    GameSpec,
    Limits,
    Table,
    Terms,
    TimeControl,
)
from arena.records.tuning import Parameter, Tuning

DETAILS = "setup, opening, moves, movers, times, seeds, remarks"
_STORED_NAMES = {"id": "member"}


class ResultKind(NamedTuple):
    """How a game was seated and how it ended: a row of `ways`. Few games differ in this."""

    seating: str
    scores: str
    ending: str
    fault_seat: int | None
    fault_kind: str | None
    sandboxed: bool
    more_faults: str | None  # The seat and the kind of each after the first.

    @property
    def faults(self) -> list[tuple[int, str]]:
        first = [] if self.fault_seat is None else [(self.fault_seat, self.fault_kind)]
        return [*first, *map(tuple, json.loads(self.more_faults or "[]"))]


def encode_game(game: GameRecord) -> tuple[Any, ...]:
    """Its number, its `ResultKind`, its row of `games` and its `DETAILS`."""
    number, seating, seeds, setup, opening, moves, movers, seconds, scores, ending, faults = game[
        :11
    ]
    remarks, fault, points = None, (None, None), game.points and _joined(tuple(game.points))
    if faults or game.infos or game.logs or game.dialects or game.chance:
        listed: list[object] = [
            faults[0].problem if faults else None,
            game.infos,
            game.logs,
            game.dialects,
        ]
        if game.chance or any(one.ply != len(moves) for one in faults) or len(faults) > 1:
            listed.append({"faults": faults, "chance": game.chance})
        remarks = json.dumps(listed, separators=(",", ":"))
        fault = (faults[0].seat, faults[0].problem.kind) if faults else fault  # type: ignore[assignment]
    more = json.dumps([(one.seat, one.problem.kind) for one in faults[1:]]) if faults[1:] else None
    text = " ".join(moves)
    if text.count(" ") >= max(1, len(moves)) or not text.isprintable() or not all(moves):
        text = "".join(f"{move}\n" for move in moves)  # Free-form moves get a line each.
    return (
        number,
        (_joined(seating), _joined(tuple(scores)), ending, *fault, game.sandboxed, more),
        (len(moves), game.fingerprint, points),
        (
            *(setup, opening, text, bytes(movers)),
            *(pack(f"<{len(seconds)}f", *seconds), pack(f"<{len(seeds)}I", *seeds), remarks),
        ),
    )


@lru_cache(maxsize=1024)
def _joined(numbers: tuple[float, ...]) -> str:
    return ",".join(map(score_text, numbers))


def decode_game(row: Sequence[Any]) -> GameRecord:
    """`row` is the game's number, its `ResultKind`, its points and its `DETAILS`."""
    number, seating, scores, ending, fault_seat, _, sandboxed, _, points, *details = row
    setup, opening, text, movers, times, seeds, remarks = details
    listed: list[Any] = [*json.loads(remarks or "[null, {}, {}, {}]"), {}]
    problem, *numbered, later = listed[:5]
    infos, logs, dialects = ({int(key): item for key, item in part.items()} for part in numbered)
    moves = text.split("\n")[:-1] if text.endswith("\n") else text.split()
    listed = later.get("faults") or ([(fault_seat, problem, len(moves))] if problem else [])
    faults = [Fault(seat, Problem(*one), ply) for seat, one, ply in listed]
    return GameRecord(
        number, tuple(json.loads(f"[{seating}]")), unpack(f"<{len(seeds) // 4}I", seeds),
        setup, opening, moves, list(movers), unpack(f"<{len(movers)}f", times),
        json.loads(f"[{scores}]"), ending, faults,
        infos, logs, dialects, bool(sandboxed),
        points and json.loads(f"[{points}]"), list(map(tuple, later.get("chance", ()))),
    )  # fmt: skip


def _named(value: object) -> object:
    """Fields go by name, so that a later release can add one and still read the old."""
    if hasattr(value, "_asdict"):
        names = _STORED_NAMES if isinstance(value, Entrant) else {}
        return {names.get(key, key): _named(item) for key, item in value._asdict().items()}
    if isinstance(value, tuple | list):
        return [_named(item) for item in value]
    return b64encode(value).decode() if isinstance(value, bytes) else value


def encode(value: Manifest | Terms) -> str:
    return json.dumps(_named(value))


def encode_bots(bots: Iterable[BotId]) -> str:
    return json.dumps(
        [(*bot[:2], bot.time and bot.time.stored) for bot in bots], separators=(",", ":")
    )


def encode_table(table: Table) -> tuple[str, str, str]:
    return table.key, table.context, encode_bots(bot.id for bot in table.bots)


def decode_bots(text: str) -> tuple[BotId, ...]:
    return tuple(
        BotId(name, version, time and TimeControl(*time))
        for name, version, time in json.loads(text)
    )


def decode_terms(fields: dict[str, Any]) -> Terms:
    game, limits = fields["game"], fields["limits"]
    game["rules"] = tuple(map(tuple, game["rules"]))
    game["source"] = game["source"] and b64decode(game["source"])
    game["teams"] = tuple(map(tuple, game.get("teams", ())))
    limits["time"] = TimeControl(**limits["time"])
    fields |= {"game": GameSpec(**game), "limits": Limits(**limits)}
    if book := fields.get("book"):
        fields["book"] = BookId(**book)
    if rules := fields.get("adjudicate"):
        fields["adjudicate"] = Adjudication(**{key: _frozen(item) for key, item in rules.items()})
    return Terms(**fields)


def decode_manifest(text: str) -> Manifest:
    fields = json.loads(text)
    if fields.get("people") is not None:
        fields["people"] = tuple(
            Person(**{key: _frozen(item) for key, item in one.items()}) for one in fields["people"]
        )
    if tuning := fields.get("tuning"):
        parameters = tuple(Parameter(**one) for one in tuning["parameters"])
        fields["tuning"] = Tuning(parameters, _frozen(tuning["path"]), _frozen(tuning["tried"]))
    return Manifest(**fields | {"divisions": tuple(map(_division, fields["divisions"]))})


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _division(fields: dict[str, Any]) -> Division:
    entrants = tuple(map(_entrant, fields["entrants"]))
    fields |= {
        "terms": decode_terms(fields["terms"]),
        "entrants": entrants,
        "against": _frozen(fields.get("against", ())),
        "sources": _frozen(fields.get("sources", ())),
    }
    return Division(**fields)


def _entrant(fields: dict[str, Any]) -> Entrant:
    bot, left_out = fields.pop("member"), fields["left_out"]
    bot["time"] = bot["time"] and TimeControl(**bot["time"])
    fields |= {"id": BotId(**bot), "left_out": left_out and Problem(**left_out)}
    return Entrant(**fields)
