"""These routes give an entrant their own page, and take their uploads from it."""

from functools import lru_cache
from pathlib import Path
from time import time

from flask import Blueprint, abort, redirect, request
from werkzeug import Response

from arena.commands.check import explain
from arena.players.entrant_advice import for_entrant
from arena.results.finality import describe_finality
from arena.results.visibility import without_paths
from arena.server.accounts import Account
from arena.server.closing import divisions_with_public_deals
from arena.server.ladder import local_time
from arena.server.placings import Placing, ratings_of
from arena.server.publisher import PLACINGS
from arena.server.versions import games_entered, go_back, versions_of
from arena.server.web.errors import folders_on_full_disks
from arena.server.web.notices import notice_board
from arena.server.web.team import team_of
from arena.server.web.uploading import queue_posted_file, require_leave_to_upload, too_large_message
from arena.server.web.visit import ID, ladder, published, render_page, signed_in
from arena.store.reader import Store

routes = Blueprint("entrant", __name__)
_UPLOADS_SHOWN = 30


@lru_cache(maxsize=256)
def _explain_fault(out: Path, game_id: str, bot_name: str) -> str:
    """Return the explanation of a bot's first fault in a stored game, or "" if it made none."""
    with Store(out) as store:
        game = store.find_game(game_id)
    faults = [fault for fault in game.record.faults if game.seated[fault.seat].name == bot_name]
    return without_paths(explain(for_entrant(faults[0].problem))) if faults else ""


def placings_of(account: Account) -> tuple[str, list[Placing]]:
    """Return the name and the placings of an entrant's bot.

    One from before they were in a group is theirs until the group has its own.
    """
    by_bot = published(PLACINGS)
    entry = ladder().entry_of(account)
    if entry not in by_bot and account.name in by_bot:
        entry = account.name
    return entry, by_bot.get(entry, [])


def entrant_page(account: Account, *, is_own: bool) -> str:
    """Render an entrant's placings and uploads, for the entrant if `is_own`, or an organiser."""
    uploads = ladder().uploads.for_entry(account, ladder().shared_entry(account))
    group = ladder().league.groups.shared_by(account.name)
    deadline = ladder().deadline(account)
    entry, placings = placings_of(account)
    finality, divisions = ladder().finality(), ladder().manifest().divisions
    game_of = {division.name: division.terms.game.name for division in divisions}
    with ladder().results() as store:
        public_deals = [] if is_own else divisions_with_public_deals(store)
    playing = {
        game: [one["version"] for one in placings if game_of.get(one["division"]) == game]
        for game in game_of.values()
    }
    versions = versions_of(uploads, playing)
    shown = len(versions) if "all" in request.args else _UPLOADS_SHOWN
    return render_page(
        "entrant.html",
        account=account,
        shown_name=ladder().shown_name(account.name),
        entry=entry,
        group=group,
        team=team_of(account),
        senders={one.id: one.name for one in ladder().accounts.all()} if group else {},
        is_own=is_own,
        notice_board=notice_board,
        is_open=time() < deadline,
        closes=local_time(deadline),
        now=local_time(time()),
        is_frozen=finality.is_frozen,
        of_standings=describe_finality(finality, "standings"),
        is_behind_own=any(upload.status in ("queued", "checking") for upload in uploads[1:]),
        public_deals=public_deals,
        too_large=too_large_message(),
        is_disk_full=bool(folders_on_full_disks()),
        league_closes=local_time(ladder().deadline()),
        games=list(playing),
        game_of=game_of,
        placings=placings,
        explain_fault=lambda game_id: _explain_fault(ladder().out, game_id, entry),
        latest_upload=uploads[0] if uploads else None,
        versions=versions,
        shown=shown,
        queue_places={upload.id: place for place, upload in enumerate(ladder().uploads.queue(), 1)},
        ratings=ratings_of(ladder().database, entry),
        local_time=local_time,
    )


@routes.get("/me")
def own_page() -> Response | str:
    """Show an entrant their own page, and send an organiser to theirs."""
    account = signed_in()
    if account.is_organiser:
        return redirect("/organiser")
    with ladder().held_still():
        return entrant_page(account, is_own=True)


@routes.post("/me/uploads")
def upload() -> Response:
    """Queue the file from the form on an entrant's page."""
    queue_posted_file(signed_in())
    return redirect("/me", 303)


@routes.post(f"/me/uploads/{ID}/again")
def upload_again(id: int) -> Response:
    """Go back to an earlier version: in the form's `game`, or else in all of its own."""
    account = signed_in()
    earlier = ladder().uploads.with_id(id)
    if not earlier or not ladder().is_for_entry_of(account, earlier):
        abort(404, "You have no such upload.")
    require_leave_to_upload(account)
    game = request.form.get("game")
    if not games_entered(earlier, [game] if game else ladder().games):
        abort(400, "That upload was never entered there, so you cannot go back to it.")
    if not go_back(ladder().database, account, earlier, game or earlier.game):
        abort(409, "You are already going back to a version. Wait for its check, and try again.")
    return redirect("/me", 303)
