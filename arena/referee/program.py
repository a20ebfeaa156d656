"""This referee leaves a game to a program of the organiser's, and records what that reports."""

from collections.abc import Sequence
from contextlib import ExitStack
from textwrap import indent

from arena.common.errors import GameError, MachineError
from arena.common.text import spell_points
from arena.games import Outcome
from arena.games.adapters.referee import RefereeGame
from arena.games.blame import failure_message
from arena.games.hosted import NoRandomMove
from arena.games.referees.command import filled_in
from arena.games.referees.result import BadResult, Result, read_result
from arena.games.settling import settle
from arena.games.traits import traits_of
from arena.players.player import Player
from arena.players.refereed import ORDERLY_EXIT, RefereedBot, RefereedProcess
from arena.process.child import Streams
from arena.process.handover import Listener
from arena.process.outside import MAX_OUTPUT_BYTES, OutsideProgram, ProgramFailed
from arena.protocol import spell
from arena.records.games import BotError, Problem
from arena.referee.deal import GamePlan
from arena.referee.hosted import HostedPlay


class ProgramPlay(HostedPlay):
    """A program play is one game in progress under a referee that starts the bots itself."""

    _game: RefereeGame

    def __init__(
        self, game: RefereeGame, plan: GamePlan, players: Sequence[Player], sandboxed: bool = False
    ) -> None:
        """Get a game ready. Raise NoRandomMove unless every player is a real bot."""
        super().__init__(game, plan, players, sandboxed)
        self._bots = [player for player in players if isinstance(player, RefereedBot)]
        if len(self._bots) < len(players):
            raise NoRandomMove
        self._venue = self._bots[0].venue
        self._replay = self._venue.stubs.folder / "replay.json"
        self._processes: list[RefereedProcess] = []

    def _run(self) -> Outcome:
        """Run the referee, and return the outcome that counts. Raise GameError if it fails."""
        self._replay.unlink(missing_ok=True)
        try:
            result = self._run_referee()
        except ProgramFailed as failure:
            if not self._blame_bots(frozenset()):
                raise self._error(failure) from None
            return self._cut_short()  # The referee could not bear arena's ending a bot.
        self._blame_bots(result.faulty)
        self._attach_replay()
        self.show("\n".join(self._describe(result, seat) for seat in range(len(self._bots))))
        return settle(self._game, result.outcome(self._faults), self._faults)

    def _run_referee(self) -> Result:
        """Run the referee to its end, and leave no process. Raise ProgramFailed for no result."""
        game, venue = self._game, self._venue
        values = {key: spell(value) for key, value in game.rules.items()}
        values |= {"seed": str(self.seed), "seed31": str(self.seed % 2**31)}
        values["replay"] = str(self._replay)
        stubs = [venue.stubs.program(seat) for seat in range(game.players)]
        command, env = filled_in(game.description, stubs, values)
        env |= venue.stubs.variables
        with (
            venue.stubs.listening() as listener,
            ExitStack() as running_bots,
            OutsideProgram(venue.launcher, command, venue.folder, env) as referee,
        ):
            referee.events.watch(
                listener.pipe, lambda: self._start_bot(listener, referee, running_bots)
            )
            referee.finish(game.description.limit_ms, self._while_waiting)
            try:
                result = read_result(game.description.result, bytes(referee.output), game.players)
            except BadResult as error:
                raise referee.failure(str(error)) from None
            if result.points is None and traits_of(game).ranks_by_points:
                raise referee.failure("gave no `points`, and the game ranks by them")
            if result.faulty and not self._processes:
                raise referee.failure(
                    "reported a fault, but started no bot. It must run each {bot} as a program"
                )
        return result

    def _start_bot(self, listener: Listener, referee: OutsideProgram, running: ExitStack) -> None:
        """Start the bot whose stub has arrived, and have `running` end it."""
        if not (handover := listener.accept()):
            return
        player = self._bots[handover.seat]
        # A bot that has inherited the referee's own stdout could print the result.
        could_forge = handover.shares_output(referee.child.stdout)
        streams = Streams(handover.stdin, None if could_forge else handover.stdout)
        try:
            process = RefereedProcess(player, handover, referee.events, streams)
        except BotError as error:  # The bot has passed its trial.
            raise MachineError(f"a worker cannot run {player.bot.name}: {error}") from None
        self._processes.append(process)
        running.callback(process.end)

    def _while_waiting(self) -> None:
        for process in self._processes:
            process.look()
        self._venue.while_waiting()

    def _failures(self) -> dict[int, Problem]:
        """Return how each seat's bot was seen to fail. Too much memory outweighs a crash."""
        seen = [(process.seat, process.failure) for process in self._processes if process.failure]
        return dict(sorted(seen, key=lambda pair: pair[1].kind == "memory"))

    def _blame_bots(self, reported: frozenset[int]) -> bool:
        """Record the `reported` faults, and those of memory. Tell whether there were any."""
        failures = self._failures()
        for seat, player in enumerate(self._bots):
            failure = failures.get(seat)
            if seat in reported or (failure and failure.kind == "memory"):
                self._blame(seat, player.explain(failure), 0)
            elif failure and failure != ORDERLY_EXIT:
                player.warn(
                    f"{player.bot.name} {failure.cause} in a game for which the referee reported"
                    " no fault; see its log"
                )
        return bool(self._faults)

    def _error(self, failure: ProgramFailed) -> GameError:
        """Return the error that shows how the referee failed, and any bot's exit before that."""
        log = failure.log
        for player in self._bots:  # The referee may have quoted a bot, and so its secrets.
            log = player.log.clean(log)
        lines = [f"Its referee {failure}. The seed was {self.seed}."]
        for seat, problem in sorted(self._failures().items()):
            player = self._bots[seat]
            detail = player.explain(problem)._replace(hint="").detail
            lines.append(f"By then {player.bot.name}, in seat {seat}, had stopped. It {detail}")
        if log.strip():
            lines.append(f"The referee's output:\n{indent(log.rstrip(), '  ')}")
        return GameError(failure_message(self._game.name, "\n".join(lines)))

    def _attach_replay(self) -> None:
        """Attach the file that the referee has written to {replay}, under a name that suits it."""
        if not self._replay.is_file():
            return
        if self._replay.stat().st_size > MAX_OUTPUT_BYTES:
            self._bots[0].warn(f"{self._game.name} writes replays that are too large to keep")
        elif contents := self._replay.read_bytes():
            self.attach(f"replay{_suffix_for(contents)}", contents)

    def _describe(self, result: Result, seat: int) -> str:
        """Return the line of the last position that says how one seat has fared."""
        facts = [f"rank {result.ranks[seat]:g}"] if result.ranks else []
        if result.points:
            facts.append(f"{spell_points(result.points[seat])} points")
        if seat in self._faults:
            facts.append(f"a fault ({self._faults[seat].problem.kind})")
        return f"{self._game.seat_name(seat)}: {', '.join(facts)}"


def _suffix_for(contents: bytes) -> str:
    """Return the suffix that a file with these contents would usually have."""
    start = contents[:1000].removeprefix(b"\xef\xbb\xbf").lstrip()
    if start.startswith(b"<") and not start.startswith(b"<?xml"):
        return ".html"
    if start.startswith((b"{", b"[")):
        return ".json"
    if start.startswith(b"\x1f\x8b"):
        return ".gz"
    return ".bin" if b"\0" in start else ".txt"
