"""This module gives a match's settings to the league file's readers, as arena's own flags."""

from pathlib import Path
from typing import Any

from arena.commands.arguments import GameOptions
from arena.commands.fastchess.settings import Settings
from arena.common.errors import ArenaError
from arena.process.machine import usable_cores, usable_memory
from arena.records.terms import spell_milliseconds

_HOUR_MS = 3_600_000


def game_options(settings: Settings, scratch: Path) -> GameOptions:
    """Return the flags under which arena plays as fastchess would. Each engine has its own time."""
    schedule, resign, draw = settings.schedule, settings.resign, settings.draw
    startup_ms = max(settings.startup_ms, settings.ucinewgame_ms, settings.ping_ms)
    flags: dict[str, Any] = {
        "rules": ["chess960=true"] if settings.variant == "fischerandom" else [],
        "time": str(settings.engines[0].time),
        "startup": spell_milliseconds(min(startup_ms, _HOUR_MS)),
        "memory": f"{min(usable_memory(), 2**40) // 2**20}MB",  # fastchess sets no limit.
        "cores": min(usable_cores(), max(engine.threads for engine in settings.engines)),
        "sandbox": settings.sandbox,
        "openings": 0,
        "repeat": settings.games == 2 or not schedule.alternates,
        "adjudicate_as": "fastchess",
        "max_moves": settings.maxmoves,
    }
    if resign:
        flags["resign"] = f"{resign.get('score', 0)}:{resign.get('movecount', 1)}"
        flags["twosided"] = resign.get("twosided")
    if draw:
        flags["draw"] = (
            f"{draw.get('score', 0)}:{draw.get('movecount', 1)}:{draw.get('movenumber', 0)}"
        )
    if "file" in settings.openings:
        plies = settings.openings.get("plies", -1)
        flags["book"] = _book_file(settings, scratch)
        flags["book_plies"] = plies if plies >= 0 else None
        flags["book_order"] = "sequential"  # A `BookOrder` picks the lines by their positions.
    return GameOptions("chess", **flags)


def _book_file(settings: Settings, scratch: Path) -> Path:
    """Return the book under a name whose extension is its format, since arena goes by that."""
    path = Path(settings.openings["file"])
    if not path.is_file():
        raise ArenaError(f"-openings: there is no file {path}")
    suffix = f".{settings.openings['format']}" if "format" in settings.openings else path.suffix
    if suffix.lower() not in (".epd", ".pgn"):
        raise ArenaError(f"-openings: give format=epd or format=pgn for {path}")
    if suffix == path.suffix:
        return path
    link = scratch / f"{path.name}{suffix}"
    link.symlink_to(path.absolute())
    return link
