"""What every route needs: the ladder, the visitor, and what the publisher has written."""

import json
from functools import lru_cache
from pathlib import Path
from typing import Any

from flask import abort, current_app, request, session
from flask_wtf.csrf import generate_csrf

from arena.report.pages import render
from arena.runner.copies import stamp_of
from arena.server.accounts import Account
from arena.server.ladder import Ladder

ID = f"<int(max={2**62}):id>"  # In a route. SQLite takes no larger number.
_NO_TOKEN = "send a valid token as `Authorization: Bearer TOKEN`"
_NO_LINK = "Open the link that the organiser gave you. If it no longer works, ask for another."


def ladder() -> Ladder:
    found: Ladder = current_app.config["LADDER"]
    return found


def visitor() -> Account | None:
    """The API ignores the cookie, so no other site can call it in a visitor's name."""
    if not request.path.startswith("/api/"):
        return ladder().accounts.with_token(session.get("token"))
    given = request.authorization
    return ladder().accounts.with_token(given.token if given and given.type == "bearer" else None)


def signed_in() -> Account:
    if not (account := visitor()):
        abort(401, _NO_TOKEN if request.path.startswith("/api/") else _NO_LINK)
    return account


@lru_cache(maxsize=4)
def _parsed(path: Path, stamp: object) -> Any:
    return json.loads(path.read_bytes())


def published(name: str) -> Any:
    return _parsed(path := ladder().published / name, stamp_of(path))


def page(template: str, **values: object) -> str:
    site = {"league": ladder().league, "root": "/", "live": True, "csrf": generate_csrf}
    return render(f"ladder/{template}", **site, **values)
