"""This module decides, while a request's body arrives, whether the server may keep it.

waitress would otherwise write every body to a temporary file before any route sees its token.
"""

from collections.abc import Mapping
from typing import NamedTuple

from flask import Flask, abort, request
from werkzeug.exceptions import HTTPException, ServiceUnavailable, TooManyRequests
from werkzeug.test import create_environ

from arena.server.web.visit import ladder, signed_in_organiser, visitor

FORM_BYTES = 2**17  # The room that a form may take beside its file. Anybody may send so much.
_ORGANISERS_FORM_BYTES = 2**20  # Such a form may list thousands of names.
_MOST_FROM_ONE = 2**28 + 2**20  # This leaves room for the largest `upload_size`.
_MOST_FROM_ALL = 2**32
_UPLOADS = ("api.submit", "entrant.upload")


def takes_upload() -> bool:
    """Tell whether the request is for a route that takes a bot."""
    return request.endpoint in _UPLOADS


def largest_body() -> int:
    """Return how many bytes the request's body may have."""
    if takes_upload():
        return ladder().league.uploads.size + FORM_BYTES
    return _ORGANISERS_FORM_BYTES if request.path.startswith("/organiser/") else FORM_BYTES


class Permit(NamedTuple):
    """A permit lets one request have a body that is larger than a form."""

    account: int
    size: int  # The most bytes that the body may have.
    is_rationed: bool  # True if the league has a `disk_limit`.

    def require_room(self, held: Mapping[int, int]) -> None:
        """Refuse the request if the bodies in hand, in bytes by account, take too much room."""
        if self.is_rationed and held[self.account] > _MOST_FROM_ONE:
            raise TooManyRequests("Too many of your uploads are arriving. Send one at a time.")
        if self.is_rationed and sum(held.values()) > _MOST_FROM_ALL:
            raise ServiceUnavailable("Too many uploads are arriving. Try again in a minute.")


def permit_for(app: Flask, path: str, headers: Mapping[str, str]) -> Permit:
    """Return the permit for a large request, or raise the HTTPException that answers it.

    `headers` are named as in a WSGI environment, without `HTTP_`.
    """
    environment = create_environ(method="POST")
    environment |= {f"HTTP_{name}": headers.get(name, "") for name in ("AUTHORIZATION", "COOKIE")}
    environment["PATH_INFO"] = path
    try:
        with app.request_context(environment):
            if (size := largest_body()) == FORM_BYTES:
                abort(413)
            if not (account := visitor()):
                abort(401, "That link did not work when the request began.")
            if not takes_upload():
                signed_in_organiser()
            return Permit(account.id, size, ladder().league.uploads.disk_limit is not None)
    except HTTPException:
        raise
    except Exception:  # This runs in the server's own loop, which must go on.
        app.logger.exception("A large request could not be looked at")
        abort(500)
