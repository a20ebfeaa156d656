"""These routes sign people in and out, and give an entrant their own page."""

from functools import lru_cache
from pathlib import Path
from time import time

from flask import Blueprint, abort, redirect, request, session
from werkzeug import Response

from arena.commands.check import explain
from arena.results.visibility import without_paths
from arena.server.accounts import Account
from arena.server.closing import divisions_with_public_deals
from arena.server.ladder import local_time
from arena.server.placings import ratings_of
from arena.server.publisher import PLACINGS
from arena.server.web.uploading import queue_file, queue_posted_file, too_large_message
from arena.server.web.visit import ID, ladder, published, render_page, signed_in, visitor
from arena.store.reader import Store

routes = Blueprint("entrant", __name__)
_UPLOADS_SHOWN = 30


@routes.get("/join")
def join() -> Response:
    """Sign in whoever opens an invitation's link.

    Even a refusal is a redirect, so that the token stays in no address bar and no `Referer`.
    """
    token = request.args.get("token", "").strip()
    account = ladder().accounts.with_token(token)
    if not account:
        return redirect("/join/unknown", 303)
    current_account = visitor()
    is_from_another_site = request.headers.get("Sec-Fetch-Site") == "cross-site"
    if current_account and current_account != account and is_from_another_site:
        # That site could otherwise have the visitor upload their bot into an account of its own.
        return redirect("/join/taken", 303)
    session.clear()
    session["token"] = token
    session.permanent = True
    return redirect("/me", 303)


@routes.get("/join/unknown")
def unknown_link() -> str:
    """Say that the link which the visitor opened signs nobody in."""
    abort(401, "That link does not work. It may have been replaced; ask the organiser for another.")


@routes.get("/join/taken")
def link_of_another() -> str:
    """Say that the visitor must sign out before they open somebody else's link."""
    abort(
        403, "You are signed in as somebody else. Sign out on your page, and open the link again."
    )


@routes.post("/leave")
def sign_out() -> Response:
    session.clear()
    return redirect("/", 303)


@lru_cache(maxsize=256)
def _explain_fault(out: Path, game_id: str, bot_name: str) -> str:
    """Return the explanation of a bot's first fault in a stored game, or "" if it made none."""
    with Store(out) as store:
        game = store.find_game(game_id)
    faults = [fault for fault in game.record.faults if game.seated[fault.seat].name == bot_name]
    return without_paths(explain(faults[0].problem)) if faults else ""


def entrant_page(account: Account, *, is_own: bool) -> str:
    """Render an entrant's placings and uploads, for the entrant if `is_own`, or an organiser."""
    uploads = ladder().uploads.sent_by(account)
    deadline = ladder().deadline(account)
    shown = len(uploads) if "all" in request.args else _UPLOADS_SHOWN
    with Store(ladder().out) as store:
        is_frozen = store.finality().is_frozen
        public_deals = [] if is_own else divisions_with_public_deals(store)
    return render_page(
        "entrant.html",
        account=account,
        is_own=is_own,
        is_open=time() < deadline,
        closes=local_time(deadline),
        now=local_time(time()),
        is_frozen=is_frozen,
        public_deals=public_deals,
        too_large=too_large_message(),
        games=list(ladder().games),
        placings=published(PLACINGS).get(account.name, []),
        explain_fault=lambda game_id: _explain_fault(ladder().out, game_id, account.name),
        uploads=uploads[:shown],
        has_more=len(uploads) > shown,
        queue_places={upload.id: place for place, upload in enumerate(ladder().uploads.queue(), 1)},
        ratings=ratings_of(ladder().database, account.name),
        local_time=local_time,
    )


@routes.get("/me")
def own_page() -> Response | str:
    """Show an entrant their own page, and send an organiser to theirs."""
    account = signed_in()
    if account.is_organiser:
        return redirect("/organiser")
    return entrant_page(account, is_own=True)


@routes.post("/me/uploads")
def upload() -> Response:
    """Queue the file from the form on an entrant's page."""
    queue_posted_file(signed_in())
    return redirect("/me", 303)


@routes.post(f"/me/uploads/{ID}/again")
def upload_again(id: int) -> Response:
    """Go back to an earlier version, by queueing its file as a new upload."""
    account = signed_in()
    earlier = ladder().uploads.with_id(id)
    if not earlier or earlier.account != account.id:
        abort(404, "You have no such upload.")
    with ladder().uploads.path_of(earlier).open("rb") as contents:
        queue_file(account, earlier.name, contents, earlier.game)
    return redirect("/me", 303)
