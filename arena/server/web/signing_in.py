"""These routes sign people in with their links, and sign them out.

A link has its token after `?`, or after `#`. A browser does not send what follows `#`, so the page
posts that token in a form, and it reaches no proxy's log.
"""

from flask import Blueprint, abort, redirect, request, session
from werkzeug import Response

from arena.server.inviting import link_of
from arena.server.teams import INVITATION_PREFIX
from arena.server.web.joining import joining_form
from arena.server.web.team import visiting_member
from arena.server.web.visit import (
    count_wrong_token,
    ladder,
    remember,
    render_page,
    signed_in,
    visitor,
    visitors_token,
)

routes = Blueprint("signing_in", __name__)


def _sign_in(token: str, *, is_from_another_site: bool) -> Response | str:
    """Sign in the owner of a token, or show the form that a team's invitation leads to.

    Even a refusal is a redirect, so that a working link stays in no address bar and no `Referer`.
    """
    if token.startswith(INVITATION_PREFIX):
        return joining_form(token)
    account = ladder().accounts.with_token(token)
    if not account:
        count_wrong_token()
        return redirect("/join/unknown", 303)
    current_account = visitor()
    if current_account and current_account != account and is_from_another_site:
        # That site could otherwise have the visitor upload their bot into an account of its own.
        return redirect("/join/taken", 303)
    session.clear()
    remember(token)
    return redirect("/me", 303)


@routes.get("/join")
def open_link() -> Response | str:
    """Sign in with the token in the address, or else show the form that posts one."""
    is_from_another_site = request.headers.get("Sec-Fetch-Site") == "cross-site"
    if "token" in request.args:
        return _sign_in(request.args["token"].strip(), is_from_another_site=is_from_another_site)
    return render_page("sign_in.html", is_from_another_site=is_from_another_site)


@routes.post("/join")
def post_link() -> Response | str:
    """Sign in with the form's `link`, which may be a whole link or only its token."""
    token = request.form.get("link", "").rpartition("token=")[2].strip()
    return _sign_in(token, is_from_another_site="from_another_site" in request.form)


@routes.get("/join/unknown")
def unknown_link() -> str:
    """Say that the link which the visitor opened signs nobody in."""
    whom = "a team-mate or an organiser" if ladder().league.signup else "the organiser"
    abort(401, f"That link does not work. It may have been replaced; ask {whom} for another.")


@routes.get("/join/taken")
def link_of_another() -> str:
    """Say that the visitor must sign out before they open somebody else's link."""
    abort(
        403, "You are signed in as somebody else. Sign out on your page, and open the link again."
    )


@routes.get("/me/link")
def own_link() -> str:
    """Show visitors the link that they signed in with."""
    return render_page(
        "own_link.html",
        name=ladder().shown_name(signed_in().name),
        member=visiting_member(),
        link=link_of(request.host_url, visitors_token()),
        is_new="new" in request.args,
    )


@routes.post("/leave")
def sign_out() -> Response:
    session.clear()
    return redirect("/", 303)
