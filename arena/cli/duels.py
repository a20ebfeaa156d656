"""`arena versus` and `arena tune` share these ways to keep their games and to end their output."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arena.cli.options import PATH
from arena.cli.output import show
from arena.common.errors import Outage

if TYPE_CHECKING:
    from arena.results.standings import LeagueResults

out_option = click.option(
    "--out", type=PATH, metavar="OUT", help="Keep the games here, and resume."
)


@contextmanager
def resumable(out: Path | None) -> Iterator[None]:
    """Add to an interrupt or an outage a note that says how the command can be resumed."""
    try:
        yield
    except (KeyboardInterrupt, Outage) as stop:
        kept = "Finished games are kept. To go on, run the same command again."
        stop.add_note(kept if out else "With --out DIR, it can be resumed.")
        raise


def json_with_report(fields: dict[str, Any], report: Path) -> str:
    """Return what `--json` prints: the fields that apply, and the path of the report."""
    import json

    fields = {key: value for key, value in fields.items() if value is not None}
    return json.dumps(fields | {"report": str(report)})


def finish_with_report(results: "LeagueResults", fields: dict[str, Any] | None) -> None:
    """Write the report, and print its path: as JSON among `fields` if given, or else on a line."""
    from arena.report.site import write_report

    sys.stdout.flush()
    report = write_report(results, unless_current=True)
    show(json_with_report(fields, report) if fields else f"Report: {report}")
