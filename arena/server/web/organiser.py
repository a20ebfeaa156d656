"""These routes let an organiser manage the entrants and the results, and download them."""

import io
import tempfile
import zipfile
from collections.abc import Mapping
from math import ceil
from time import time
from typing import IO, Any, Literal, NamedTuple

from flask import Blueprint, abort, flash, get_flashed_messages, redirect, request, send_file
from werkzeug import Response

from arena.commands.ladder_requests import Request
from arena.common.text import shorten, spell_size
from arena.config.units import parse_moment
from arena.results.export import write_rows
from arena.results.finality import describe_finality
from arena.results.grades import grades_of
from arena.results.standings import LeagueResults
from arena.server.accounts import Account
from arena.server.alerts import alerts_of
from arena.server.closing import divisions_on_practice_deals, divisions_with_public_deals
from arena.server.disks import LOW_BYTES, RESERVED_BYTES, folders_with_less_than
from arena.server.ladder import local_time
from arena.server.status import status_of
from arena.server.uploads import Upload
from arena.server.web.entrant import entrant_page, placings_of
from arena.server.web.errors import folders_on_full_disks, unnamed_proxy
from arena.server.web.invitations import invite_form
from arena.server.web.notices import notice_board
from arena.server.web.uploading import upload_space
from arena.server.web.visit import (
    ID,
    ask_runner,
    ladder,
    render_page,
    signed_in,
    signed_in_organiser,
)
from arena.store.reader import Store

routes = Blueprint("organiser", __name__, url_prefix="/organiser")
# A cookie carries warnings to the next page, and has little room.
_MOST_WARNINGS = 6
_LONGEST_WARNING = 300
_ROWS_ON_A_PAGE = 100


class _EntrantRow(NamedTuple):
    """An entrant's row is what the overview shows of them."""

    account: Account
    name: str  # What they are called now.
    shared_entry: str
    has_working_bot: bool
    placings: list[Any]  # The bot's placing in each division that has not left it out.
    faults: int
    latest_upload: Upload | None


@routes.before_request
def require_organiser() -> None:
    """Refuse every route of this module to all but organisers."""
    signed_in_organiser()


def entrant_or_404(id: int) -> Account:
    """Return the entrant whose account has this id, or refuse the request."""
    if not (account := ladder().accounts.with_id(id)) or account.is_organiser:
        abort(404, "There is no such entrant.")
    return account


def _update_finality() -> None:
    """Have the runner look at who has longer, so that the next page says whether all is final."""
    if ladder().finality().is_frozen:
        ask_runner(Request(action="look"))


def _row_of(account: Account, name: str, latest_uploads: Mapping[str | int, Upload]) -> _EntrantRow:
    """Sum up how an entrant's bot is doing. It works if it plays, with fewer faults than games."""
    _, placings = placings_of(account)
    shared_entry = ladder().shared_entry(account)
    playing = [placing for placing in placings if not placing["left_out"]]
    faults = sum(count for placing in playing for _, count, _ in placing.get("faults", ()))
    games = sum(placing["rating"]["games"] for placing in playing if placing["rating"])
    return _EntrantRow(
        account=account,
        name=name,
        shared_entry=shared_entry,
        has_working_bot=bool(playing) and (faults == 0 or faults < games),
        placings=playing,
        faults=faults,
        latest_upload=latest_uploads.get(shared_entry.casefold() or account.id),
    )


def _page_of(entrants: list[_EntrantRow]) -> dict[str, object]:
    """Return the page of entrants that the request asks for, among those that fit its `find`."""
    find = request.args.get("find", "").strip()
    found = [
        row
        for row in entrants
        if any(find.casefold() in name.casefold() for name in (row.name, row.account.name))
    ]
    pages = max(1, ceil(len(found) / _ROWS_ON_A_PAGE))
    page = min(pages, max(1, request.args.get("page", 1, type=int)))
    rows = found[(page - 1) * _ROWS_ON_A_PAGE : page * _ROWS_ON_A_PAGE]
    return {"find": find, "page": page, "pages": pages, "rows": rows}


