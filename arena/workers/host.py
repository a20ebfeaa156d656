"""Doing jobs in a worker: trying bots, and playing batches of games."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from time import monotonic
from traceback import walk_tb

from arena.errors import ArenaError, MachineError
from arena.games import Game, State
from arena.games.lookup import game_error
from arena.games.spec import load_game
from arena.process.launcher import Launcher
from arena.records.played import FAULT_KINDS, BotError, GameRecord
from arena.records.terms import Stint, Table
from arena.referee.deal import draw_deal, draw_games
from arena.referee.lobby import Lobby
from arena.referee.match import Match, Referee, forfeit
from arena.referee.player import BotPlayer, retire
from arena.workers.bench import Bench
from arena.workers.jobs import Batch, Job, Played, Reply, Trial
from arena.workers.recording import Recorder

BATCH_SECONDS = 1.0  # After this long, a batch's other games are left to whoever is free.
_REPORT_EVERY = 0.7
_LISTEN_EVERY = 0.05


class Stopped(BaseException):
    """The runner has gone, or wants no more."""


class Host:
    def __init__(
        self,
        launcher: Launcher,
        depot: Path,
        send: Callable[[Reply], None],
        should_stop: Callable[[], bool],
    ) -> None:
        self._lobby = Lobby(launcher, depot, self._chores)
        self.bench = Bench(self._lobby)
        self._recorder = Recorder(launcher.sandboxed)
        self._send = send
        self._should_stop = should_stop
        self._warning = launcher.warning
        self._unsent: dict[int, list[GameRecord]] = defaultdict(list)  # By stint.
        self._seconds: dict[int, float] = defaultdict(float)
        self._report_by = self._listen_by = 0.0

    def do(self, job: Job) -> None:
        """Do `job` and send its replies. Finished games are sent whatever goes wrong."""
        self._report_by = monotonic() + _REPORT_EVERY
        ending = Reply(final=True, mishap="a worker was stopped")
        try:
            ending = self._try(job) if isinstance(job, Trial) else self._play_batch(job)
        except (MachineError, OSError) as error:
            self.bench.clear()  # These games will be played again, by bots that never saw them.
            ending = Reply(final=True, mishap=str(error))
        except ArenaError as error:
            ending = Reply(final=True, error=error)
        finally:
            self._report(ending)

    def _chores(self) -> None:
        now = monotonic()
        self.bench.patrol()
        if now > self._listen_by:
            self._listen_by = now + _LISTEN_EVERY
            if self._should_stop():
                raise Stopped
            if now > self._report_by and self._unsent:
                self._report(Reply(final=False))

    def _report(self, reply: Reply) -> None:
        played = tuple(
            Played(stint, records, self._seconds[stint]) for stint, records in self._unsent.items()
        )
        self._unsent.clear()
        self._seconds.clear()
        warnings = [self._warning] if self._warning else []
        warnings += [
            f"{name} computes out of turn, so it is stopped between its turns"
            for name in self.bench.restless
        ]
        self._send(reply._replace(played=played, warnings=tuple(warnings)))
        self._report_by = monotonic() + _REPORT_EVERY

    def _try(self, trial: Trial) -> Reply:
        try:
            retire([self._lobby.admit(trial.bot, trial.terms, rebuild=trial.rebuild)])
        except BotError as error:
            return Reply(final=True, unfit=error.problem)
        return Reply(final=True)

    def _play_batch(self, batch: Batch) -> Reply:
        seconds_left = BATCH_SECONDS
        for number, stint in enumerate(batch.stints):
            try:
                seconds_left = self._play_stint(number, stint, seconds_left)
            except ArenaError:
                raise
            except (Exception, SystemExit) as error:
                if isinstance(error, OSError) and not _raised_in_game(error):
                    raise
                raise game_error(stint.table.terms.game.name, error) from None
            if seconds_left <= 0:
                break
        return Reply(final=True)

    def _play_stint(self, number: int, stint: Stint, seconds_left: float) -> float:
        table, slots = stint
        terms, bench = table.terms, self.bench
        game = load_game(terms.game)
        referee, seats = Referee(game), game.players
        bench.use_terms(terms)
        if game.hidden and (seats * seats > bench.capacity or bench.short_of_memory):
            slots = sorted(slots, key=lambda slot: slot % seats)  # One lane at a time.
        lanes: dict[int, list[BotPlayer]] = {}
        dealt_round = changes = -1
        for slot in slots:
            round_number, rotation = divmod(slot, seats)
            if round_number != dealt_round:
                deal = draw_deal(game, terms.openings, table.secret, round_number)
                games, dealt_round = draw_games(table, round_number), round_number
            seating, seeds = games[rotation]
            lane = rotation if game.hidden else 0
            if changes != bench.changes:
                lanes, changes = {}, bench.changes
            started = monotonic()
            try:
                members = lanes.get(lane) or lanes.setdefault(lane, self._gather(table, lane))
            except _NoShow as absent:
                players = []
                seat = seating.index(absent.member)
                match = Match(
                    forfeit(seat, seats), deal.setup, [], [], [], {}, seat, absent.problem
                )
            else:
                started, players = monotonic(), [members[member] for member in seating]
                match = referee.play(deal, players, seeds)
            record = self._recorder.record(slot, seating, seeds, len(deal.opening), match, players)
            seconds = monotonic() - started
            if match.problem:
                # Or a bot that is slow to load and quick to fail would seem a quick one.
                seconds += sum(player.startup for player in players if player.failed)
                bench.drop_failed()
            self._unsent[number].append(record)
            self._seconds[number] += seconds
            seconds_left -= seconds
            if seconds_left <= 0:
                break
        return seconds_left

    def _gather(self, table: Table, lane: int) -> list[BotPlayer]:
        names = [bot.name for bot in table.bots]
        places = [(name, names[:member].count(name), lane) for member, name in enumerate(names)]
        players = []
        for member, (bot, place) in enumerate(zip(table.bots, places, strict=True)):
            try:
                players.append(self.bench.player(bot, place, places))
            except BotError as error:
                if error.problem.kind not in FAULT_KINDS:  # It passed its trial elsewhere.
                    raise MachineError(f"a worker cannot run {bot.name}: {error}") from None
                raise _NoShow(member, error) from None
        return players


class _NoShow(Exception):
    """A bot that passed its trial failed to start, and loses the game that was waiting for it."""

    def __init__(self, member: int, error: BotError) -> None:
        self.member = member
        self.problem = error.problem


def _raised_in_game(error: OSError) -> bool:
    """Whether the traceback passes through a game's code, and not only through arena's own I/O."""
    frames = (frame for frame, _ in walk_tb(error.__traceback__))
    return any(isinstance(frame.f_locals.get("self"), Game | State) for frame in frames)
