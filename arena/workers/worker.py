"""Doing jobs in a worker: trying bots, and playing batches of games."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from time import monotonic

from arena.common.errors import ArenaError, MachineError
from arena.games.blame import blaming
from arena.games.hooks import hooks_of
from arena.games.spec import load_game
from arena.games.traits import traits_of
from arena.players.bot import BotPlayer
from arena.players.player import Absentee, Player
from arena.players.starter import BotStarter
from arena.process.launcher import Launcher
from arena.records.games import BotError, Fault, GameRecord
from arena.records.terms import Hosting, Lines, Table
from arena.referee.deal import GamePlan, plan_games
from arena.referee.referee import Referee
from arena.workers.jobs import Batch, Job, Played, Reply, Trial
from arena.workers.process_cache import ProcessCache, processes_for_a_place

LOG_BUDGET = 10 * 2**20  # For one bot on one worker in one run. Faults keep their output anyway.
BATCH_SECONDS = 1.0  # After this long, a batch's other games are left to whoever is free.
_LOG_NOT_KEPT = "[not kept: this bot's logs are over their cap]"
_REPORT_EVERY = 0.7
_LISTEN_EVERY = 0.05


class Stopped(BaseException):
    """The runner has gone, or wants no more."""


class Worker:
    def __init__(
        self,
        launcher: Launcher,
        copies: Path,
        hosting: Hosting,
        send: Callable[[Reply], None],
        should_stop: Callable[[], bool],
    ) -> None:
        self.processes = ProcessCache(BotStarter(launcher, copies, self._while_waiting), hosting)
        self._sandboxed = launcher.sandboxed
        self._logged: Counter[str] = Counter()
        self._send = send
        self._should_stop = should_stop
        self._warnings = launcher.warnings
        self._unsent: dict[int, list[GameRecord]] = defaultdict(list)  # By index in the batch.
        self._seconds: dict[int, float] = defaultdict(float)
        self._report_by = self._listen_by = 0.0

    def do(self, job: Job) -> None:
        """Do `job` and send its replies. Finished games are sent whatever goes wrong."""
        self._report_by = monotonic() + _REPORT_EVERY
        ending = Reply(final=True, failure="a worker was stopped")
        try:
            ending = self._try(job) if isinstance(job, Trial) else self._play_batch(job)
        except (MachineError, OSError) as error:
            self.processes.clear()  # These games will be played again, by bots that never saw them.
            ending = Reply(final=True, failure=str(error))
        except ArenaError as error:
            ending = Reply(final=True, error=error)
        finally:
            self._report(ending)

    def _while_waiting(self) -> None:
        now = monotonic()
        self.processes.patrol()
        if now > self._listen_by:
            self._listen_by = now + _LISTEN_EVERY
            if self._should_stop():
                raise Stopped
            if now > self._report_by and self._unsent:
                self._report(Reply(final=False))

    def _report(self, reply: Reply) -> None:
        played = tuple(
            Played(index, records, self._seconds[index]) for index, records in self._unsent.items()
        )
        self._unsent.clear()
        self._seconds.clear()
        warnings = self._warnings + [
            f"{name} computes out of turn, so it is stopped between its turns"
            for name in self.processes.ponderers
        ]
        self._send(reply._replace(played=played, warnings=tuple(warnings)))
        self._report_by = monotonic() + _REPORT_EVERY

    def _try(self, trial: Trial) -> Reply:
        try:
            self.processes.try_bot(
                trial.bot, trial.terms, rebuild=trial.rebuild, rotation=trial.rotation
            )
        except BotError as error:
            return Reply(final=True, unfit=error.problem)
        return Reply(final=True)

    def _play_batch(self, batch: Batch) -> Reply:
        seconds_left = BATCH_SECONDS
        self.processes.trim()
        for index, (table, numbers) in enumerate(batch.ranges):
            with blaming(table.terms.game.name, OSError):
                for record, seconds in self._play(
                    table, numbers, batch.lines[index] if batch.lines else None
                ):
                    self._unsent[index].append(record)
                    self._seconds[index] += seconds
                    if (seconds_left := seconds_left - seconds) <= 0:
                        return Reply(final=True)
        return Reply(final=True)

    def _play(
        self, table: Table, numbers: Sequence[int], lines: Lines | None
    ) -> Iterator[tuple[GameRecord, float]]:
        """Each game, with the seconds that it took."""
        game, cache, places = load_game(table.terms.game), self.processes, len(table.bots)
        referee = Referee(game, self._sandboxed, table.terms.adjudicate)
        cache.use_table(table)
        rotations = processes_for_a_place(table.terms)
        if rotations > 1 and (places * game.players > cache.capacity or cache.short_of_memory):
            numbers = sorted(numbers, key=lambda number: number % places)  # By rotation.
        for plan in plan_games(game, table, numbers, lines):
            asked = monotonic()
            players = cache.players(plan.seating, plan.number % rotations)
            started = monotonic()
            if cache.has_absentees:
                started = asked  # Or one that never starts would hold up its worker unseen.
                record = self._without_absentees(referee, plan, players)
                players = [player for player in players if isinstance(player, BotPlayer)]
                cache.drop_failed()
            else:
                record = referee.play(plan, players)
            for player in players:
                if player.log.kept or player.dialect:  # type: ignore[union-attr]
                    record = self._with_notes(record, players)  # type: ignore[arg-type]
                    break
            if record.faults or hooks_of(game).asks_for_opinions:
                # Or a bot that is slow to load and quick to fail would seem a quick one.
                started -= sum(
                    one.startup for one in players if isinstance(one, BotPlayer) and one.failed
                )
                cache.drop_failed()
            yield record, monotonic() - started

    @staticmethod
    def _without_absentees(
        referee: Referee, plan: GamePlan, players: Sequence[Player]
    ) -> GameRecord:
        if traits_of(referee.game).plays_on:
            return referee.play(plan, players)
        for seat, player in enumerate(players):
            player.seat = seat
        return referee.unplayed(
            plan, [Fault(one.seat, one.problem, 0) for one in players if isinstance(one, Absentee)]
        )

    def _with_notes(self, record: GameRecord, players: Sequence[BotPlayer]) -> GameRecord:
        logs, dialects = {}, {}
        for player in players:
            if player.log.kept and (log := player.log.take()):
                spent = self._logged[player.bot.name] > LOG_BUDGET
                self._logged[player.bot.name] += len(log)
                logs[player.seat] = _LOG_NOT_KEPT if spent else log
            if player.dialect:
                dialects[player.seat] = player.dialect
        return record._replace(logs=logs, dialects=dialects)
