"""This module turns records into what the store keeps, and back.

Whatever a release has written must stay readable for good. Every format holds JSON, and no
migration rewrites it, so every decoder here must read the JSON of all:

- A manifest and its terms are stored by field name. A field may be added with a default, but never
  renamed, and a decoder must allow for its absence.
- A `Problem` or a `Fault` in a game's remarks, and a table's bots, are stored by position. A field
  may only be added at the end, with a default.
"""

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable, Sequence
from functools import lru_cache
from struct import pack, unpack
from typing import Any, NamedTuple

from arena.protocol import score_text
from arena.records.bots import BotId
from arena.records.games import Fault, GameRecord, Problem
from arena.records.history import BotHistory, DivisionHistory, History, Keep
from arena.records.manifest import (
    Division,
    Entrant,
    Manifest,
    Person,
    Receipt,
    RosterFile,
    Verdict,
)
from arena.records.study import Level, Variant
from arena.records.tables import Table
from arena.records.terms import Adjudication, BookId, GameSpec, Limits, Terms
from arena.records.time_control import TimeControl
from arena.records.tuning import Parameter, Tuning

# These are the columns of `details`.
DETAILS = "setup, opening, moves, movers, times, seeds, remarks, ended_at"
_NO_REMARKS = "[null, {}, {}, {}]"
_STORED_ENTRANT_NAMES = {"id": "member"}
_MAX_PLAIN_MOVES = 1000  # A hosted game's moves are compressed if they have more characters.
_MAX_PLAIN_REMARKS = 4000  # Longer remarks are compressed, if bots spoke of their moves.

# These are plain tuples, since they are made for every game, and pickled if they cannot be saved.
# A game is its number, its `ResultKind`, the rest of its row of `games`, and its `DETAILS`.
EncodedGame = tuple[int, tuple[Any, ...], tuple[Any, ...], tuple[Any, ...]]
EncodedTable = tuple[str, str, str]  # A table's key, its context and its bots.


class ResultKind(NamedTuple):
    """A result kind says how a game was seated and how it ended. It is a row of `ways`.

    There are few different ones, so many games share each row.
    """

    seating: str  # Each seat's place at the table, joined by commas.
    scores: str  # Each seat's score, joined by commas.
    ending: str
    fault_seat: int | None  # The seat that made the first fault.
    fault_kind: str | None
    sandboxed: bool
    more_faults: str | None  # The seat and the kind of each later fault, as JSON.

    @property
    def faults(self) -> list[tuple[int, str]]:
        """Return the seat and the kind of each fault."""
        first = [] if self.fault_seat is None else [(self.fault_seat, self.fault_kind)]
        return [*first, *map(tuple, json.loads(self.more_faults or "[]"))]


def encode_game(game: GameRecord, ended_at: int | None = None) -> EncodedGame:
    """Return the values to store for a game, which ended at that Unix time."""
    moves, faults, seconds, seeds = game.moves, game.faults, game.seconds, game.seeds
    fault_seat = fault_kind = more_faults = remarks = None
    if faults:
        fault_seat = faults[0].seat
        fault_kind = faults[0].problem.kind
        if len(faults) > 1:
            more_faults = json.dumps([(fault.seat, fault.problem.kind) for fault in faults[1:]])
    has_extras = game.chance or game.checksum or game.counts or game.waits
    if faults or game.infos or game.logs or game.dialects or has_extras:
        remarks = _encode_remarks(game)
    text = " ".join(moves)
    # Blanks cannot separate free-form moves that are empty or hold one, so each gets a line.
    if text.count(" ") >= max(1, len(moves)) or not text.isprintable() or not all(moves):
        text = "".join(f"{move}\n" for move in moves)
    kept: str | bytes = text
    if game.checksum is not None and len(text) > _MAX_PLAIN_MOVES:
        kept = zlib.compress(text.encode(), 1)
    seating = _join_numbers(game.seating)
    scores = _join_numbers(tuple(game.scores))
    points = _join_numbers(tuple(game.points)) if game.points else None
    movers = bytes(game.movers)
    times = pack(f"<{len(seconds)}f", *seconds)
    packed_seeds = pack(f"<{len(seeds)}I", *seeds)
    return (
        game.number,
        (seating, scores, game.ending, fault_seat, fault_kind, game.sandboxed, more_faults),
        (len(moves), game.fingerprint, points),
        (game.setup, game.opening, kept, movers, times, packed_seeds, remarks, ended_at),
    )


