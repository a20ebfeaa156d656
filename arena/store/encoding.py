"""Records to what the store keeps, and back. What is written here may never be read otherwise."""

import json
from base64 import b64decode, b64encode
from collections.abc import Iterable, Sequence
from functools import lru_cache
from struct import pack, unpack
from typing import Any, NamedTuple

from arena.protocol import score_text
from arena.records.games import Fault, GameRecord, Problem
from arena.records.manifest import Division, Entrant, Manifest
from arena.records.terms import BotId, GameSpec, Limits, Table, Terms, TimeControl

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


def encode_kind(game: GameRecord) -> tuple[object, ...]:
    fault = (game.fault.seat, game.fault.problem.kind) if game.fault else (None, None)
    return _joined(game.seating), _joined(tuple(game.scores)), game.ending, *fault, game.sandboxed


@lru_cache(maxsize=1024)
def _joined(numbers: tuple[float, ...]) -> str:
    return ",".join(str(n) if isinstance(n, int) else score_text(n) for n in numbers)


def encode_details(game: GameRecord) -> tuple[object, ...]:
    remarks = (game.fault and game.fault.problem, game.infos, game.logs, game.skips)
    return (
        *(game.setup, game.opening, " ".join(game.moves), bytes(game.movers)),
        pack(f"<{len(game.seconds)}f", *game.seconds),
        pack(f"<{len(game.seeds)}I", *game.seeds),
        json.dumps(remarks, separators=(",", ":")) if any(remarks) else None,
    )


def decode_game(row: Sequence[Any]) -> GameRecord:
    """`row` is the game's number, its `ResultKind` and its `DETAILS`."""
    number, seating, scores, ending, fault_seat, _, sandboxed, *details = row
    setup, opening, moves, movers, times, seeds, remarks = details
    problem, *numbered = json.loads(remarks or "[null, {}, {}, {}]")
    infos, logs, skips = ({int(key): item for key, item in part.items()} for part in numbered)
    seated = tuple(json.loads(f"[{seating}]")), unpack(f"<{len(seeds) // 4}I", seeds)
    played = setup, opening, moves.split(), list(movers), unpack(f"<{len(movers)}f", times)
    ended = json.loads(f"[{scores}]"), ending, problem and Fault(fault_seat, Problem(*problem))
    return GameRecord._make((number, *seated, *played, *ended, infos, logs, skips, bool(sandboxed)))


def _named(value: object) -> object:
    """Fields go by name, so that a later release can add one and still read the old."""
    if hasattr(value, "_asdict"):
        return {_STORED_NAMES.get(key, key): _named(item) for key, item in value._asdict().items()}
    if isinstance(value, tuple | list):
        return [_named(item) for item in value]
    return b64encode(value).decode() if isinstance(value, bytes) else value


def encode(value: Manifest | Terms) -> str:
    return json.dumps(_named(value))


def encode_bots(bots: Iterable[BotId]) -> str:
    return json.dumps(list(bots), separators=(",", ":"))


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
    limits["time"] = TimeControl(**limits["time"])
    fields |= {"game": GameSpec(**game), "limits": Limits(**limits)}
    return Terms(**fields)


def decode_manifest(text: str) -> Manifest:
    fields = json.loads(text)
    return Manifest(**fields | {"divisions": tuple(map(_division, fields["divisions"]))})


def _division(fields: dict[str, Any]) -> Division:
    entrants = tuple(map(_entrant, fields["entrants"]))
    fields |= {"terms": decode_terms(fields["terms"]), "entrants": entrants}
    return Division(**fields)


def _entrant(fields: dict[str, Any]) -> Entrant:
    bot, left_out = fields.pop("member"), fields["left_out"]
    bot["time"] = bot["time"] and TimeControl(**bot["time"])
    fields |= {"id": BotId(**bot), "left_out": left_out and Problem(**left_out)}
    return Entrant(**fields)
