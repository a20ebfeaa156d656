"""Records to the JSON that the store keeps, and back."""

import json
from base64 import b64decode, b64encode
from collections.abc import Iterable
from typing import Any

from arena.records.manifest import Division, Entrant, Manifest, Member
from arena.records.played import Problem
from arena.records.terms import GameSpec, Limits, Terms, TimeControl


def _named(value: object) -> object:
    """Fields go by name, so that a later release can add one and still read the old."""
    if hasattr(value, "_asdict"):
        return {key: _named(item) for key, item in value._asdict().items()}
    if isinstance(value, tuple | list):
        return [_named(item) for item in value]
    return b64encode(value).decode() if isinstance(value, bytes) else value


def encode(value: Manifest | Terms) -> str:
    return json.dumps(_named(value))


def encode_members(members: Iterable[Member]) -> str:
    return json.dumps(list(members), separators=(",", ":"))


def decode_members(text: str) -> tuple[Member, ...]:
    return tuple(
        Member(name, version, time and TimeControl(*time))
        for name, version, time in json.loads(text)
    )


def decode_terms(text: str) -> Terms:
    return _terms(json.loads(text))


def decode_manifest(text: str) -> Manifest:
    fields = json.loads(text)
    return Manifest(**fields | {"divisions": tuple(map(_division, fields["divisions"]))})


def _terms(fields: dict[str, Any]) -> Terms:
    game, limits = fields["game"], fields["limits"]
    game["rules"] = tuple(map(tuple, game["rules"]))
    game["source"] = game["source"] and b64decode(game["source"])
    limits["time"] = TimeControl(**limits["time"])
    fields |= {"game": GameSpec(**game), "limits": Limits(**limits)}
    return Terms(**fields)


def _division(fields: dict[str, Any]) -> Division:
    entrants = tuple(map(_entrant, fields["entrants"]))
    fields |= {"terms": _terms(fields["terms"]), "entrants": entrants}
    return Division(**fields)


def _entrant(fields: dict[str, Any]) -> Entrant:
    member, left_out = fields["member"], fields["left_out"]
    member["time"] = member["time"] and TimeControl(**member["time"])
    fields |= {"member": Member(**member), "left_out": left_out and Problem(**left_out)}
    return Entrant(**fields)
