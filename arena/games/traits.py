"""Traits say what kind of game one is: whether it has teams, points, chance or free-form moves.

An older game may use the names of the `Game` attributes for things of its own, so each attribute
counts only in the form that the interface gives it. The rest of arena reads the traits instead.
"""

from typing import NamedTuple

from arena.games.base import Game, declared_teams
from arena.games.hosted import HostedGame
from arena.records.sides import Sides, sides_of

# A game's traits are cached in its `__dict__`, under a key that no attribute's name can equal.
_CACHE_KEY = "arena traits"


class Traits(NamedTuple):
    """These are the facts about a game that decide how it is refereed and ranked."""

    teams: Sides  # The seats of each team, or nothing if every seat plays for itself.
    sides: Sides  # The teams, or else each seat alone.
    ranks_by_points: bool  # Whether bots are ranked by mean points, and not by Elo.
    lists_moves: bool  # Whether states list their legal moves. If not, moves are free-form.
    has_chance: bool  # Whether states draw public luck in mid-game.
    plays_on: bool  # Whether a stand-in finishes the game of a seat that has made a fault.
    is_hosted: bool  # Whether the game runs its own loop.
    is_plain: bool  # Whether the referee's quick loop will do, provided that seats move in turn.

    @property
    def rank_by(self) -> str:
        """Return `points` or `elo`, as a league file spells the ranking."""
        return "points" if self.ranks_by_points else "elo"


def traits_of(game: Game) -> Traits:
    """Return a game's traits, which are worked out the first time that they are asked for."""
    traits: Traits | None = game.__dict__.get(_CACHE_KEY)
    return traits or fix_traits(game, declared_teams(game))


def fix_traits(game: Game, teams: Sides) -> Traits:
    """Work out and cache a game's traits, taking `teams` in place of those that it declares.

    The two differ for results that were stored before arena knew of the game's teams.
    """
    sides = sides_of(teams, game.players)
    has_one_side = len(sides) == 1
    is_hosted = isinstance(game, HostedGame)
    lists_moves = game.lists_moves is not False and not is_hosted  # There each request decides.
    has_chance = game.has_chance is True
    plays_on = game.plays_on is True
    traits = game.__dict__[_CACHE_KEY] = Traits(
        teams=teams,
        sides=sides,
        ranks_by_points=game.rank_by == "points" or has_one_side,
        lists_moves=lists_moves,
        has_chance=has_chance,
        plays_on=plays_on,
        is_hosted=is_hosted,
        is_plain=lists_moves and not (teams or has_chance or plays_on or has_one_side),
    )
    return traits
