"""These checks find the mistakes in a hosted game's calls, so that no bot is blamed for them."""

from collections.abc import Iterable, Mapping
from typing import Any

from arena.common.text import shorten
from arena.games import Outcome
from arena.games.blame import Breach
from arena.games.hosted import HostedGame, Offer, Request
from arena.games.outcome import points_of
from arena.games.traits import traits_of
from arena.protocol import encode_pairs
from arena.referee.breaches import flaw_in_outcome


def _shown(value: object) -> str:
    return shorten(repr(value), 60)


def checked_seat(game: HostedGame, seat: Any) -> int:
    """Return a seat's number as a plain `int`, or raise Breach if the game has no such seat."""
    if seat not in range(game.players):
        seats = f"0 to {game.players - 1}"
        raise Breach(game, "run", f"named the seat {_shown(seat)}, but the seats are {seats}")
    return int(seat)


def checked_requests(game: HostedGame, requests: Any) -> dict[int, tuple[Request, bool]]:
    """Return, in order of seat, each request and whether its move must be a listed one."""
    if not isinstance(requests, Mapping) or not all(
        isinstance(pair, tuple | list) and len(pair) == 2 for pair in requests.values()
    ):
        raise Breach(game, "run", "must give ask_all a mapping of the form {seat: (view, legal)}")
    checked = {
        checked_seat(game, seat): (
            Request(_view_line(game, view), _offer(game, legal)),
            not (legal is None or isinstance(legal, Offer)),
        )
        for seat, (view, legal) in requests.items()
    }
    return dict(sorted(checked.items()))


def _is_word(text: object) -> bool:
    return isinstance(text, str) and text.split() == [text]


def _view_line(game: HostedGame, view: Any) -> str:
    """Return a view as the protocol spells it, or raise Breach if it cannot be spelt."""
    if not isinstance(view, Mapping):
        raise Breach(game, "run", f"gave the view {_shown(view)}, which is no mapping")
    for key in view:
        if not _is_word(key) or "=" in key:
            raise Breach(game, "run", f"gave a view the key {_shown(key)}; a key is one word")
    return encode_pairs(view)


def _offer(game: HostedGame, legal: Any) -> Offer:
    """Return what a game gave as `legal`, or raise Breach if no bot could choose from it."""
    if legal is None or isinstance(legal, Offer):
        return legal or Offer()
    if isinstance(legal, str) or not isinstance(legal, Iterable):
        raise Breach(game, "run", f"gave {_shown(legal)} as the legal moves, which is no list")
    if not (moves := list(legal)):
        raise Breach(game, "run", "asked a seat to choose from no legal moves")
    for move in moves:
        if not _is_word(move):
            raise Breach(game, "run", f"listed the move {_shown(move)}; each is one word of text")
    return Offer(listed=moves)


def check_outcome(game: HostedGame, outcome: object) -> None:
    """Raise Breach unless what `run` has returned is fit to store."""
    if not isinstance(outcome, Outcome):
        raise Breach(game, "run", f"must return an Outcome, not {_shown(outcome)}")
    points = points_of(outcome)
    if points and len(points) != game.players:
        raise Breach(
            game, "run", f"gave the points {points}, not one for each of {game.players} seats"
        )
    if not points and traits_of(game).ranks_by_points:
        raise Breach(game, "run", "must return Outcome.from_points: the game ranks by points")
    if flaw := flaw_in_outcome(tuple(outcome.scores), outcome.ending, game.players):
        raise Breach(game, "run", flaw)
