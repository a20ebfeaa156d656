"""A league that changes while it is played, as a source of rounds."""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from itertools import count, cycle
from time import monotonic

from arena.common.observer import Observer
from arena.config.book import Book
from arena.config.league import League
from arena.records.games import GameRecord
from arena.records.terms import Table
from arena.results.counted import counted_tables
from arena.results.unfinished import Unfinished, unfinished
from arena.runner.copies import BotCopies
from arena.runner.league import LeagueRounds, Tried
from arena.runner.runner import Runner
from arena.runner.source import RoundSource

_LOOK_EVERY = 0.3
_TURN_SECONDS = 1.0
_LEAST_GAME_SECONDS = 0.002
_MOST_REPLACED = 200  # Then the play ends, and the old copies go with it.

Owner = tuple[str, str]  # A division, and a bot's name.


class LadderRounds(RoundSource):
    """Every other turn goes to the bot with the fewest games, so that a new one is ranked soon.
    The rest go round all that lack games, so that nobody can starve the others by uploading."""

    lookahead = 1

    def __init__(
        self,
        league: League,
        news: Callable[[], League | None],
        runner: Runner,
        copies: BotCopies,
        tried: Tried,
        observer: Observer,
    ) -> None:
        """`news` gives the league if it has changed."""
        self._news, self._runner, self._copies, self._tried = news, runner, copies, tried
        self._observer = observer
        self._league = LeagueRounds(league, runner, copies, observer, (), tried)
        self._has_changed, self._replaced, self._looked = False, 0, monotonic()
        self._given: dict[str, int] = {}  # By table: the rounds that are played or under way.
        self._pace: dict[Owner, float] = {}
        self._last_turn: Counter[Owner] = Counter()
        self._turns, self._is_done = count(1), False

    def refresh(self, is_busy: Callable[[str], bool]) -> bool:
        if self._is_done or monotonic() < self._looked + _LOOK_EVERY:
            return False
        if league := self._news():
            self._runner.store.commit()
            self._replaced += self._copies.forget_replaced()
            self._league = LeagueRounds(
                league, self._runner, self._copies, self._observer, (), self._tried, may_try=False
            )
            self._has_changed, self.is_over = True, self._replaced > _MOST_REPLACED
        self._looked = monotonic()
        return bool(league)

    def _waiting(self) -> dict[Owner, deque[Unfinished]]:
        waiting: dict[Owner, deque[Unfinished]] = {}
        (store := self._runner.store).commit()
        for name, run in self._league.runs.items():
            counted = counted_tables(store, run.format)
            stored = {one.table.bots: store.count(*one) for one in counted}
            for one in unfinished(run.format, stored):
                waiting.setdefault((name, one.owner), deque()).append(one)
        return waiting

    def rounds(self) -> Iterator[tuple[Table, range] | None]:
        while True:
            self._has_changed = False
            for turn in self._in_turns(self._waiting()):
                yield turn
                if self._has_changed:
                    break
            else:
                yield None
            if not self._has_changed:
                self._given.clear()
                runs = self._league.runs.values()
                if not (
                    self._waiting()
                    or sum(run.pick_more() for run in runs)
                    or self._league.open_stages()
                ):
                    self._is_done = True
                    return

    def _in_turns(self, waiting: dict[Owner, deque[Unfinished]]) -> Iterator[tuple[Table, range]]:
        games = {owner: tables[0].owners_games for owner, tables in waiting.items()}
        orders = cycle((games, self._last_turn))
        while waiting:
            owner = min(waiting, key=next(orders).__getitem__)
            wanted = (tables := waiting[owner]).popleft()
            table = self._league.runs[owner[0]].table(wanted.bots)
            if rounds := self._next_rounds(table, wanted.rounds):
                self._given[table.key] = rounds.stop
                self._last_turn[owner] = next(self._turns)
                games[owner] += len(rounds) * len(table.bots)
                tables.extend([wanted] * (rounds.stop < wanted.rounds))
                yield table, rounds
            if not tables:
                del waiting[owner]

    def _next_rounds(self, table: Table, due: int) -> range:
        """About a second's worth, or one."""
        places, division = len(table.bots), table.terms.division
        missing = self._runner.store.missing(table, range(self._given.get(table.key, 0), due))
        if not (missing.numbers and self.wants(table)):
            return range(0)
        known = [pace for bot in table.bots if (pace := self._pace.get((division, bot.name)))]
        size = max(1, int(_TURN_SECONDS / max(known, default=_TURN_SECONDS) / places))
        first = missing.numbers[0] // places
        return range(first, min(due, first + size))

    def wants(self, table: Table) -> bool:
        run = self._league.runs.get(table.terms.division)
        if not run or run.division.context != table.context:
            return False
        return all(bot.id in run.bots and bot.name in run.playing for bot in table.bots)

    def book_of(self, table: Table) -> Book | None:
        return self._league.book_of(table)

    def take(self, table: Table, records: list[GameRecord]) -> None:
        seconds = sum(one for one in records[-1].seconds if one > 0) + _LEAST_GAME_SECONDS
        for bot in table.bots:
            self._pace[table.terms.division, bot.name] = seconds
        if self.wants(table):
            self._league.take(table, records)
