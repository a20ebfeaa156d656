"""This module gives every route the ladder, the visitor, and what the publisher has written."""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from flask import abort, current_app, request, session
from flask_wtf.csrf import generate_csrf

from arena.commands.ladder_requests import Answer, Request
from arena.common.errors import ArenaError
from arena.report.pages import render
from arena.runner.copies import stamp_of
from arena.server.accounts import Account
from arena.server.database import LARGEST_NUMBER
from arena.server.ladder import Ladder
from arena.server.rates import WRONG_TOKENS
from arena.server.signup import takes_signups
from arena.server.web.throttling import count, require_room

ID = f"<int(max={LARGEST_NUMBER}):id>"  # The part of a route that matches a row's id.
_ANSWER_SECONDS = 10
_NO_TOKEN = "send a valid token as `Authorization: Bearer TOKEN`"
_WRONG_TOKEN = (
    "that token does not work. A valid token is what follows `token=` in your own, latest link. A"
    " team's invitation is not a token: open it in a browser, and join to get your link"
)
_NO_LINK = "Open the link that the organiser gave you. If it no longer works, ask for another."
_NO_OWN_LINK = "Open your link. If you have lost it, ask a team-mate or an organiser for a new one."
_ENDED_LINK = (
    "You have been signed out, since your link was replaced or you were removed from the ladder."
    " Open your new link, or ask the organiser."
)
_shared_pages: dict[str, tuple[object, str]] = {}  # Each template's latest inputs and page.


def ladder() -> Ladder:
    """Return the ladder that this site serves."""
    served: Ladder = current_app.config["LADDER"]
    return served


def visitors_token() -> str:
    """Return the token that the request comes with, which may be wrong, or "" if it has none.

    Pages go by the cookie. The API goes by a bearer token alone, so that no other site can call it
    in a visitor's name.
    """
    if not request.path.startswith("/api/"):
        return str(session.get("token", ""))
    authorization = request.authorization
    if authorization and authorization.type == "bearer":
        return authorization.token or ""
    return ""


def visitor() -> Account | None:
    """Return the account that the request comes from, or None if it is not signed in."""
    return ladder().accounts.with_token(visitors_token())


def remember(token: str) -> None:
    """Sign the visitor in with a link that their own form has just made.

    The cookie keeps its CSRF token, so that a second click on that form is not refused.
    """
    session["token"] = token
    session.permanent = True


def count_wrong_token() -> None:
    """Count a token that has been found wrong, and refuse the request with 429 past their rate.

    A right token never comes here, so nobody can lock its owner out.
    """
    if ladder().league.signup:
        require_room(WRONG_TOKENS)
        count(WRONG_TOKENS)


def signed_in() -> Account:
    """Return the visitor's account, or refuse the request with 401."""
    if not (account := visitor()):
        if request.path.startswith("/api/"):
            count_wrong_token()
            abort(401, _WRONG_TOKEN if visitors_token() else _NO_TOKEN)
        if "token" in session:
            abort(401, _ENDED_LINK)
        abort(401, _NO_OWN_LINK if ladder().league.signup else _NO_LINK)
    return account


def signed_in_organiser() -> Account:
    """Return the visitor's account, or refuse the request unless it is an organiser's."""
    if not (account := signed_in()).is_organiser:
        abort(403, "This page is for organisers.")
    return account


@lru_cache(maxsize=4)
def _parsed(path: Path, stamp: object) -> Any:
    """Parse a JSON file. `stamp` is only part of the cache's key, and changes with the file."""
    return json.loads(path.read_bytes())


def published(name: str) -> Any:
    """Return the contents of a JSON file that the publisher writes. Requests share the value."""
    path = ladder().published / name
    return _parsed(path, stamp_of(path))


def ask_runner(wish: Request) -> Answer:
    """Hand the runner a request, and wait a little for it. A slow one is still carried out."""
    return ladder().requests.ask(wish, _ANSWER_SECONDS) or Answer()


def _may_sign_up() -> bool:
    with suppress(OSError, ArenaError):  # The page may be the one that reports this very error.
        return takes_signups(ladder()) and not visitor()
    return False


def render_page(template: str, **values: object) -> str:
    """Fill in one of the ladder's own templates."""
    site = {"league": ladder().league, "root": "/", "live": True, "csrf": generate_csrf}
    return render(f"ladder/{template}", **site, may_sign_up=_may_sign_up(), **values)


def render_shared_page(
    template: str, inputs: object, make_values: Callable[[], dict[str, object]]
) -> str:
    """Fill in a template that is the same for every visitor, unless its inputs are as before.

    `inputs` must hold all that the template's values depend on, but for the league.
    """
    inputs = (ladder().league, _may_sign_up(), inputs)
    last_inputs, page = _shared_pages.get(template, (None, ""))
    if inputs != last_inputs:
        page = render_page(template, **make_values())
        _shared_pages[template] = inputs, page
    return page
