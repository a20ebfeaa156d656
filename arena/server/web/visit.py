"""This module gives every route the ladder, the visitor, and what the publisher has written."""

import json
from functools import lru_cache
from pathlib import Path
from typing import Any

from flask import abort, current_app, request, session
from flask_wtf.csrf import generate_csrf

from arena.commands.ladder_requests import Answer, Request
from arena.report.pages import render
from arena.runner.copies import stamp_of
from arena.server.accounts import Account
from arena.server.database import LARGEST_NUMBER
from arena.server.ladder import Ladder

ID = f"<int(max={LARGEST_NUMBER}):id>"  # The part of a route that matches a row's id.
_ANSWER_SECONDS = 10
_NO_TOKEN = "send a valid token as `Authorization: Bearer TOKEN`"
_NO_LINK = "Open the link that the organiser gave you. If it no longer works, ask for another."
_ENDED_LINK = (
    "You have been signed out, since your link was replaced or you were removed from the ladder."
    " Open your new link, or ask the organiser."
)


def ladder() -> Ladder:
    """Return the ladder that this site serves."""
    served: Ladder = current_app.config["LADDER"]
    return served


def visitor() -> Account | None:
    """Return the account that the request comes from, or None if it is not signed in.

    Pages go by the cookie. The API goes by a bearer token alone, so that no other site can call it
    in a visitor's name.
    """
    if not request.path.startswith("/api/"):
        return ladder().accounts.with_token(session.get("token"))
    authorization = request.authorization
    if authorization and authorization.type == "bearer":
        return ladder().accounts.with_token(authorization.token)
    return None


def signed_in() -> Account:
    """Return the visitor's account, or refuse the request with 401."""
    if not (account := visitor()):
        if request.path.startswith("/api/"):
            abort(401, _NO_TOKEN)
        abort(401, _ENDED_LINK if "token" in session else _NO_LINK)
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


def render_page(template: str, **values: object) -> str:
    """Fill in one of the ladder's own templates."""
    site = {"league": ladder().league, "root": "/", "live": True, "csrf": generate_csrf}
    return render(f"ladder/{template}", **site, **values)
