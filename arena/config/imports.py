"""What `arena import` remembers in a submissions folder: whose each entry is, or why it is not."""

import json
from pathlib import Path
from typing import NamedTuple

from arena.common.errors import ArenaError

FILE = ".imported.json"


class Imported(NamedTuple):
    game: str
    entry: str
    name: str  # These two are as in the download.
    id: str
    problem: str  # Why the latest hand-in was not entered.


def read_imports(submissions: Path | None) -> tuple[Imported, ...]:
    if not submissions or not (file := submissions / FILE).exists():
        return ()
    try:
        return tuple(Imported(**fields) for fields in json.loads(file.read_bytes()))
    except (ValueError, TypeError):
        raise ArenaError(f"{file} is damaged; delete it, and import the download again") from None


def encode(imports: list[Imported]) -> str:
    return json.dumps([one._asdict() for one in imports], indent=1) + "\n"
