"""This module tells an OpenSpiel turn in words, from only what the seat has been sent.

A `spiel` here is one of OpenSpiel's own states, and a `game` is its own game object.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from arena.games.hooks import History, Wording


def name_of(spiel: Any, seat: int, move: str | int) -> str:
    """Return OpenSpiel's name for an action, on one line."""
    return " ".join(spiel.action_to_string(seat, int(move)).split()) or str(move)


def in_the_open(game: Any, seat: int, view: Mapping[str, str], legal: Sequence[str]) -> Wording:
    """Word a turn of a game without secrets. A name may depend on the position, so play it over."""
    spiel = game.new_initial_state()
    actions = [int(action) for action in view["history"].split(",") if action]
    told: list[tuple[int | None, str]] = []
    while (made := len(spiel.history())) < len(actions):
        if spiel.is_simultaneous_node():
            step = actions[made : made + game.num_players()]
            movers = [mover for mover in range(len(step)) if spiel.legal_actions(mover)]
            told += [(mover, name_of(spiel, mover, step[mover])) for mover in movers]
            spiel.apply_actions(step)
        else:
            mover = spiel.current_player()
            told.append((mover if mover >= 0 else None, name_of(spiel, mover, actions[made])))
            spiel.apply_action(actions[made])
    return Wording(view["state"], [name_of(spiel, seat, move) for move in legal], told)


def in_secret(
    stand_in: Any, seat: int, view: Mapping[str, str], legal: Sequence[str], history: History
) -> Wording:
    """Word a turn whose real position is unknown, with the names that another state gives."""
    told: list[tuple[int | None, str]] = [
        (mover, move if move == "?" else name_of(stand_in, mover, move)) for mover, move in history
    ]
    return Wording(view["state"], [name_of(stand_in, seat, move) for move in legal], told)