def _encode_remarks(game: GameRecord) -> str | bytes:
    """Return, as a JSON list, the parts of a game that most games lack.

    Its items are the first fault's problem, the infos, the logs and the dialects. Format 2 adds a
    fifth, but only where there is chance, or anything other than one fault that ended the game.
    A hosted game always has that fifth item, with its checksum. Format 3 compresses a long list,
    and puts any counters and waits into the fifth item.
    """
    faults = game.faults
    remarks: list[object] = [
        faults[0].problem if faults else None,
        game.infos,
        game.logs,
        game.dialects,
    ]
    counts = {"counts": game.counts, "waits": game.waits} if game.counts or game.waits else {}
    if game.checksum is not None:
        remarks.append({"faults": faults, "checksum": game.checksum, **counts})
    elif counts or game.chance or len(faults) > 1 or (faults and faults[0].ply != len(game.moves)):
        remarks.append({"faults": faults, "chance": game.chance, **counts})
    text = json.dumps(remarks, separators=(",", ":"))
    is_long = game.infos and len(text) > _MAX_PLAIN_REMARKS
    return zlib.compress(text.encode(), 1) if is_long else text


@lru_cache(maxsize=1024)
def _join_numbers(numbers: tuple[float, ...]) -> str:
    return ",".join(map(score_text, numbers))


def decode_game(row: Sequence[Any]) -> GameRecord:
    """Return the game in a row that has its number, `ResultKind`, points and `DETAILS`."""
    number, seating, scores, ending, fault_seat, _, sandboxed, _, points, *details = row
    setup, opening, text, movers, times, seeds, remarks, ended_at = details
    if type(remarks) is bytes:
        remarks = zlib.decompress(remarks)
    problem, infos, logs, dialects, *added = json.loads(remarks or _NO_REMARKS)
    extras = added[0] if added else {}
    if type(text) is bytes:
        text = zlib.decompress(text).decode()
    moves = text.split("\n")[:-1] if text.endswith("\n") else text.split()
    faults = extras.get("faults", ())
    if problem and not faults:
        faults = [(fault_seat, problem, len(moves))]
    # This runs for every game that is read, and keywords would make it slower.
    return GameRecord(
        number,
        tuple(json.loads(f"[{seating}]")),
        unpack(f"<{len(seeds) // 4}I", seeds),
        setup,
        opening,
        moves,
        list(movers),
        unpack(f"<{len(movers)}f", times),
        json.loads(f"[{scores}]"),
        ending,
        [Fault(seat, Problem(*fields), ply) for seat, fields, ply in faults],
        _with_whole_keys(infos),
        _with_whole_keys(logs),
        _with_whole_keys(dialects),
        bool(sandboxed),
        json.loads(f"[{points}]") if points else None,
        list(map(tuple, extras.get("chance", ()))),
        extras.get("checksum"),
        (),
        ended_at,
        (),
        extras.get("counts") or (),
        extras.get("waits") or (),
    )


def _with_whole_keys(mapping: dict[str, Any]) -> dict[int, Any]:
    """Turn back into numbers the keys that JSON has made into text."""
    return {int(key): value for key, value in mapping.items()} if mapping else {}


def encode_table(table: Table) -> EncodedTable:
    return table.key, table.context, encode_bots(bot.id for bot in table.bots)


def encode_bots(bots: Iterable[BotId]) -> str:
    """Return bots' ids as JSON. Rows are looked up by this text, so its spelling may not change."""
    rows = [(bot.name, bot.version, bot.time.stored if bot.time else None) for bot in bots]
    return json.dumps(rows, separators=(",", ":"))


@lru_cache(maxsize=2**16)  # A ladder reads all of its tables again at each upload.
def decode_bots(text: str) -> tuple[BotId, ...]:
    return tuple(
        BotId(name, version, TimeControl(*time) if time else None)
        for name, version, time in json.loads(text)
    )


def encode(record: Manifest | Division | Terms | History) -> str:
    """Return a manifest or a division's terms as JSON, with each field under its name."""
    return json.dumps(_as_json(record))


