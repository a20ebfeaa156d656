"""The web application as a whole: its guards, its errors, and the published pages."""

import logging
import socket
from datetime import timedelta
from hashlib import sha256

import waitress
from flask import Flask, Response, abort, jsonify, request, send_from_directory
from flask.sessions import SecureCookieSessionInterface
from flask_wtf.csrf import CSRFError, CSRFProtect
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from arena.report.pages import STATIC
from arena.server.ladder import Ladder
from arena.server.publisher import PAGES
from arena.server.web import api, entrant, games, organiser, rules
from arena.server.web.uploading import too_large
from arena.server.web.visit import page

_FORM_ALLOWANCE = 2**17
_POLITELY_REFUSED = 2**26  # A client that is cut off in the middle of sending may see no answer.
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline';"
    " img-src 'self' data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _Sessions(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def _explain(error: HTTPException) -> Response:
    text = error.description
    if isinstance(error, RequestEntityTooLarge):
        text = too_large()
    elif isinstance(error, CSRFError):
        text = "That form is out of date, or came from another site. Reload the page and try again."
    is_data = request.path.startswith(("/api/", "/replays/"))
    answer = (
        jsonify(error=text)
        if is_data
        else Response(page("error.html", title=error.name, text=text))
    )
    answer.status_code = error.code or 500
    if error.code == 401:
        answer.headers["WWW-Authenticate"] = "Bearer"
    return answer


def make_app(ladder: Ladder) -> Flask:
    app = Flask(__name__)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.session_interface = _Sessions()
    app.config.update(
        LADDER=ladder,
        SECRET_KEY=ladder.database.secret,
        # Cookies know no ports, and one machine may serve several ladders.
        SESSION_COOKIE_NAME=f"arena-{sha256(ladder.database.secret.encode()).hexdigest()[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=timedelta(days=180),
        WTF_CSRF_TIME_LIMIT=None,
    )

    @app.before_request
    def limit_size() -> None:
        if request.method == "POST":
            request.max_content_length = ladder.league.uploads.size + _FORM_ALLOWANCE

    @app.after_request
    def add_headers(answer: Response) -> Response:
        answer.headers.update(_HEADERS)
        answer.headers.setdefault("Cache-Control", "no-store")
        return answer

    @app.get("/")
    @app.get("/index.html")
    def standings() -> Response:
        return Response((ladder.published / PAGES / "index.html").read_bytes())

    @app.get("/report/<path:name>")
    def report(name: str) -> Response:
        if "\0" in name or len(name) > 200:
            abort(404)
        return send_from_directory(
            ladder.published / PAGES / "report" if name.endswith((".html", ".svg")) else STATIC,
            name,
        )

    CSRFProtect(app).exempt(api.routes)
    for part in (api, entrant, games, organiser, rules):
        app.register_blueprint(part.routes)
    app.register_error_handler(HTTPException, _explain)
    return app


def answer_for_ever(ladder: Ladder, listener: socket.socket) -> None:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    logging.basicConfig(level=logging.WARNING)
    waitress.serve(
        make_app(ladder),
        sockets=[listener],
        threads=4,
        connection_limit=900,
        asyncore_use_poll=True,
        max_request_body_size=ladder.league.uploads.size + _POLITELY_REFUSED,
        trusted_proxy="127.0.0.1",
        trusted_proxy_headers={"x-forwarded-proto"},
        ident="arena",
    )
