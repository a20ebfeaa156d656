"""A ladder is a league that changes while it is played. This module gives out its rounds."""

from collections.abc import Callable, Iterator
from time import monotonic

from arena.config.book import Book
from arena.config.league import League
from arena.formats.adaptive import Adaptive
from arena.formats.base import Bots
from arena.records.games import GameRecord
from arena.records.tables import Table
from arena.results.counted import CountedTable, counted_tables
from arena.results.unfinished import unfinished
from arena.runner.copies import BotCopies
from arena.runner.division_run import DivisionRun, games_by_table
from arena.runner.league import LeagueRounds
from arena.runner.source import RoundSource
from arena.runner.turns import Due, Turns
from arena.store.writer import Writer

_SECONDS_BETWEEN_CHORES = 0.1
_SECONDS_BETWEEN_NEWS = 0.3
# A large league is slow to look at and to plan, and workers run dry meanwhile. So the next look
# waits for some times as long as the last one took, up to a limit.
_REST_TO_WORK_RATIO = 4
_LONGEST_REST_SECONDS = 3
# Once more bots than this have been replaced, the play ends, so that their old copies can go.
_MOST_REPLACED = 200


def _awaits_only_placements(run: DivisionRun, stored: dict[Bots, int]) -> bool:
    """Tell whether a division's next wave is due. A stream of uploads must not put it off."""
    format = run.format
    return isinstance(format, Adaptive) and format.has_budget_left and format.is_wave_played(stored)


class LadderRounds(RoundSource):
    """This source supplies its `turns` with the tables that lack games, as the league changes.

    `news` returns the league if it has changed since the last call, and otherwise None.
    `rounds_of` makes a league's source, and `must_stop` says whether to end the play early.
    """

    turns: Turns

    def __init__(
        self,
        league: League,
        rounds_of: Callable[[League], LeagueRounds],
        news: Callable[[], League | None],
        must_stop: Callable[[], bool],
        store: Writer,
        copies: BotCopies,
    ) -> None:
        self._rounds_of = rounds_of
        self._news = news
        self._must_stop = must_stop
        self._store = store
        self._copies = copies
        self._league = self._rounds_of(league)
        self._is_prepared = False
        self._is_done = False
        self._has_changed = False  # The league has changed since the turns were loaded.
        self._chores_due_at = self._news_due_at = 0.0
        self._bots_replaced = 0
        self.turns = Turns(store.missing, self.wants)

    def prepare(self) -> None:
        """Copy and try the league's bots, and store its manifest. A second call does nothing."""
        if not self._is_prepared:
            self._league.prepare()
            self._is_prepared = True
            self._news_due_at = monotonic() + _SECONDS_BETWEEN_NEWS

    @property
    def is_held_back(self) -> bool:
        """Tell whether games are missing that a budget or an outage keeps from being played."""
        return bool(self._league.held_back())

    def refresh(self, is_busy: Callable[[str], bool]) -> bool:
        """Look for a change in the league now and then, and return whether there was one."""
        if self._is_done or monotonic() < self._chores_due_at:
            return False
        if self._must_stop():
            self.is_over = True
            return False
        started = monotonic()
        self._chores_due_at = started + _SECONDS_BETWEEN_CHORES
        if started < self._news_due_at:
            return False
        if league := self._news():
            self._switch_to(league)
        rest = min(_LONGEST_REST_SECONDS, (monotonic() - started) * _REST_TO_WORK_RATIO)
        self._news_due_at = monotonic() + max(_SECONDS_BETWEEN_NEWS, rest)
        return bool(league)

    def _switch_to(self, league: League) -> None:
        """Go on with a changed league, without stopping the play for trials."""
        self._store.commit()
        self._bots_replaced += self._copies.forget_replaced()
        changed = self._rounds_of(league)
        changed.prepare(with_trials=False)
        self._league = changed
        self._has_changed = True
        self.is_over = self._bots_replaced > _MOST_REPLACED

    def rounds(self) -> Iterator[None]:
        """Load the turns at each stage and each change of the league, until nothing is left."""
        while True:
            self._has_changed = False
            self.turns.load(self._dues())
            yield None
            if not self._has_changed:
                self.turns.load([])  # Every game is in, so the store alone says what is missing.
                if not self._find_more():
                    self._is_done = True
                    return

    def _find_more(self) -> bool:
        """Return whether any games are missing, moving on to later stages if none are."""
        allowances = self._league.allowances
        if not all(allowances.is_barred(due.table) for due in self._dues()):
            return True
        runs = self._league.runs.values()
        # Every division must get its chance, so this may not stop at the first that has more.
        have_more = [run.schedule_next_stage(allowances.barred) for run in runs]
        return any(have_more) or self._league.open_stages()

    def _dues(self) -> list[Due]:
        """Return the tables that lack games, each with its least-played bot as its owner."""
        store, barred = self._store, self._league.allowances.barred
        store.commit()
        dues = []
        for name, run in self._league.runs.items():
            run.place_newcomers(barred)
            stored = self._stored_games(run)
            if _awaits_only_placements(run, stored) and run.schedule_next_stage(barred):
                run.place_newcomers(barred)
                stored = self._stored_games(run)
            dues += [
                Due(run.plan.table(bots), rounds, (name, owner), owners_games)
                for owner, owners_games, bots, rounds in unfinished(run.format, stored)
            ]
        return dues

    def _stored_games(self, run: DivisionRun) -> dict[Bots, int]:
        """Return the number of games that count at each of a division's tables."""
        counted = counted_tables(self._store, run.format)
        self._recall_paces(run, counted)
        return games_by_table(self._store, counted)

    def _recall_paces(self, run: DivisionRun, counted: list[CountedTable]) -> None:
        """Learn from a stored game how slow each bot is, unless this play has shown it."""
        paces = self.turns.paces
        for table, _ in counted:
            is_known = all(paces.knows(run.division.name, bot) for bot in table.bots)
            if not is_known and all(bot in run.plan.bots for bot in table.bots):
                for record in self._store.round(table, 0)[-1:]:
                    paces.note_game(run.plan.table(table.bots), record)

    def wants(self, table: Table) -> bool:
        """Return whether the league, as it stands, still has this table's terms and bots."""
        run = self._league.runs.get(table.terms.division)
        if not run or run.division.context != table.context:
            return False
        return all(bot.id in run.plan.bots and bot.name in run.playing for bot in table.bots)

    def book_of(self, table: Table) -> Book | None:
        return self._league.book_of(table)

    def take(self, table: Table, records: list[GameRecord]) -> None:
        if self.wants(table):
            self._league.take(table, records)