def _as_json(value: object) -> object:
    """Return `value` with its records as mappings, its tuples as lists and its bytes as base 64."""
    if hasattr(value, "_asdict"):
        names = _STORED_ENTRANT_NAMES if isinstance(value, Entrant) else {}
        return {names.get(key, key): _as_json(item) for key, item in value._asdict().items()}
    if isinstance(value, tuple | list):
        return [_as_json(item) for item in value]
    return b64encode(value).decode() if isinstance(value, bytes) else value


def _frozen(value: Any) -> Any:
    """Return `value` with its lists, however deep, turned back into tuples."""
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _frozen_fields(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: _frozen(value) for name, value in fields.items()}


def decode_terms(fields: dict[str, Any]) -> Terms:
    """Return the terms whose parsed JSON is `fields`, which is changed in the process."""
    game = _frozen_fields(fields["game"])
    if game["source"]:
        game["source"] = b64decode(game["source"])
    fields["game"] = GameSpec(**game)
    limits = fields["limits"]
    limits["time"] = TimeControl(**limits["time"])
    fields["limits"] = Limits(**limits)
    if book := fields.get("book"):
        fields["book"] = BookId(**book)
    if adjudication := fields.get("adjudicate"):
        fields["adjudicate"] = Adjudication(**_frozen_fields(adjudication))
    return Terms(**fields)


@lru_cache(maxsize=2)  # A ladder's site asks for the same one in request after request.
def decode_manifest(text: str) -> Manifest:
    fields = json.loads(text)
    fields["divisions"] = tuple(map(decode_division, fields["divisions"]))
    if fields.get("people") is not None:
        fields["people"] = tuple(map(_decode_person, fields["people"]))
    if roster := fields.get("roster"):
        fields["roster"] = RosterFile(**_frozen_fields(roster))
    if tuning := fields.get("tuning"):
        fields["tuning"] = Tuning(
            parameters=tuple(Parameter(**parameter) for parameter in tuning["parameters"]),
            path=_frozen(tuning["path"]),
            tried=_frozen(tuning["tried"]),
            tables=_frozen(tuning.get("tables", [])),
        )
    if verdict := fields.get("verdict"):
        fields["verdict"] = Verdict(**verdict)
    fields["study"] = tuple(map(_decode_variant, fields.get("study", ())))
    if "is_balance" not in fields:
        fields["is_balance"] = _looks_like_balance(fields["name"], fields["divisions"])
    return Manifest(**fields)


def _decode_person(fields: dict[str, Any]) -> Person:
    fields["receipts"] = tuple(Receipt(**receipt) for receipt in fields.get("receipts", ()))
    return Person(**_frozen_fields(fields))


def _decode_variant(fields: dict[str, Any]) -> Variant:
    fields["levels"] = tuple(Level(**level) for level in fields["levels"])
    return Variant(**_frozen_fields(fields))


def _looks_like_balance(name: str, divisions: Sequence[Division]) -> bool:
    """Recognise a study by `arena balance` in a manifest from before that had a field.

    Such a study is named after its game, and has only copies of one bot.
    """
    versions = {entrant.id.version for division in divisions for entrant in division.entrants}
    return name == f"Balance of {divisions[0].terms.game.name}" and len(versions) == 1


def decode_history(text: str) -> History:
    fields = json.loads(text)
    return History(
        keeps=tuple(Keep(**_frozen_fields(keep)) for keep in fields["keeps"]),
        bots=tuple(BotHistory(**bot) for bot in fields["bots"]),
        divisions=tuple(DivisionHistory(**division) for division in fields["divisions"]),
    )


def decode_division(fields: dict[str, Any]) -> Division:
    fields["terms"] = decode_terms(fields["terms"])
    fields["entrants"] = tuple(map(_decode_entrant, fields["entrants"]))
    return Division(**_frozen_fields(fields))


def _decode_entrant(fields: dict[str, Any]) -> Entrant:
    bot = fields.pop(_STORED_ENTRANT_NAMES["id"])
    if bot["time"]:
        bot["time"] = TimeControl(**bot["time"])
    if fields["left_out"]:
        fields["left_out"] = Problem(**fields["left_out"])
    return Entrant(id=BotId(**bot), **fields)
