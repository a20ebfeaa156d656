"""A description is what a referee's `game.yaml` says, in the form that workers get."""

import json
from typing import NamedTuple

from arena.records.bots import Command
from arena.records.terms import Value

RULE_NAME = r"[A-Za-z_][\w-]*"


class Description(NamedTuple):
    """A description holds the checked contents of a `game.yaml`. It is stored by field name."""

    name: str
    seats: tuple[int, ...]
    command: Command
    each: str
    build: Command | None
    result: str
    options: tuple[tuple[str, Value], ...]
    rank_by: str | None
    lowest_points: float | None
    limit_ms: int

    def to_text(self) -> str:
        """Return the description as JSON."""
        return json.dumps(self._asdict())

    @classmethod
    def from_text(cls, text: str) -> "Description":
        """Return the description for which `to_text` gave this text."""
        fields = json.loads(text)
        fields["options"] = list(map(tuple, fields["options"]))
        fields |= {key: tuple(value) for key, value in fields.items() if isinstance(value, list)}
        return cls(**fields)
