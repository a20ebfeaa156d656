"""This adapter makes a hosted game of a folder with a `game.yaml`."""

from typing import ClassVar

from arena.games.hooks import Hooks, hooks_for
from arena.games.hosted import Host, HostedGame, NoRandomMove
from arena.games.options import Option
from arena.games.outcome import Outcome
from arena.games.referees.description import Description
from arena.games.referees.files import description_in
from arena.records.time_control import REFEREES_TIME, TimeControl


class RefereeGame(HostedGame):
    """This game is run by a program of the organiser's, which starts and times the bots itself."""

    description: ClassVar[Description]

    def run(self, host: Host) -> Outcome:
        """Raise NoRandomMove. The referee needs real bots, and a `ProgramPlay` gives it those."""
        raise NoRandomMove


@hooks_for(RefereeGame)
class RefereeHooks(Hooks):
    """These hooks say that arena's own clocks do not apply."""

    keeps_clocks = True

    def time_control(self) -> TimeControl:
        """Return the control that stands for the referee's own."""
        return REFEREES_TIME


def game_class(source: bytes) -> type[RefereeGame]:
    """Return the class of the game whose folder has this index."""
    description = description_in(source)
    members = {
        "__doc__": "A game with a referee of its own.",
        "description": description,
        "name": description.name,
        "seats": description.seats,
        "lowest_points": description.lowest_points,
        "options": {name: Option(default) for name, default in description.options},
    }
    if description.rank_by:
        members["rank_by"] = description.rank_by
    return type("Referee", (RefereeGame,), members)
