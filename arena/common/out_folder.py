"""This module names the files that arena keeps in an output folder."""

from pathlib import Path

RESULTS = "results.db"
UNSAVED = ".unsaved-games"  # Games that a run could not commit, which the next run stores.
LOCK = ".lock"  # A run holds a lock on this file.
INDEX = "index.html"
PAGES = "report"
REPORT_LOCK = ".report-lock"  # Whoever writes the report holds a lock on this file.
REPORT_DRAFT = ".report-draft"
LADDER = "ladder"
ALL = (
    RESULTS,
    f"{RESULTS}-journal",
    UNSAVED,
    LOCK,
    INDEX,
    PAGES,
    REPORT_LOCK,
    REPORT_DRAFT,
    LADDER,
)

APPLICATION_ID = b"ARNA"  # SQLite keeps this in the last 4 of the first 72 bytes of the results.


def is_results(file: Path) -> bool:
    """Return whether a file is a database of arena's results, whatever it is called."""
    if not file.is_file():
        return False
    with file.open("rb") as contents:
        header = contents.read(72)
    return header.startswith(b"SQLite format 3") and header[68:] == APPLICATION_ID
