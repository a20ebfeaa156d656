"""The organiser's pages."""

import io
import tempfile
import zipfile
from typing import IO

from flask import Blueprint, abort, redirect, request, send_file
from werkzeug import Response

from arena.common.errors import ArenaError
from arena.config.units import parse_moment
from arena.results.export import write_rows
from arena.results.grades import grades_of
from arena.results.standings import LeagueResults
from arena.server.accounts import Account
from arena.server.inviting import invite
from arena.server.ladder import moment
from arena.server.publisher import PLACINGS
from arena.server.web.entrant import page_of
from arena.server.web.visit import ID, ladder, page, published, signed_in
from arena.store.reader import Store

routes = Blueprint("organiser", __name__, url_prefix="/organiser")


@routes.before_request
def require_organiser() -> None:
    if not signed_in().is_organiser:
        abort(403, "This page is for organisers.")


def _entrant(id: int) -> Account:
    if not (account := ladder().accounts.with_id(id)) or account.is_organiser:
        abort(404, "There is no such entrant.")
    return account


@routes.get("")
def overview() -> str:
    placings, latest = published(PLACINGS), ladder().uploads.latest()
    entrants = []
    for account in ladder().accounts.all():
        playing = [one for one in placings.get(account.name, ()) if not one["left_out"]]
        faults = sum(count for one in playing for _, count, _ in one.get("faults", ()))
        works = bool(playing) and faults < (
            sum(one["rating"]["games"] for one in playing if one["rating"]) or 1
        )
        entrants += [(account, works, playing, faults, latest.get(account.id))] * (
            not account.is_organiser
        )
    entrants.sort(key=lambda entrant: entrant[1])
    invited = {entrant[0].name for entrant in entrants}
    roster = ladder().league.roster
    uninvited = [name for name in map(roster.entry_name, roster.people) if name not in invited]
    return page(
        "organiser.html", me=signed_in(), entrants=entrants, uninvited=uninvited, moment=moment
    )


@routes.post("/invitations")
def invitations() -> str:
    if not (names := [line for line in request.form.get("names", "").splitlines() if line.strip()]):
        abort(400, "Write a name on each line.")
    try:
        made = invite(ladder(), names, request.host_url, by=signed_in().name)
    except ArenaError as error:
        abort(400, str(error))
    return page("invitations.html", invitations=made)


@routes.get(f"/entrants/{ID}")
def entrant(id: int) -> str:
    return page_of(_entrant(id), is_own=False)


@routes.post(f"/entrants/{ID}/closes")
def extend(id: int) -> Response:
    text = request.form.get("closes", "").strip()
    try:
        ladder().accounts.extend(_entrant(id), parse_moment(text) if text else None)
    except ValueError as error:
        abort(400, str(error))
    return redirect(f"/organiser/entrants/{id}", 303)


@routes.post(f"/entrants/{ID}/remove")
def remove(id: int) -> Response:
    ladder().accounts.remove(account := _entrant(id))
    ladder().withdraw(account.name)
    return redirect("/organiser", 303)


@routes.get("/grades.csv")
def grades() -> Response:
    with Store(ladder().out) as store:
        write_rows(text := io.StringIO(), *grades_of(LeagueResults(store)), "excel")
    file = io.BytesIO(text.getvalue().encode())
    return _download(file, "grades.csv")


@routes.get("/bots.zip")
def bots() -> Response:
    packed = tempfile.TemporaryFile()  # noqa: SIM115 (the answer closes it)
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for entry in (path for some in ladder().entries().values() for path in some):
            for file in (entry, *sorted(entry.rglob("*"))):
                if file.is_file() and not file.is_symlink():
                    archive.write(file, file.relative_to(entry.parent.parent))
    packed.seek(0)
    return _download(packed, "bots.zip")


def _download(file: IO[bytes], name: str) -> Response:
    answer = send_file(file, as_attachment=True, download_name=name)
    answer.headers["Cache-Control"] = "no-store"
    return answer
