"""These records say how `arena balance` has studied a game with the house bots."""

from typing import NamedTuple


class Level(NamedTuple):
    """A level is one strength of player, at which a variant is played."""

    players: str  # Who plays, in words, such as "mcts at 64 playouts a move".
    division: str  # The name of the division in which these players meet themselves.
    # The name of the division in which the first bot is one of these players, and the rest are of
    # the next weaker level, or move at random if there is none. It is empty if none is played.
    test: str = ""
    is_weak: bool = False  # True if their play is so near to random that it shows nothing else.


class Variant(NamedTuple):
    """A variant is the game under one set of rules."""

    levels: tuple[Level, ...]  # The strongest comes first, and its division has the variant's name.
    # True if the seats move in turn, see everything, and meet no luck after the deal.
    is_open: bool = False
    # The first side's share with perfect play: one figure, or one for each of many deals. It is
    # empty if the game could not be searched to its end.
    solution: tuple[float, ...] = ()
    limit: str = ""  # A sentence that says how the study was cut down to save time, if it was.
