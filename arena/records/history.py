"""These records remember what earlier runs played, so that a run can say what has changed."""

from typing import Literal, NamedTuple

from arena.records.terms import Value


class Keep(NamedTuple):
    """A keep is the user's word that a change to a bot or a game does not affect play.

    From then on, the changed version is hashed as the one that the stored games were played by.
    """

    kind: Literal["bot", "game"]
    name: str
    version: str  # The changed bot's own version, or the changed game's own revision.
    counts_as: str
    time: float  # When the user said so, in seconds since the epoch.
    # The options that the changed game has gained, with their defaults.
    added_rules: tuple[tuple[str, Value], ...] = ()


class BotHistory(NamedTuple):
    """This record says which version of a bot last played in one division."""

    division: str
    name: str
    version: str  # The version that its games are stored under.
    own_version: str  # The version of its files. It differs from `version` after a keep.
    # The version before its last change, unless that change was kept. `--keep` goes back to it.
    earlier_version: str = ""


class DivisionHistory(NamedTuple):
    """This record says under which terms a division last played."""

    name: str
    context: str
    # The context before the last change of the game, unless that change was kept.
    earlier_context: str = ""
    fresh_deals: str = ""  # The text that a closed ladder had added to the seed.


class History(NamedTuple):
    """The history of an output folder outlives its manifests, which know only the latest run."""

    keeps: tuple[Keep, ...] = ()  # The oldest comes first.
    bots: tuple[BotHistory, ...] = ()
    divisions: tuple[DivisionHistory, ...] = ()


class Finality(NamedTuple):
    """This record says whether an output folder's results may still change."""

    is_frozen: bool = False
    # When they were frozen, in seconds since the epoch. The first ladders did not store that.
    frozen_at: float | None = None
    reopened_at: float | None = None  # When they were last reopened, if they are not frozen.
    # True while a frozen ladder waits for an entrant who was given longer, or plays their games.
    has_extension: bool = False
    amended_at: float | None = None  # When a late upload last changed them, if they are frozen.

    @property
    def is_final(self) -> bool:
        return self.is_frozen and not self.has_extension
