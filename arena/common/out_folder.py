"""What arena keeps in an output folder, and how it knows those files for its own."""

from pathlib import Path

RESULTS = "results.db"
UNSAVED = ".unsaved-games"
LOCK = ".lock"
INDEX = "index.html"
PAGES = "report"
REPORT_LOCK = ".report-lock"
REPORT_DRAFT = ".report-draft"
LADDER = "ladder"
ALL = (
    *(RESULTS, f"{RESULTS}-journal", UNSAVED, LOCK),
    *(INDEX, PAGES, REPORT_LOCK, REPORT_DRAFT, LADDER),
)

APPLICATION_ID = b"ARNA"


def is_results(file: Path) -> bool:
    """By SQLite's header, so a copy under another name is known too."""
    if not file.is_file():
        return False
    with file.open("rb") as contents:
        header = contents.read(72)
    return header.startswith(b"SQLite format 3") and header[68:] == APPLICATION_ID
