"""This module explains why a request failed, and finds the troubles that only the site can see."""

import errno
from pathlib import Path

from flask import Response, jsonify, request
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException, InternalServerError, RequestEntityTooLarge

from arena.common.text import spell_size
from arena.results.visibility import without_paths
from arena.server.disks import FULL_BYTES, folders_with_less_than
from arena.server.uploads import Refusal
from arena.server.web.bodies import largest_body, takes_upload
from arena.server.web.uploading import too_large_message
from arena.server.web.visit import ladder, render_page

_DISK_FULL = (
    "The server's disk is full, so that could not be done."
    " Try again once the organiser has freed some space."
)


def folders_on_full_disks() -> list[Path]:
    """Return the folders that the ladder writes to, and whose disks have no room."""
    return folders_with_less_than(FULL_BYTES, ladder())


def unnamed_proxy() -> str | None:
    """Return the address of the proxy that passed on this request, if arena was not told of it."""
    is_ignored = request.headers.get("X-Forwarded-Proto") == "https" and not request.is_secure
    return request.remote_addr if is_ignored else None


def _is_lack_of_space(cause: BaseException | None) -> bool:
    """Tell whether an error, or one that it was raised in place of, came from a full disk."""
    if cause is None:
        return False
    return (
        getattr(cause, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(cause, "sqlite_errorname", None) == "SQLITE_FULL"
        or _is_lack_of_space(cause.__context__)
    )


def _explain_failure(cause: BaseException | None) -> tuple[int, str]:
    """Return the status and the text for an error that no route expected. Flask has logged it."""
    if _is_lack_of_space(cause):
        return 507, _DISK_FULL
    if isinstance(cause, OSError):
        reason = without_paths(cause.strerror or str(cause))
        return 500, f"The server could not use one of its files, so tell the organiser: {reason}"
    return 500, "The server failed, so tell the organiser. Its log says why."


def error_response(error: HTTPException) -> Response:
    """Explain why a request failed: in JSON on a route for data, and otherwise on a page."""
    status, text = error.code or 500, error.description
    if isinstance(error, RequestEntityTooLarge):
        text = f"This address takes no file, and a form of up to {spell_size(largest_body())}."
        text = too_large_message() if takes_upload() else text
    elif isinstance(error, CSRFError):
        text = (
            "That form is out of date, or came from another site, or your browser keeps no"
            " cookies. Reload its page and try again."
        )
    elif isinstance(error, InternalServerError):
        status, text = _explain_failure(error.original_exception)
    return _explanation(status, text)


def refusal_response(refusal: Refusal) -> Response:
    """Explain which limit keeps an upload out of the queue."""
    return _explanation(refusal.status, str(refusal))


def _explanation(status: int, text: str | None) -> Response:
    if request.path.startswith(("/api/", "/replays/")):
        answer = jsonify(error=text)
    else:
        answer = Response(render_page("error.html", status=status, text=text))
    answer.status_code = status
    if status == 401:
        answer.headers["WWW-Authenticate"] = "Bearer"
    return answer
