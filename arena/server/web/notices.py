"""These routes let an organiser post and delete notices. Only people with a link can read them."""

from flask import Blueprint, abort, redirect, request
from werkzeug import Response

from arena.common.errors import ArenaError
from arena.server.accounts import Account
from arena.server.database import LARGEST_NUMBER
from arena.server.ladder import local_time
from arena.server.notices import LONGEST_NOTICE, delete_notice, latest_notices, post_notice
from arena.server.web.forms import posted_form_key
from arena.server.web.visit import ID, ladder, render_page, signed_in, signed_in_organiser

routes = Blueprint("notices", __name__)
_NOTICES_SHOWN = 3  # On an entrant's or an organiser's own page. The rest are a link away.


def notice_board(most: int = _NOTICES_SHOWN) -> dict[str, object]:
    """Return the values that notice_list.html and notice_form.html need."""
    notices = latest_notices(ladder().database, most + 1)
    return {
        "notices": [(notice, local_time(notice.time)) for notice in notices[:most]],
        "has_more": len(notices) > most,
        "longest": LONGEST_NOTICE,
        "form_key": Account.new_form_key(),
    }


@routes.get("/notices")
def all_notices() -> str:
    is_organiser = signed_in().is_organiser
    return render_page("notices.html", board=notice_board(LARGEST_NUMBER), may_delete=is_organiser)


@routes.post("/organiser/notices")
def post() -> Response:
    """Post the form's `text`. Sending the same form again changes nothing."""
    signed_in_organiser()
    form_key = posted_form_key() or Account.new_form_key()
    try:
        post_notice(ladder().database, request.form.get("text", ""), form_key)
    except ArenaError as error:
        abort(400, f"Nothing was posted: {error}.")
    return redirect("/organiser#notice-board", 303)


@routes.post(f"/organiser/notices/{ID}/delete")
def delete(id: int) -> Response:
    signed_in_organiser()
    delete_notice(ladder().database, id)
    return redirect("/organiser#notice-board", 303)
