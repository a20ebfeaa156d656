"""This module works out which stored games are about to stop counting, and says why."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from arena.common.text import counted, listed
from arena.formats import format_of
from arena.formats.adaptive import Adaptive
from arena.formats.event import Event
from arena.formats.versus import Versus
from arena.process.system import quote
from arena.records.manifest import Division, Manifest
from arena.results.counted import counted_tables, stored_format
from arena.runner.changes import Change, change_of_bot, changes_between, changes_of_terms
from arena.runner.versions import Versions
from arena.store.reader import Store

_MOST_CAUSES = 8
GamesByTable = Mapping[str, int]  # A number of stored games for each table's key.


class Loss(NamedTuple):
    """A loss is the stored games of one division that stop counting. They are never deleted."""

    division: str
    games: int
    changes: Sequence[Change]
    # False if games that are still to be played decide how many of these count again.
    is_certain: bool = True

    @property
    def names_to_keep(self) -> list[str]:
        """Return the bots and games for which `--keep` would let stored games go on counting."""
        return list(dict.fromkeys(change.to_keep for change in self.changes if change.to_keep))

    @property
    def explanation(self) -> str:
        """Say how many games stop counting, and why."""
        return self.told_with("stops" if self.games == 1 else "stop")

    def told_with(self, verb: str) -> str:
        """Give the explanation with this form of the verb "stop"."""
        # A changed harness is one cause, however many bots it runs.
        causes = list(dict.fromkeys(change.text for change in self.changes))
        if len(causes) > _MOST_CAUSES:
            causes[_MOST_CAUSES:] = [f"there are {len(causes) - _MOST_CAUSES:,} more such changes"]
        games = counted(self.games, "stored game")
        if not self.is_certain:
            games = f"up to {games}"
        return f"{self.division}: {games} {verb} counting, because {listed(causes)}"

    @property
    def advice(self) -> str:
        """Say how a user at the terminal can keep the games."""
        edits = [change for change in self.changes if change.can_be_undone]
        if not edits:
            return "They stay stored."
        if not (names := self.names_to_keep):
            return "They stay stored, and count again if that is changed back."
        flags = " ".join(quote("--keep", name) for name in names[:_MOST_CAUSES])
        flags += " ..." if len(names) > _MOST_CAUSES else ""
        advice = f"If that does not affect play, keep them: run the command again with {flags}"
        if all(change.to_keep for change in edits):
            return advice
        return f"{advice}, and change the rest back."

    def __str__(self) -> str:
        return f"{self.explanation}.\n  {self.advice}"


def counted_games(store: Store, division: Division, without: Collection[str] = ()) -> GamesByTable:
    """Return how many stored games count at each table that has none of the bots `without`."""
    tables = counted_tables(store, stored_format(store, division))
    return {
        table.key: games
        for (table, _), games in zip(tables, store.counts(tables), strict=True)
        if not any(bot.name in without for bot in table.bots)
    }


def games_lost(before: GamesByTable, after: GamesByTable) -> int:
    """Return how many of the games that counted `before` do not count `after`."""
    return sum(max(0, games - after.get(key, 0)) for key, games in before.items())


def losses_of(
    store: Store,
    previous: Manifest | None,
    divisions: Iterable[Division],
    versions: Versions,
    *,
    expected: Collection[str] = (),
) -> list[Loss]:
    """Return what each division of the `previous` run would lose if `divisions` took their place.

    `expected` names the bots whose owners know that their games go. Those games are passed over.
    """
    if not previous:
        return []
    by_name, losses = {division.name: division for division in divisions}, []
    for before in previous.divisions:
        after = by_name.get(before.name)
        if after == before:
            continue
        remaining = counted_games(store, after) if after else {}
        if games := games_lost(counted_games(store, before, without=expected), remaining):
            causes = _causes(before, after, versions, expected)
            # Going back to a version brings back its games, which push others out of the budget.
            if before.format == Adaptive.name and all(one.bot in expected for one in causes):
                continue
            losses.append(Loss(before.name, games, causes, is_certain=_is_settled(before, after)))
    return losses


def _is_settled(before: Division, after: Division | None) -> bool:
    """Tell whether it is already known which of the stored games `after` will call for.

    An event, or a stage that waits, may pair the same bots again once earlier games are played.
    """
    if not after or before.context != after.context:
        return True
    return not (after.waits_for or isinstance(format_of(after), Event))


def _causes(
    before: Division, after: Division | None, versions: Versions, expected: Collection[str]
) -> list[Change]:
    """Return the changes that can explain why some of a division's games stop counting."""
    if not after:
        return [Change("the league no longer has a division of that name")]
    changes = changes_between(before, after, versions)
    causes = [change for change in changes if not (change.only_adds or change.bot in expected)]
    if after.waits_for and before.at == after.at:
        causes.append(Change(f"it waits for {after.waits_for} again", can_be_undone=False))
    if after.format == Versus.name and not changes:
        return [Change("the test now ends sooner, under other bounds or another --max-games")]
    return causes or changes or [Change("the results that decide its pairings changed")]


def opponents_of(division: str) -> str:
    """Return the division under which a tuning's fixed opponent has its history.

    It needs one of its own, since it may have the same name as the bot that is tuned.
    """
    return f"{division} (--against)"


def loss_of_tuning(
    store: Store, previous: Manifest | None, resumed: Manifest, versions: Versions
) -> Loss | None:
    """Return what the `previous` tuning loses, once a new one has `resumed` as far as it can."""
    if not (previous and previous.tuning and resumed.tuning):
        return None
    before, after = previous.divisions[0], resumed.divisions[0]
    used = {key: range(start, stop) for key, start, stop in resumed.tuning.tables}
    games = 0
    for key, start, stop in previous.tuning.tables:
        if table := store.table(key):
            still = used.get(key, range(0))
            shared = range(max(start, still.start), min(stop, still.stop))
            games += store.count(table, range(start, stop)) - store.count(table, shared)
    if not previous.tuning.tables and previous.tuning.path[:2] != resumed.tuning.path[:2]:
        games, _ = previous.tuning.path[-1]  # The first tunings did not list their tables.
    if (before.context, before.playing) != (after.context, after.playing):
        games += sum(counted_games(store, before).values())
    if not games:
        return None
    changes = list(changes_of_terms(before, after, versions))
    for group in (after.name, opponents_of(after.name)):
        changes += [change_of_bot(group, name, versions) for name in versions.changed_bots(group)]
    if previous.tuning.parameters != resumed.tuning.parameters:
        changes.append(Change("--param changed"))
    return Loss(before.name, games, changes or [Change("the bot, --against or --games changed")])
