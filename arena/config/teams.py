"""This reader puts a game's seats into the teams that a division lists by name."""

from arena.common.document import Node
from arena.common.fields import Fields, text_of
from arena.common.text import listed, unknown
from arena.games.hooks import hooks_of
from arena.games.spec import load_game
from arena.records.sides import as_teams
from arena.records.terms import GameSpec


def with_teams(fields: Fields, spec: GameSpec) -> GameSpec:
    """Return the game with the division's `teams`, or as it is if they are absent or wrong."""
    if not fields.items("teams"):
        return spec
    game = load_game(spec)
    if not hooks_of(game).takes_teams:
        if fields.sets("teams"):  # The other divisions may be the ones that it is meant for.
            fields.complain("teams", f"only a PettingZoo game takes them, and {spec.name} is none")
        return spec
    try:
        seats = _seats_of(list(map(_names_in, fields.items("teams"))), list(game.seat_names))
    except ValueError as error:
        fields.complain("teams", str(error))
        return spec
    # The order in which teams are typed must not change a game's identity.
    spec = spec._replace(teams=as_teams(sorted(map(sorted, seats)), spec.players))
    return spec._replace(rank_by="points") if spec.has_one_side else spec


def _names_in(team: Node) -> list[str]:
    """Return the names in one team, which is a list or text with commas."""
    members = team.value if isinstance(team.value, list) else [team]
    return [name.strip() for member in members for name in text_of(member).split(",")]


def _seats_of(teams: list[list[str]], seat_names: list[str]) -> list[list[int]]:
    """Return each team's seats. Raise ValueError unless every seat is in exactly one."""
    names = [name for team in teams for name in team]
    for name in names:
        if name not in seat_names:
            raise ValueError(unknown("agent", name, seat_names))
        if names.count(name) > 1:
            raise ValueError(f"{name} is listed twice")
    if missing := [name for name in seat_names if name not in names]:
        raise ValueError(f"every agent needs a team, and none has {listed(missing)}")
    if not all(teams):
        raise ValueError("a team is empty")
    return [list(map(seat_names.index, team)) for team in teams]
