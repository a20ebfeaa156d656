"""These routes are the JSON API for uploads and standings."""

from flask import Blueprint, Response, abort

from arena.server.accounts import Account
from arena.server.publisher import STANDINGS
from arena.server.uploads import Upload
from arena.server.web.sending import send_published
from arena.server.web.uploading import queue_posted_file
from arena.server.web.visit import ID, ladder, signed_in, visitor

routes = Blueprint("api", __name__, url_prefix="/api")


def _as_json(upload: Upload) -> dict[str, object]:
    return {"id": upload.id, "status": upload.status, "reason": upload.reason or None}


def _may_see(account: Account, upload: Upload) -> bool:
    is_sender = account.id == upload.account
    return account.is_organiser or is_sender or ladder().is_for_entry_of(account, upload)


@routes.post("/submissions")
def submit() -> tuple[dict[str, object], int]:
    """Queue an entrant's upload, and answer with its id before it is checked."""
    return _as_json(queue_posted_file(signed_in())), 202


@routes.get(f"/submissions/{ID}")
def submission(id: int) -> dict[str, object]:
    """Answer with an upload's status, for its entrant, their partners or an organiser."""
    account = visitor()
    upload = ladder().uploads.with_id(id)
    if not (account and upload and _may_see(account, upload)):
        abort(404, "you have no such submission")
    return _as_json(upload)


@routes.get("/standings")
def standings() -> Response:
    """Answer with the standings that the publisher last wrote."""
    return send_published(STANDINGS, "application/json")
