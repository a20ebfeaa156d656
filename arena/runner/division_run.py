"""This module follows one division during play, and stores what is decided about it."""

from collections.abc import Callable, Collection, Iterator
from itertools import groupby
from math import comb

from arena.formats.adaptive import Adaptive
from arena.formats.base import Bots, Format
from arena.formats.event import Event
from arena.games.spec import load_game
from arena.records.bots import BotId
from arena.records.games import Problem
from arena.records.manifest import Division, Pick
from arena.records.tables import Table
from arena.results.counted import CountedTable, counted_tables, stored_format
from arena.results.games import Games
from arena.results.unfinished import unfinished
from arena.runner.division import DivisionPlan
from arena.runner.timeouts import TimeoutStreaks
from arena.store.writer import Writer
from arena.workers.process_cache import bots_at_hand

_ON_TRIAL = Problem("start", "is still being built or started")
_BARRED = Problem("start", "starts no games for now")


def _is_free_of(barred: Collection[str], bots: Bots) -> bool:
    return not any(bot.name in barred for bot in bots)


def games_by_table(store: Writer, counted: list[CountedTable]) -> dict[Bots, int]:
    """Return the number of stored games that count at each of these tables, by its bots."""
    counts = store.counts(counted)
    return {table.bots: games for (table, _), games in zip(counted, counts, strict=True)}


