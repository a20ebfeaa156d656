"""Signing in, and an entrant's own page."""

from functools import lru_cache
from pathlib import Path
from time import time

from flask import Blueprint, abort, redirect, request, session
from werkzeug import Response

from arena.commands.check import explain
from arena.results.visibility import without_paths
from arena.server.accounts import Account
from arena.server.ladder import moment
from arena.server.placings import ratings_of
from arena.server.publisher import PLACINGS
from arena.server.web.uploading import queue, take_form, too_large
from arena.server.web.visit import ID, ladder, page, published, signed_in, visitor
from arena.store.reader import Store

routes = Blueprint("entrant", __name__)
_UPLOADS_SHOWN = 30


@routes.get("/join")
def join() -> Response:
    """It always leads on, so that the token stays in no address bar and no `Referer`."""
    token, present = request.args.get("token", "").strip(), visitor()
    account = ladder().accounts.with_token(token)
    is_foreign = request.headers.get("Sec-Fetch-Site") == "cross-site"
    if not account or (present and present != account and is_foreign):
        return redirect("/join/taken" if account else "/join/unknown", 303)
    session.clear()
    session["token"], session.permanent = token, True
    return redirect("/me", 303)


@routes.get("/join/unknown")
def unknown_link() -> str:
    abort(401, "That link does not work. It may have been replaced; ask the organiser for another.")


@routes.get("/join/taken")
def link_of_another() -> str:
    """Or another site could have a visitor upload into its own account."""
    abort(
        403, "You are signed in as somebody else. Sign out on your page, and open the link again."
    )


@routes.post("/leave")
def leave() -> Response:
    session.clear()
    return redirect("/", 303)


@lru_cache(maxsize=256)
def _fault(out: Path, id: str, name: str) -> str:
    with Store(out) as store:
        game = store.find_game(id)
    faults = [one for one in game.record.faults if game.seated[one.seat].name == name]
    return without_paths(explain(faults[0].problem)) if faults else ""


def page_of(account: Account, *, is_own: bool) -> str:
    uploads = ladder().uploads.of(account)
    deadline = ladder().deadline(account)
    shown = len(uploads) if "all" in request.args else _UPLOADS_SHOWN
    return page(
        "entrant.html",
        account=account,
        is_own=is_own,
        is_open=time() < deadline,
        closes=moment(deadline),
        too_large=too_large(),
        games=list(ladder().games),
        placings=published(PLACINGS).get(account.name, []),
        fault=lambda id: _fault(ladder().out, id, account.name),
        uploads=uploads[:shown],
        has_more=len(uploads) > shown,
        places={one.id: place for place, one in enumerate(ladder().uploads.queue(), 1)},
        ratings=ratings_of(ladder().database, account.name),
        moment=moment,
    )


@routes.get("/me")
def me() -> Response | str:
    account = signed_in()
    return redirect("/organiser") if account.is_organiser else page_of(account, is_own=True)


@routes.post("/me/uploads")
def upload() -> Response:
    take_form(signed_in())
    return redirect("/me", 303)


@routes.post(f"/me/uploads/{ID}/again")
def go_back(id: int) -> Response:
    account, earlier = signed_in(), ladder().uploads.with_id(id)
    if not earlier or earlier.account != account.id:
        abort(404, "You have no such upload.")
    with (ladder().uploads.folder / earlier.file).open("rb") as contents:
        queue(account, earlier.name, contents, earlier.game)
    return redirect("/me", 303)
