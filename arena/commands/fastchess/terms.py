"""This module gives a match's settings to the league file's readers, as arena's own flags."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from arena.commands.arguments import GameOptions
from arena.commands.fastchess.openings import Openings
from arena.commands.fastchess.schedule import BookOrder
from arena.commands.fastchess.settings import Settings
from arena.config.book import Book
from arena.process.machine import usable_cores, usable_memory
from arena.records.bots import Hosting
from arena.records.terms import Terms
from arena.records.time_control import spell_milliseconds

_HOUR_MS = 3_600_000


def read_terms_and_book(
    settings: Settings, scratch: Path, note: Callable[[str], None] = lambda _: None
) -> tuple[Terms, tuple[Book, BookOrder] | None]:
    """Return a match's terms, and any book with its order. Raise ArenaError for a bad book."""
    if "file" not in settings.openings:
        return game_options(settings, book=None).terms("chess"), None
    openings = Openings(settings, scratch)
    options = game_options(settings, openings.prepare())
    with openings.naming_original():
        terms = options.terms("chess")
    book = options.book_for(terms.game)
    assert book
    if remark := openings.remark_on_start(book.id.lines):
        note(f"note: {remark}")
    return terms, (book, openings.order(book.id.lines))


def hosting_of(settings: Settings) -> Hosting:
    """Return how the workers are to run a match's engines."""
    log = settings.log
    engine_log = os.path.abspath(log["file"]) if "file" in log and log.get("engine") else None
    return game_options(settings, book=None).hosting._replace(engine_log=engine_log)


def game_options(settings: Settings, book: Path | None) -> GameOptions:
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
    if book:
        plies = settings.openings.get("plies", -1)
        flags["book"] = book
        flags["book_plies"] = plies if plies >= 0 else None
        flags["book_order"] = "sequential"  # A `BookOrder` picks the lines by their positions.
    return GameOptions("chess", **flags)