class DivisionRun:
    """A run keeps a division's plan up to date as games finish and bots are left out.

    Its methods take the names of the bots that are `barred`: those start no games for now, but
    stay in the division, and their stored games count.
    """

    def __init__(self, plan: DivisionPlan, store: Writer) -> None:
        self._store = store
        self.streaks = TimeoutStreaks(plan.timeouts)
        self._given_out: Format | None = None  # The format whose schedule `rounds` last yielded.
        self._on_trial: set[BotId] = set()
        self._follow(plan)

    def _follow(self, plan: DivisionPlan) -> None:
        """Make `plan` the one that is played."""
        self.plan = plan
        workload = plan.workload
        if self._on_trial:
            division = plan.division
            for bot in self._on_trial:
                division = division.leaving_out(bot.name, _ON_TRIAL)
            if isinstance(workload.format, Event):  # It would be drawn differently without them.
                division = division._replace(waits_for="its bots to start")
            workload = plan._replace(division=division).recounted(self._store).workload
        self.format = workload.format
        self.planned = workload.planned
        self.stored = workload.stored  # The league adds games to this as they finish.
        self.playing = {bot.name for bot in self.format.playing}

    def set_aside(self, on_trial: Collection[BotId]) -> None:
        """Play no game of the bots whose trials are under way. They stay in the division."""
        self._on_trial = set(on_trial)
        self._follow(self.plan)

    def _recount(self) -> None:
        """Commit the finished games, and work out again what the division calls for."""
        self._store.commit()
        self._follow(self.plan.recounted(self._store))

    @property
    def division(self) -> Division:
        return self.plan.division

    @property
    def is_finished(self) -> bool:
        return not (self.division.waits_for or self._on_trial) and self.stored >= self.planned

    def leave_out(self, bot: BotId, problem: Problem) -> None:
        """Take a bot out of the division. Its games stay in the store, but stop counting."""
        self.plan = self.plan._replace(division=self.division.leaving_out(bot.name, problem))
        self._recount()

    def forget(self, bot: BotId) -> None:
        """Delete a bot's games and its streak of timeouts, so that it plays them again."""
        self._store.forget(self.division.context, bot)
        self.streaks.timeouts.pop(bot, None)
        self._recount()

    def rounds(self, barred: Callable[[], Collection[str]]) -> Iterator[tuple[Table, range]]:
        """Yield the rounds that the format calls for so far, stored or not."""
        format = self._given_out = self.format
        at_hand = bots_at_hand(load_game(self.division.terms.game))
        if not self.planned:
            return
        for _, block in groupby(format.schedule(at_hand), lambda item: item[1].start):
            is_playable = False
            for bots, rounds in block:
                if format is not self.format:  # A bot was left out, so other rounds may count.
                    return
                if not barred() or _is_free_of(barred(), bots):
                    is_playable = True
                    yield self.plan.table(bots), rounds
            if not is_playable:  # Later blocks have the same tables, and may be very many.
                return

    def has_games_without(self, barred: Collection[str]) -> bool:
        """Tell whether any of the games that the division lacks can be played."""
        if self.stored >= self.planned or self.playing.isdisjoint(barred):
            return self.stored < self.planned
        stored = games_by_table(self._store, counted_tables(self._store, self.format))
        lacking = unfinished(self.format, stored)
        return any(_is_free_of(barred, one.bots) for one in lacking) or bool(
            self._next_picks(barred)
        )

    def advance(self, barred: Collection[str] = ()) -> bool:
        """Move on once all of `rounds` have been played, and return whether there are more."""
        if self._given_out is self.format:
            return self.schedule_next_stage(barred)
        self._recount()
        return not self.is_finished

    def schedule_next_stage(self, barred: Collection[str] = ()) -> bool:
        """Let a staged format choose further rounds, and return whether it did.

        Call this once all that is scheduled has been played. Picks are stored before they are
        played, so that a run that is stopped goes on with the same ones.
        """
        if not (self.format.is_staged and self.planned):
            return False
        # The budget that a bot has spent would go to others while it is set aside.
        if any(self._on_trial.intersection(pick.bots) for pick in self.plan.workload.format.picks):
            return False
        self._store.commit()
        if picks := self._next_picks(barred):
            self._store.add_picks([(self.plan.table(pick.bots), pick.rounds) for pick in picks])
        scheduled = list(self.format.schedule(1))
        self._recount()
        return list(self.format.schedule(1)) != scheduled

    def _next_picks(self, barred: Collection[str]) -> list[Pick]:
        """Return the format's next picks. Barred bots get none, and keep their share for later."""
        format, division = self.format, self.format.division
        if self.playing.isdisjoint(barred):
            return format.next_picks(Games(self._store, format).rounds)
        for name in barred:
            division = division.leaving_out(name, _BARRED)
        rest = stored_format(self._store, division)
        if not (isinstance(format, Adaptive) and isinstance(rest, Adaptive)) or rest.obstacle():
            return []
        planned, places = format.planned_rounds(), division.places
        share = planned * comb(len(rest.playing), places) // comb(len(format.playing), places)
        room = min(share - rest.rounds_picked, planned - format.rounds_picked)
        picks = []
        for bots, rounds in rest.next_picks(Games(self._store, rest).rounds) if room > 0 else ():
            if room > 0:
                picks.append(Pick(bots, min(rounds, room)))
            room -= rounds
        return picks

    def _adaptive_of_ladder(self) -> Adaptive | None:
        """Return the format, with the bots on trial, if it is adaptive and takes newcomers."""
        format, division = self.plan.workload.format, self.division
        takes_newcomers = not (division.sources or division.at)
        return format if takes_newcomers and isinstance(format, Adaptive) else None

    @property
    def lacks_placements(self) -> bool:
        """Tell whether a ladder owes games to a bot that is not set aside."""
        format = self._adaptive_of_ladder()
        return bool(format and format.rounds_to_place(self.format.playing))

    def place_newcomers(self, barred: Collection[str] = ()) -> None:
        """Give games at once to the bots that lack them in a ladder's adaptive division."""
        ready = {bot for bot in self.format.playing if bot.name not in barred}
        if (format := self._adaptive_of_ladder()) and format.rounds_to_place(ready):
            picks = format.placements(Games(self._store, format).rounds, ready)
            tables = [(self.plan.table(pick.bots), pick.rounds) for pick in picks]
            self._store.add_picks(tables, as_placements=True)
            self._recount()
