"""This route sends the kit, with which entrants practise at home."""

import io

from flask import Blueprint, Response, abort, current_app, request, send_file
from flask.blueprints import BlueprintSetupState
from werkzeug.exceptions import ServiceUnavailable

from arena.common.errors import ArenaError
from arena.server.kits import Kits
from arena.server.web.errors import error_response

routes = Blueprint("kit", __name__)
_RETRY_SECONDS = "5"


@routes.record_once
def _keep_kits(setup: BlueprintSetupState) -> None:
    setup.app.config["KITS"] = Kits(setup.app.config["LADDER"])


@routes.get("/kit.zip")
def download() -> Response:
    """Send the kit to anybody, since anybody may see the rules."""
    try:
        kit = current_app.config["KITS"].open(request.host_url)
    except TimeoutError:
        text = "The kit is being packed. Try again in a few seconds."
        answer = error_response(ServiceUnavailable(text))
        answer.headers["Retry-After"] = answer.headers["Refresh"] = _RETRY_SECONDS
        return answer
    except ArenaError:  # Its words may name private files.
        abort(503, "The kit cannot be made, so tell the organiser. The server's log says why.")
    size = kit.seek(0, io.SEEK_END)
    kit.seek(0)
    answer = send_file(kit, "application/zip", as_attachment=True, download_name="kit.zip")
    answer.content_length = size
    return answer
