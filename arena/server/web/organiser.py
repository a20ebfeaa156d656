"""These routes let an organiser manage the entrants, and download their grades and bots."""

import io
import tempfile
import zipfile
from collections.abc import Sequence
from typing import IO, Any, NamedTuple

from flask import Blueprint, abort, redirect, request, send_file
from werkzeug import Response

from arena.config.units import parse_moment
from arena.results.export import write_rows
from arena.results.grades import grades_of
from arena.results.standings import LeagueResults
from arena.server.accounts import Account
from arena.server.ladder import local_time
from arena.server.publisher import PLACINGS
from arena.server.uploads import Upload
from arena.server.web.entrant import entrant_page
from arena.server.web.invitations import invite_form
from arena.server.web.visit import (
    ID,
    ladder,
    published,
    render_page,
    signed_in,
    signed_in_organiser,
)
from arena.store.reader import Store

routes = Blueprint("organiser", __name__, url_prefix="/organiser")


class _EntrantRow(NamedTuple):
    """An entrant's row is what the overview shows of them."""

    account: Account
    has_working_bot: bool
    placings: list[Any]  # The bot's placing in each division that has not left it out.
    faults: int
    latest_upload: Upload | None


@routes.before_request
def require_organiser() -> None:
    """Refuse every route of this module to all but organisers."""
    signed_in_organiser()


def _entrant_or_404(id: int) -> Account:
    if not (account := ladder().accounts.with_id(id)) or account.is_organiser:
        abort(404, "There is no such entrant.")
    return account


def _row_of(account: Account, placings: Sequence[Any], latest_upload: Upload | None) -> _EntrantRow:
    """Sum up how an entrant's bot is doing. It works if it plays, with fewer faults than games."""
    playing = [placing for placing in placings if not placing["left_out"]]
    faults = sum(count for placing in playing for _, count, _ in placing.get("faults", ()))
    games = sum(placing["rating"]["games"] for placing in playing if placing["rating"])
    return _EntrantRow(
        account=account,
        has_working_bot=bool(playing) and (faults == 0 or faults < games),
        placings=playing,
        faults=faults,
        latest_upload=latest_upload,
    )


@routes.get("")
def overview() -> str:
    """List the entrants, with those who have no working bot first, and offer to invite more."""
    placings = published(PLACINGS)
    latest_uploads = ladder().uploads.latest_by_account()
    entrants = [
        _row_of(account, placings.get(account.name, ()), latest_uploads.get(account.id))
        for account in ladder().accounts.all()
        if not account.is_organiser
    ]
    entrants.sort(key=lambda entrant: entrant.has_working_bot)
    return render_page(
        "organiser.html",
        organiser=signed_in(),
        entrants=entrants,
        invite_form=invite_form,
        local_time=local_time,
    )


@routes.get(f"/entrants/{ID}")
def show_entrant(id: int) -> str:
    return entrant_page(_entrant_or_404(id), is_own=False)


@routes.post(f"/entrants/{ID}/closes")
def extend_deadline(id: int) -> Response:
    """Give one entrant the deadline in the form, or the league's again if the field is empty."""
    account = _entrant_or_404(id)
    text = request.form.get("closes", "").strip()
    try:
        ladder().accounts.extend_deadline(account, parse_moment(text) if text else None)
    except ValueError as error:
        abort(400, str(error))
    return redirect(f"/organiser/entrants/{id}", 303)


@routes.post(f"/entrants/{ID}/remove")
def remove_entrant(id: int) -> Response:
    """Delete an entrant's account and take their bot out of the league. Their uploads stay."""
    account = _entrant_or_404(id)
    ladder().accounts.remove(account)
    ladder().withdraw(account.name)
    return redirect("/organiser", 303)


@routes.get("/grades.csv")
def download_grades() -> Response:
    text = io.StringIO()
    with Store(ladder().out) as store:
        write_rows(text, *grades_of(LeagueResults(store)), "excel")
    file = io.BytesIO(text.getvalue().encode())
    return _attachment(file, "grades.csv")


@routes.get("/bots.zip")
def download_bots() -> Response:
    """Send a zip of every entry, laid out as in the submissions folder."""
    packed = tempfile.TemporaryFile()  # noqa: SIM115 (the answer closes it)
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for entry in ladder().entry_paths():
            for file in (entry, *sorted(entry.rglob("*"))):
                if file.is_file() and not file.is_symlink():
                    archive.write(file, file.relative_to(entry.parent.parent))
    packed.seek(0)
    return _attachment(packed, "bots.zip")


def _attachment(file: IO[bytes], name: str) -> Response:
    """Send a file for the browser to save, and keep it out of caches."""
    answer = send_file(file, as_attachment=True, download_name=name)
    answer.headers["Cache-Control"] = "no-store"
    return answer
