"""A worker does the runner's jobs: it gives bots their trials, and plays batches of games."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from time import perf_counter

from arena.common.errors import ArenaError, MachineError, Outage
from arena.games.blame import blaming
from arena.games.hooks import hooks_of
from arena.games.spec import load_game
from arena.games.traits import traits_of
from arena.players.bot import ReadyBot
from arena.players.remarks import with_remarks
from arena.players.starter import BotStarter
from arena.players.uci_sizes import sizes_of
from arena.process.build import BuildGone
from arena.process.launcher import Launcher
from arena.process.stopwatch import game_has_network
from arena.records.bots import Hosting
from arena.records.games import BotError, GameRecord
from arena.records.tables import Lines, Table
from arena.referee.deal import plan_games
from arena.referee.referee import Referee
from arena.workers.jobs import Batch, Job, Played, Reply, Trial
from arena.workers.process_cache import ProcessCache, processes_for_a_place
from arena.workers.rehearsal import try_apart

# The characters of log that are kept of one bot, on one worker, in one run. A fault keeps the
# bot's output all the same.
LOG_BUDGET = 10 * 2**20
BATCH_SECONDS = 1.0  # After this long, a batch's other games are left to whoever is free.
_LOG_NOT_KEPT = "[not kept: this bot's logs are over their cap]"
_REPORT_EVERY = 0.7  # Seconds between replies with finished games.
_LISTEN_EVERY = 0.05  # Seconds between checks for an order to stop.


class Stopped(BaseException):
    """The runner has gone, or wants no more."""


class Worker:
    """A worker does one job at a time. It replies through `send`, and heeds `should_stop`.

    It tells `use_cores` how many cores a division's games get, before it starts their bots.
    """

    def __init__(
        self,
        launcher: Launcher,
        copies: Path,
        hosting: Hosting,
        send: Callable[[Reply], None],
        should_stop: Callable[[], bool],
        use_cores: Callable[[int], None] = lambda _: None,
    ) -> None:
        self._warnings = list(launcher.warnings)
        self._warnings_sent = 0
        # The bot, the counter and the amount of each unsent count. Any thread may add one.
        self._spent: deque[tuple[str, str, float]] = deque()
        self._starter = BotStarter(
            launcher,
            copies,
            self._while_waiting,
            self._warnings.append,
            engine_log=hosting.engine_log,
            spend=lambda *count: self._spent.append(count),
        )
        self.processes = ProcessCache(self._starter, hosting)
        self._sandboxed = launcher.sandboxed
        self._logged: Counter[str] = Counter()  # The characters logged, by bot.
        self._send = send
        self._should_stop = should_stop
        self._use_cores = use_cores
        # The unsent games and the seconds that they took, by their range's index in the batch.
        self._unsent: dict[int, list[GameRecord]] = defaultdict(list)
        self._seconds: dict[int, float] = defaultdict(float)
        self._report_by = self._listen_by = 0.0

    def do(self, job: Job) -> None:
        """Do `job` and send its replies. Finished games are sent whatever goes wrong."""
        self._report_by = perf_counter() + _REPORT_EVERY
        last_reply = Reply(final=True, failure="a worker was stopped")
        try:
            last_reply = self._run_trial(job) if isinstance(job, Trial) else self._play_batch(job)
            if last_reply.unfit and isinstance(job, Trial):
                self._starter.require_builds([job.bot])
        except BuildGone as error:  # A batch just ends early, since this is no sign of trouble.
            self.processes.clear()
            last_reply = Reply(final=True, failure=str(error) if isinstance(job, Trial) else None)
        except (MachineError, OSError) as error:
            self.processes.clear()  # These games will be played again, by bots that never saw them.
            last_reply = Reply(final=True, failure=str(error))
        except Outage as error:
            self.processes.clear()  # The bots are in the middle of a game that will not be stored.
            last_reply = Reply(final=True, error=error)
        except ArenaError as error:
            last_reply = Reply(final=True, error=error)
        finally:
            game_has_network.set(False)
            self._report(last_reply)

    def _while_waiting(self) -> None:
        """Watch the idle bots, heed an order to stop, and send news that has waited too long."""
        now = perf_counter()
        self.processes.patrol()
        if now > self._listen_by:
            self._listen_by = now + _LISTEN_EVERY
            if self._should_stop():
                raise Stopped
            has_news = self._unsent or self._spent or len(self._warnings) > self._warnings_sent
            if now > self._report_by and has_news:
                self._report(Reply(final=False))

    def _report(self, reply: Reply) -> None:
        """Send `reply`, with the unsent games and counts, and all warnings added."""
        played = tuple(
            Played(index, records, self._seconds[index]) for index, records in self._unsent.items()
        )
        self._unsent.clear()
        self._seconds.clear()
        self._warnings_sent = len(self._warnings)
        warnings = self._warnings + [
            f"{name} computes out of turn, so it is stopped between its turns"
            for name in self.processes.ponderers
        ]
        self._send(
            reply._replace(played=played, warnings=tuple(warnings), spent=self._take_spent())
        )
        self._report_by = perf_counter() + _REPORT_EVERY

    def _take_spent(self) -> tuple[tuple[str, str, float], ...]:
        """Return how much each bot has added to each counter since the last call."""
        totals: dict[tuple[str, str], float] = defaultdict(float)
        while self._spent:
            name, counter, amount = self._spent.popleft()
            totals[name, counter] += amount
        return tuple((name, counter, amount) for (name, counter), amount in totals.items())

    def _run_trial(self, trial: Trial) -> Reply:
        """Build and start a bot, and return a reply that says why if it cannot play."""
        self._use_cores(trial.terms.limits.cores)
        if not trial.is_kept:
            return Reply(final=True, unfit=try_apart(trial, self._starter))
        try:
            player = self.processes.try_bot(
                trial.bot,
                trial.terms,
                rebuild=trial.rebuild,
                rotation=trial.rotation,
                has_worked=trial.has_worked,
            )
        except BotError as error:
            return Reply(final=True, unfit=error.problem)
        return Reply(final=True, sizes=sizes_of(player))

    def _play_batch(self, batch: Batch) -> Reply:
        """Play a batch's games until all are done or its time is up, and return the last reply."""
        seconds_left = BATCH_SECONDS
        self.processes.trim()
        for index, (table, numbers) in enumerate(batch.ranges):
            lines = batch.lines[index] if batch.lines else None
            with blaming(table.terms.game.name, OSError):
                games = self._play_games(table, numbers, lines)
                if batch.is_followed:
                    games = self._announcing(games, index, numbers)
                for record, seconds in games:
                    self._starter.require_builds(table.bots)
                    self._unsent[index].append(record)
                    self._seconds[index] += seconds
                    seconds_left -= seconds
                    if seconds_left <= 0:
                        return Reply(final=True)
                    if record.faults:  # A strict run stops as soon as it hears of one.
                        self._report(Reply(final=False))
        return Reply(final=True)

    def _announcing(
        self, games: Iterator[tuple[GameRecord, float]], index: int, numbers: Sequence[int]
    ) -> Iterator[tuple[GameRecord, float]]:
        """Yield the games of a batch's range. Before each, report the last one and then its start.

        They must be played in the order of `numbers`, as games without secret luck are.
        """
        for number in numbers:
            if self._unsent:
                self._report(Reply(final=False))
            self._send(Reply(final=False, started=(index, number)))
            yield next(games)

    def _play_games(
        self, table: Table, numbers: Sequence[int], lines: Lines | None
    ) -> Iterator[tuple[GameRecord, float]]:
        """Play the games with these numbers at a table, and yield each record with its seconds."""
        game = load_game(table.terms.game)
        cache = self.processes
        places = len(table.bots)
        referee = Referee(game, self._sandboxed, table.terms.adjudicate)
        # An engine that fails to give its opinion is ended, though the record shows no fault.
        asks_for_opinions = hooks_of(game).asks_for_opinions
        has_restarts = any(bot.restarts for bot in table.bots)
        has_network = any(bot.network for bot in table.bots)
        game_has_network.set(has_network)
        self._use_cores(table.terms.limits.cores)
        cache.use_table(table)
        rotations = processes_for_a_place(table.terms)
        if rotations > 1 and (places * game.players > cache.capacity or cache.short_of_memory):
            # There is no room for every rotation's processes, so rotations are played in turn.
            numbers = sorted(numbers, key=lambda number: number % places)
        for plan in plan_games(game, table, numbers, lines):
            if has_network:
                cache.expect_game(table, plan.number)
            before_seating = perf_counter()
            players, bots, failed_starts = cache.seated(plan.seating, plan.number % rotations)
            started = perf_counter()
            if failed_starts:
                # The failed start counts, or a bot that never starts would hold up its worker.
                started = before_seating
                if traits_of(game).plays_on or traits_of(game).is_hosted:
                    record = referee.play(plan, players)
                else:
                    record = referee.unplayed(plan, failed_starts)
                cache.drop_failed()
            else:
                record = referee.play(plan, players)
            for bot in bots.values():
                if bot.log.kept or bot.stored_dialect or bot.remarks:
                    record = self._with_bots_words(record, bots)
                    break
            if record.faults or asks_for_opinions:
                # A restart counts, or a bot that loads slowly and fails at once would seem quick.
                started -= sum(bot.startup_seconds for bot in bots.values() if bot.has_ended)
                cache.drop_failed()
            if has_restarts:
                started = min(started, before_seating)  # Each of these games needs a start.
                cache.retire_restarting()
            yield record, perf_counter() - started

    def _with_bots_words(self, record: GameRecord, bots: dict[int, ReadyBot]) -> GameRecord:
        """Return the record with each seat's log, dialect and remarks, which then start afresh."""
        logs = {}
        dialects = {}
        remarks = {}
        for seat, player in bots.items():
            if player.log.kept and (log := player.log.take()):
                is_over_budget = self._logged[player.bot.name] > LOG_BUDGET
                self._logged[player.bot.name] += len(log)
                logs[seat] = _LOG_NOT_KEPT if is_over_budget else log
            if player.stored_dialect:
                dialects[seat] = player.stored_dialect
            if player.remarks:
                remarks[seat] = player.remarks
                player.remarks = None
        record = record._replace(logs=logs, dialects=dialects)
        return with_remarks(record, remarks) if remarks else record
