"""This module puts the web application together: its guards, routes and server."""

import logging
import socket
from datetime import timedelta
from hashlib import sha256

from flask import Flask, Response, abort, request, send_from_directory
from flask.sessions import SecureCookieSessionInterface
from flask_wtf.csrf import CSRFProtect
from werkzeug.exceptions import HTTPException

from arena.report.pages import STATIC
from arena.server.ladder import Ladder
from arena.server.publisher import PAGES
from arena.server.upload_space import UploadSpace
from arena.server.uploads import Refusal
from arena.server.web import (
    api,
    entrant,
    games,
    invitations,
    joining,
    kit,
    notices,
    organiser,
    renaming,
    rules,
    signing_in,
    signing_up,
    team,
)
from arena.server.web.bodies import largest_body
from arena.server.web.errors import error_response, refusal_response
from arena.server.web.sending import send_published
from arena.server.web.timed_server import TimedServer, refusal_of
from arena.server.web.visit import signed_in

# A request that is too large by less than this is read to its end before it is refused, since a
# client that is cut off while it sends may see no answer.
_EXCESS_BYTES_READ = 2**26
_SECURITY_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline';"
    " img-src 'self' data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _Sessions(SecureCookieSessionInterface):
    """These sessions mark their cookie as secure whenever the visitor came over HTTPS."""

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def make_app(ladder: Ladder) -> Flask:
    """Return the Flask application that serves a ladder."""
    app = Flask(__name__)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.session_interface = _Sessions()
    app.config.update(
        LADDER=ladder,
        UPLOAD_SPACE=UploadSpace(ladder),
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
        """Set the limit for each request, since the league file may change while it is served."""
        if refusal := refusal_of(request.environ):
            if refusal.code == 401:
                signed_in()  # This explains it, and counts a wrong token against its address.
            raise refusal
        if request.method == "POST":
            request.max_content_length = largest_body()

    @app.after_request
    def add_headers(answer: Response) -> Response:
        for name, value in _SECURITY_HEADERS.items():
            answer.headers.setdefault(name, value)  # A hosted game's page has its own policy.
        answer.headers.setdefault("Cache-Control", "no-store")
        return answer

    @app.get("/")
    @app.get("/index.html")
    def standings() -> Response:
        return send_published(f"{PAGES}/index.html", "text/html")

    @app.get("/report/<path:name>")
    def report(name: str) -> Response:
        """Serve a published page or plot, or one of the report's own scripts and styles."""
        if "\0" in name or len(name) > 200:
            abort(404)
        if name.endswith((".html", ".svg")):
            return send_from_directory(ladder.published / PAGES / "report", name)
        return send_from_directory(STATIC, name)

    csrf = CSRFProtect(app)
    csrf.exempt(api.routes)
    csrf.exempt(signing_up.api_routes)
    for module in (
        *(api, entrant, games, invitations, joining, kit, notices, organiser),
        *(renaming, rules, signing_in, signing_up, team),
    ):
        app.register_blueprint(module.routes)
    app.register_blueprint(signing_up.api_routes)
    app.register_error_handler(HTTPException, error_response)
    app.register_error_handler(Refusal, refusal_response)
    return app


def answer_for_ever(ladder: Ladder, listener: socket.socket, proxy: str | None = None) -> None:
    """Answer the HTTP requests that arrive at a socket which is already listening.

    Only the address `proxy`, or else the loopback's, may say where a visitor came from, and
    whether over HTTPS.
    """
    loopback = "::1" if listener.family == socket.AF_INET6 else "127.0.0.1"
    ladder.keep_connections()
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    logging.basicConfig(level=logging.WARNING)
    TimedServer(
        ladder,
        make_app(ladder),
        listener,
        threads=4,
        connection_limit=900,
        channel_timeout=120,
        max_request_header_size=2**16,
        max_request_body_size=ladder.league.uploads.size + _EXCESS_BYTES_READ,
        trusted_proxy=proxy or loopback,
        trusted_proxy_headers={"x-forwarded-for", "x-forwarded-proto"},
        clear_untrusted_proxy_headers=False,  # They tell of a proxy that was not named.
        ident="arena",
    ).run()