@routes.get("")
def overview() -> str:
    """Say how the results stand, and list the entrants, with those who lack a working bot first."""
    latest_uploads = ladder().uploads.latest_by_owner()
    new_names = ladder().new_names()
    entrants = [
        _row_of(account, new_names.get(account.name, account.name), latest_uploads)
        for account in ladder().accounts.all()
        if not account.is_organiser
    ]
    entrants.sort(key=lambda entrant: (entrant.has_working_bot, entrant.name.casefold()))
    with Store(ladder().out) as store:
        finality = store.finality()
        public_deals = divisions_with_public_deals(store)
        practice_deals = divisions_on_practice_deals(store)
    awaited = {upload.account for upload in ladder().uploads.queue()}
    noun = "grades" if ladder().league.roster.people else "results"
    deadline = ladder().deadline()
    still_longer = max(deadline, time())
    disk, full_folders = upload_space().use(), folders_on_full_disks()
    low_folders = folders_with_less_than(LOW_BYTES, ladder()) if disk.limit else []
    return render_page(
        "organiser.html",
        organiser=signed_in(),
        entrants=entrants,
        **_page_of(entrants),
        disk=disk,
        low_bytes=LOW_BYTES,
        reserved_bytes=RESERVED_BYTES,
        low_folders=[folder for folder in low_folders if folder not in full_folders],
        spell_size=spell_size,
        finality=finality,
        of_grades=describe_finality(finality, noun) or f"These {noun} are not final.",
        given_longer=[
            row.account._replace(name=row.name)
            for row in entrants
            if (row.account.closes or 0) > still_longer
        ],
        warnings=get_flashed_messages(),
        deadline=deadline,
        is_open=time() < deadline,
        full_folders=full_folders,
        proxy=unnamed_proxy(),
        public_deals=public_deals,
        practice_deals=practice_deals,
        awaited=[row.name for row in entrants if row.account.id in awaited],
        alerts=alerts_of(ladder()),
        status=status_of(ladder()),
        is_asking=bool(ladder().requests.waiting()),
        invite_form=invite_form,
        notice_board=notice_board,
        local_time=local_time,
    )


@routes.post("/<any(freeze, reopen):action>")
def freeze_or_reopen(action: Literal["freeze", "reopen"]) -> Response:
    answer = ask_runner(Request(action=action))
    if answer.error:
        abort(409, answer.error)
    for warning in answer.warnings[:_MOST_WARNINGS]:
        flash(shorten(warning, _LONGEST_WARNING))
    return redirect("/organiser", 303)


@routes.post("/keep")
def keep_games() -> Response:
    """Let the games of the alert that the form names go on counting, or say why they cannot."""
    alert_id = request.form.get("notice", "")
    error = ask_runner(Request(action="keep", alert=alert_id)).error
    # The overview shows a refusal beside its alert, but the alert may be gone.
    is_shown = any(alert.id == alert_id and alert.refusal for alert in alerts_of(ladder()))
    if error and (not is_shown or ladder().finality().is_frozen):
        abort(409, f"Nothing was kept: {error}.")
    return redirect("/organiser", 303)


@routes.get(f"/entrants/{ID}")
def show_entrant(id: int) -> str:
    return entrant_page(entrant_or_404(id), is_own=False)


def _later_deadline(text: str) -> float:
    """Return the moment in a form's field. Refuse the request unless it is after the league's."""
    try:
        moment = parse_moment(text)
    except ValueError as error:
        abort(400, f"Nothing was saved: {error}.")
    deadline = ladder().deadline()
    if moment <= deadline:
        closes = local_time(deadline)
        if not closes:
            abort(400, "Nothing was saved, since the league has no deadline to extend.")
        abort(
            400,
            "Nothing was saved, since an entrant can only be given longer. Choose a time after the"
            f" league's deadline, which is {closes.day} {closes:%B %Y, %H:%M %Z}.",
        )
    return moment


@routes.post(f"/entrants/{ID}/closes")
def extend_deadline(id: int) -> Response:
    """Give one entrant the deadline in the form, or the league's again if the field is empty."""
    account = entrant_or_404(id)
    text = request.form.get("closes", "").strip()
    ladder().accounts.extend_deadline(account, _later_deadline(text) if text else None)
    _update_finality()
    return redirect(f"/organiser/entrants/{id}", 303)


@routes.post(f"/entrants/{ID}/remove")
def remove_entrant(id: int) -> Response:
    """Delete an entrant's account, and withdraw their bot. Their files stay while there is room."""
    account = entrant_or_404(id)
    ladder().accounts.remove(account)
    ladder().withdraw(account.name)
    _update_finality()
    return redirect("/organiser", 303)


@routes.get("/grades.csv")
def download_grades() -> Response:
    text = io.StringIO()
    with Store(ladder().out) as store:
        write_rows(text, *grades_of(LeagueResults(store), with_copies=False), "excel")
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
