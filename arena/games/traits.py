"""What kind of game one is. An older game may use these names for things of its own, so each
counts only in the form that the interface gives it."""

from typing import NamedTuple

from arena.games.base import Game
from arena.records.terms import Sides, sides_of


class Traits(NamedTuple):
    teams: Sides
    sides: Sides  # The teams, or else each seat alone.
    rank_by: str
    lists_moves: bool
    has_chance: bool
    plays_on: bool

    @property
    def is_plain(self) -> bool:
        return (
            self.lists_moves
            and not (self.teams or self.has_chance or self.plays_on)
            and len(self.sides) > 1
        )


def traits_of(game: Game) -> Traits:
    traits: Traits | None = vars(game).get("_traits")
    return traits or settle_traits(game, game._teams())


def settle_traits(game: Game, teams: Sides) -> Traits:
    sides = sides_of(teams, game.players)
    traits = vars(game)["_traits"] = Traits(
        teams,
        sides,
        "points" if game.rank_by == "points" or len(sides) == 1 else "elo",
        game.lists_moves is not False,
        game.has_chance is True,
        game.plays_on is True,
    )
    return traits
