"""Playing what a league's divisions lack, and storing it."""

from collections.abc import Iterator

from arena.games.spec import load_game
from arena.records.manifest import Division, Manifest, Member
from arena.records.played import GameRecord, Problem
from arena.records.terms import Bot, Stint, Table
from arena.results.counted import count_games, counted_tables
from arena.results.games import Games
from arena.schedule import formats
from arena.schedule.adaptive import choose_wave
from arena.schedule.identity import Context
from arena.store.writer import Writer
from arena.tasks.observer import Observer
from arena.tasks.strikes import HANGS, Strikes
from arena.workers.bench import bots_at_hand


class Contest:
    """One division during a run."""

    def __init__(
        self, store: Writer, context: Context, division: Division, bots: dict[Member, Bot]
    ) -> None:
        self._store = store
        self._context = context
        self.division = division
        self.bots = bots
        self.strikes = Strikes(store.strikes(context.key))
        self.recount()

    def recount(self) -> None:
        self.playing = {member.name for member in self.division.playing}
        self.planned = formats.planned_games(self.division)
        self.stored = count_games(self._store, self.division)

    def leave_out(self, member: Member, problem: Problem) -> None:
        self.division = self.division.leaving_out(member.name, problem)
        self._store.commit()
        self.recount()

    def stints(self) -> Iterator[Stint | None]:
        if self.division.format == "adaptive":
            yield from self._adaptive_stints()
            return
        at_hand = bots_at_hand(load_game(self.division.terms.game))
        for rounds in formats.round_blocks(self.division.rounds):
            if not self.planned:
                return
            for members in formats.fixed_tables(self.division, at_hand):
                yield from self._missing(members, rounds)

    def _table(self, members: tuple[Member, ...]) -> Table:
        return self._context.league_table(self.bots[member] for member in members)

    def _missing(self, members: tuple[Member, ...], rounds: range) -> Iterator[Stint]:
        stint = self._store.missing(self._table(members), rounds)
        if stint.slots:
            yield stint

    def _adaptive_stints(self) -> Iterator[Stint | None]:
        """A wave is stored before it is played, so that a stopped run goes on with the same."""
        while True:
            division = self.division
            for counted in counted_tables(self._store, division):
                yield from self._missing(counted.table.members, range(counted.rounds))
            yield None
            self._store.commit()
            if division is not self.division:  # A bot was left out, so other picks now count.
                continue
            played, budget = Games(self._store, division).rounds, formats.planned_rounds(division)
            if len(played.table) >= budget:
                return
            playing = sorted(division.playing)
            order = [playing.index(member) for member in division.playing]
            wave = choose_wave(played.renumbered(order), division.players, budget)
            picks = [(self._table(tuple(playing[bot] for bot in bots)), n) for bots, n in wave]
            self._store.add_picks(division.context, picks)


class Season:
    """The campaign of a league run."""

    def __init__(
        self, store: Writer, manifest: Manifest, contests: list[Contest], observer: Observer
    ) -> None:
        self._store = store
        self._manifest = manifest
        self._contests = {contest.division.name: contest for contest in contests}
        self._observer = observer

    def save_manifest(self) -> None:
        divisions = tuple(contest.division for contest in self._contests.values())
        self._store.save_manifest(self._manifest._replace(divisions=divisions))

    def stints(self) -> Iterator[Stint | None]:
        for contest in self._contests.values():
            if contest.stored < contest.planned:
                self._show(contest)
                yield from contest.stints()

    def wants(self, table: Table) -> bool:
        playing = self._contests[table.terms.division].playing
        return all(bot.name in playing for bot in table.bots)

    def take(self, table: Table, records: list[GameRecord]) -> None:
        contest = self._contests[table.terms.division]
        context, strikes = contest.division.context, contest.strikes
        self._store.add(context, table, records)
        contest.stored += len(records) if self.wants(table) else 0
        for member in strikes.count(list(map(Member.of, table.bots)), records):
            self._store.set_strikes(context, member, strikes.timeouts.get(member, 0))
            if strikes.is_out(member):
                contest.leave_out(member, HANGS)
                self.save_manifest()
                self._observer.warn(f"{contest.division.name}: {member.name} {HANGS.cause}")
        self._show(contest)

    def tick(self) -> bool:
        self._store.commit_if_due()
        return True

    def _show(self, contest: Contest) -> None:
        self._observer.progress(contest.division.name, contest.stored, contest.planned)
