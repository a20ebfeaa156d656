"""This module refuses a request that would go over one of the site's rates."""

from math import ceil
from time import monotonic

from flask import Response, abort, after_this_request, current_app, request

from arena.common.text import counted
from arena.server.rates import Meter, Rate, source_of


def _meter(rate: Rate) -> Meter:
    meters: dict[Rate, Meter] = current_app.extensions.setdefault("meters", {})
    return meters.setdefault(rate, Meter(rate))


def _client() -> str:
    """Return where the request comes from. waitress has put in the trusted proxy's word for it."""
    address, port = request.remote_addr or "", str(request.environ.get("REMOTE_PORT", ""))
    # waitress takes the end of a forwarded "::ffff:10.0.0.1" for a port.
    return source_of(f"{address}:{port}" if "." in port else address)


def require_room(rate: Rate, source: str = "") -> None:
    """Refuse the request with 429 if a rate is used up for `source`, or else for the client."""
    if not (wait := _meter(rate).wait(source or _client(), monotonic())):
        return

    @after_this_request
    def say_when(answer: Response) -> Response:
        answer.headers["Retry-After"] = str(ceil(wait.seconds))
        return answer

    who, most = (
        ("This site", rate.overall) if wait.is_overall else (f"Your {rate.source}", rate.each)
    )
    abort(
        429,
        f"{who} has had {most:,} {rate.events} in {rate.minutes} minutes, which is the limit."
        f" Try again in {counted(ceil(wait.seconds / 60), 'minute')}.",
    )


def count(rate: Rate, source: str = "") -> None:
    """Count the request as one of a rate's events, for `source` or else for the client."""
    _meter(rate).count(source or _client(), monotonic())
