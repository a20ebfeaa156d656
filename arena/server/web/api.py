"""The JSON routes for uploads and standings."""

from flask import Blueprint, Response, abort

from arena.server.publisher import STANDINGS
from arena.server.uploads import Upload
from arena.server.web.uploading import take_form
from arena.server.web.visit import ID, ladder, signed_in, visitor

routes = Blueprint("api", __name__, url_prefix="/api")


def _described(upload: Upload) -> dict[str, object]:
    return {"id": upload.id, "status": upload.status, "reason": upload.reason or None}


@routes.post("/submissions")
def submit() -> tuple[dict[str, object], int]:
    return _described(take_form(signed_in())), 202


@routes.get(f"/submissions/{ID}")
def submission(id: int) -> dict[str, object]:
    account, upload = visitor(), ladder().uploads.with_id(id)
    if not (account and upload and (account.is_organiser or account.id == upload.account)):
        abort(404, "you have no such submission")
    return _described(upload)


@routes.get("/standings")
def standings() -> Response:
    return Response((ladder().published / STANDINGS).read_bytes(), mimetype="application/json")
