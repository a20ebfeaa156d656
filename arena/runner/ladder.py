"""A ladder is a league that changes while it is played. This module gives out its rounds."""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from itertools import count, cycle
from time import monotonic

from arena.config.book import Book
from arena.config.league import League
from arena.records.games import GameRecord
from arena.records.terms import Table
from arena.results.counted import counted_tables
from arena.results.unfinished import Unfinished, unfinished
from arena.runner.copies import BotCopies
from arena.runner.league import LeagueRounds
from arena.runner.source import RoundSource
from arena.store.writer import Writer

_SECONDS_BETWEEN_NEWS = 0.3
_TURN_SECONDS = 1.0
_GAME_OVERHEAD_SECONDS = 0.002  # What a game is taken to cost beyond its bots' thinking.
# Once more bots than this have been replaced, the play ends, so that their old copies can go.
_MOST_REPLACED = 200

BotKey = tuple[str, str]  # A division's name and a bot's.
Queues = dict[BotKey, deque[Unfinished]]  # The unfinished tables that each bot's turns go to.


class LadderRounds(RoundSource):
    """This source shares the play between a ladder's bots, in turns of about a second.

    Every other turn goes to the bot with the fewest games, so that a new bot is ranked soon. The
    rest go to the bot that has waited longest, so that nobody can starve the others by uploading.
    `news` returns the league if it has changed since the last call, and otherwise None.
    `rounds_of` makes a league's source, and `must_stop` says whether to end the play early.
    """

    lookahead = 1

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
        self._has_changed = False  # The league has changed since the queues were made.
        self._news_checked_at = 0.0
        self._bots_replaced = 0
        self._given_out: dict[str, int] = {}  # How many rounds each table has had, by its key.
        self._seconds_a_game: dict[BotKey, float] = {}
        self._last_turn: Counter[BotKey] = Counter()  # The number of each bot's latest turn.
        self._turn_numbers = count(1)

    def prepare(self) -> None:
        """Copy and try the league's bots, and store its manifest. A second call does nothing."""
        if not self._is_prepared:
            self._league.prepare()
            self._is_prepared = True
            self._news_checked_at = monotonic()

    def refresh(self, is_busy: Callable[[str], bool]) -> bool:
        """Look for a change in the league now and then, and return whether there was one."""
        if self._is_done or monotonic() < self._news_checked_at + _SECONDS_BETWEEN_NEWS:
            return False
        if self._must_stop():
            self.is_over = True
            return False
        if league := self._news():
            self._switch_to(league)
        self._news_checked_at = monotonic()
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

    def rounds(self) -> Iterator[tuple[Table, range] | None]:
        """Yield turns until nothing is left to play, starting afresh when the league changes."""
        while True:
            self._has_changed = False
            for turn in self._take_turns(self._queues()):
                yield turn
                if self._has_changed:
                    break
            else:
                yield None
            if not self._has_changed:
                self._given_out.clear()
                if not self._find_more():
                    self._is_done = True
                    return

    def _find_more(self) -> bool:
        """Return whether any games are missing, moving on to later stages if none are."""
        if self._queues():
            return True
        # Every division must get its chance, so this may not stop at the first that has more.
        have_more = [run.schedule_next_stage() for run in self._league.runs.values()]
        return any(have_more) or self._league.open_stages()

    def _queues(self) -> Queues:
        """Return the tables that lack games, each queued under its least-played bot."""
        store = self._store
        store.commit()
        queues: Queues = {}
        for name, run in self._league.runs.items():
            counted = counted_tables(store, run.format)
            stored = {table.bots: store.count(table, rounds) for table, rounds in counted}
            for wanted in unfinished(run.format, stored):
                queues.setdefault((name, wanted.owner), deque()).append(wanted)
        return queues

    def _take_turns(self, queues: Queues) -> Iterator[tuple[Table, range]]:
        """Yield a few rounds of one table at a time, until `queues` is empty."""
        games_played = {bot: queue[0].owners_games for bot, queue in queues.items()}
        priorities = cycle((games_played, self._last_turn))  # In both, the lowest goes first.
        while queues:
            bot = min(queues, key=next(priorities).__getitem__)
            division, _ = bot
            queue = queues[bot]
            wanted = queue.popleft()
            table = self._league.runs[division].plan.table(wanted.bots)
            if rounds := self._next_rounds(table, wanted.rounds):
                self._given_out[table.key] = rounds.stop
                self._last_turn[bot] = next(self._turn_numbers)
                games_played[bot] += len(rounds) * len(table.bots)
                if rounds.stop < wanted.rounds:
                    queue.append(wanted)
                yield table, rounds
            if not queue:
                del queues[bot]

    def _next_rounds(self, table: Table, due: int) -> range:
        """Return the rounds for a table's next turn, out of the first `due`.

        A turn has about a second's worth and at least one round, unless the table needs none.
        """
        places, division = len(table.bots), table.terms.division
        missing = self._store.missing(table, range(self._given_out.get(table.key, 0), due))
        if not (missing.numbers and self.wants(table)):
            return range(0)
        paces = [self._seconds_a_game.get((division, bot.name)) for bot in table.bots]
        slowest = max(filter(None, paces), default=_TURN_SECONDS)
        size = max(1, int(_TURN_SECONDS / slowest / places))
        first = missing.numbers[0] // places
        return range(first, min(due, first + size))

    def wants(self, table: Table) -> bool:
        """Return whether the league, as it stands, still has this table's terms and bots."""
        run = self._league.runs.get(table.terms.division)
        if not run or run.division.context != table.context:
            return False
        return all(bot.id in run.plan.bots and bot.name in run.playing for bot in table.bots)

    def book_of(self, table: Table) -> Book | None:
        return self._league.book_of(table)

    def take(self, table: Table, records: list[GameRecord]) -> None:
        """Note how long the table's games take, and pass them on to the league."""
        # The comparison also leaves out the NaN of a move that a stand-in made.
        thinking = sum(seconds for seconds in records[-1].seconds if seconds > 0)
        for bot in table.bots:
            self._seconds_a_game[table.terms.division, bot.name] = thinking + _GAME_OVERHEAD_SECONDS
        if self.wants(table):
            self._league.take(table, records)
