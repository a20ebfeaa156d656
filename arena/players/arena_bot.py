"""An arena bot is a process that speaks arena's own protocol."""

import re
from functools import cache, partial
from time import perf_counter

from arena import protocol
from arena.common.text import one_line, shorten
from arena.games.hooks import hooks_of
from arena.games.hosted import Request
from arena.games.traits import traits_of
from arena.players import diagnosis
from arena.players.arena_protocol import ArenaDialect, ArenaDriver
from arena.players.bot import BotPlayer
from arena.players.connection import Postponement, Silence
from arena.players.failure_output import NO_MODEL
from arena.players.listener import lines_starting
from arena.players.outages import Wait
from arena.players.player import TimedAnswer
from arena.players.remarks import Remarks
from arena.process.mask import Mask
from arena.records.games import BotError, Problem

_READY_LINE = lines_starting(b"ready")
_UNAVAILABLE_AT_START = re.compile(r"\sunavailable(?:\s+|$)", re.IGNORECASE)
_REQUEST_LINE = re.compile(r"^(?:view|legal|example|go)\b.*\n", re.MULTILINE)
_SEE_NOTE = "The note that it gave with this move is in the replay, and may say why."
_MAX_REASON = 300  # Characters of an `unavailable` line that are shown.


@cache
def _answer_lines(uses: tuple[str, ...]) -> re.Pattern[bytes]:
    """Return the pattern for the lines that may follow `go`, from a bot that `uses` these words."""
    marked = f"{protocol.SDK_MARK}(?:{'|'.join(protocol.OPTIONAL_WORDS)})"
    return lines_starting("|".join(("move", "info", marked, *uses)).encode())


def _from_last_game_line(prompt: str) -> str:
    """Return the part of a prompt that is about the present game, without earlier games' lines."""
    return prompt[prompt.rfind("\ngame ") + 1 :]


class ArenaBot(ArenaDriver, BotPlayer):
    """An arena bot is a process that speaks arena's own protocol. It may exit after any game."""

    def launch(self) -> None:
        """Start a new process and greet it. Start others later, while its service is down."""
        wait = None
        while True:
            try:
                return super().launch()
            except Postponement as postponement:
                reason, retry_after = self._read_unavailable(postponement)
            except BotError as error:
                # Its settings have worked before, so it is the server that has changed.
                if not (self.has_worked and self.bot.network and error.problem.cause == NO_MODEL):
                    raise
                reason, retry_after = shorten(error.problem.quote, _MAX_REASON), 0.0
            self.log.take()  # That process is gone, and its output is no game's.
            wait = wait or Wait(self.bot.name, self._overseer.announce_wait)
            wait.pause(reason, retry_after, self._overseer.while_waiting)

    def _greet(self) -> float:
        """Wait for a new process's `ready`, note its dialect, and return the seconds it took."""
        connection = self._connection
        limit = self._limits.startup_ms / 1000
        try:
            ready, seconds = connection.converse(
                self.opener.encode(), limit, _READY_LINE, perf_counter()
            )
        except Silence as silence:
            raise self._greeting_fault(silence) from None
        requests, *outage = _UNAVAILABLE_AT_START.split(ready.move or "", maxsplit=1)
        if outage and "unavailable" in ArenaDialect.from_ready(requests).uses:
            postponement = Postponement(outage[0])
            self._require_network(postponement, self.opener)
            raise postponement
        self.dialect = ArenaDialect.from_ready(ready.move or "")
        connection.answer_line = _answer_lines(self.dialect.uses)
        connection.listener.hear_note = self._hear_note
        connection.listener.hear_count = self._hear_count
        self._secrets = Mask(value for _, value in self.bot.secrets)
        # Asking the connection directly, and not through `self.ask`, saves a call on every move.
        self._ask = self.ask if self.bot.secrets else connection.ask
        return seconds

    def _greeting_fault(self, silence: Silence) -> BotError:
        """End a bot that never said `ready`, and return the error to raise."""
        problem = diagnosis.diagnose(silence.kind, self._connection, self._limits, is_greeting=True)
        if engine_protocol := hooks_of(self.game).engine_protocol:
            problem = diagnosis.suggest_protocol(problem, engine_protocol)
        elif problem.kind == "timeout" and self._is_compiled_program():
            problem = diagnosis.suggest_protocol(problem, "uci")  # The game may be only a guess.
        return BotError(self._dismiss(problem, self.opener))

    def _is_compiled_program(self) -> bool:
        """Tell whether the bot runs without an interpreter, as most engines do."""
        return not isinstance(self.bot.command, str) and self.bot.command[0].startswith(("./", "/"))

    @property
    def learns(self) -> bool:
        """Tell whether the bot asked for time to work on each result, with `sync=game`."""
        return self.dialect.syncs

    def ask(self, prompt: str, limit: float) -> TimedAnswer:
        """Ask for a move, and mask the bot's secrets in it before the game or a rival sees it.

        A value from `env` stays, since it may be a setting that the bot is meant to play.
        """
        answer, seconds = self._connection.ask(prompt, limit)
        if answer.move:
            answer = answer._replace(move=self._secrets.hide(answer.move))
        return answer, seconds

    def tell(self, prompt: str, limit: float | None) -> tuple[str, float]:
        """Send lines that end in a `game` line, and wait for the bot's `ready`."""
        startup_limit = self._limits.startup_ms / 1000
        try:
            return "", self._connection.await_line(prompt, startup_limit, _READY_LINE)
        except Silence as silence:
            if not self._relaunch_if_exited(silence, prompt):
                problem = diagnosis.diagnose_sync(silence.kind, self._connection, self._limits)
                raise BotError(self._dismiss(problem, prompt)) from None
        return self.tell(_from_last_game_line(prompt), None)

    def _relaunch_if_exited(self, silence: Silence, prompt: str) -> bool:
        """Start the bot again if it exited cleanly after an earlier game, and tell whether so."""
        spans_games = prompt != _from_last_game_line(prompt)
        if not spans_games or silence.kind not in ("crash", "timeout"):
            return False
        if self._connection.child.wait(diagnosis.EXIT_SECONDS) != 0:
            return False
        self._connection.child.end()
        self.launch()
        return True

    def _handle_silence(self, silence: Silence, limit: float) -> TimedAnswer:
        """Ask again if the bot exited between games or is unavailable. Else raise its fault."""
        prompt = self.last_prompt
        if self._relaunch_if_exited(silence, prompt):
            prompt = _from_last_game_line(prompt)
            try:
                return self.ask(prompt, limit)
            except Silence as second_silence:
                silence = second_silence
        if isinstance(silence, Postponement):
            prompt = _from_last_game_line(prompt)
            try:
                return self._ask_again(silence, prompt, limit)
            except Silence as last_silence:
                silence = last_silence
        if silence.kind != "timeout":  # Work on an earlier game's lines explains only lateness.
            prompt = _from_last_game_line(prompt)
        problem = diagnosis.diagnose(silence.kind, self._connection, self._limits, prompt)
        raise BotError(self._dismiss(problem, prompt))

    def _ask_again(self, postponement: Postponement, prompt: str, limit: float) -> TimedAnswer:
        """Repeat the request in `prompt` after each pause, until the bot is available."""
        self._require_network(postponement, prompt)
        request = "".join(_REQUEST_LINE.findall(prompt))
        wait = Wait(self.bot.name, self._overseer.announce_wait)
        while True:
            reason, retry_after = self._read_unavailable(postponement)
            self._present_remarks().waits += 1
            wait.pause(reason, retry_after, self._watch_during_pause)
            try:
                return self.ask(request, limit)
            except Postponement as next_postponement:
                postponement = next_postponement

    def _watch_during_pause(self) -> None:
        """Do the overseer's chores, and stop the bot if it computes, as on an opponent's time."""
        self._overseer.while_waiting()
        self.inspect_if_due(perf_counter())

    def _read_unavailable(self, postponement: Postponement) -> tuple[str, float]:
        """Return the bot's reason as it may be shown, and the seconds of pause that it wants."""
        reason, retry_after = protocol.read_unavailable(postponement.rest)
        shown = shorten(one_line(self.log.clean(reason)), _MAX_REASON)
        return shown or "it gave no reason", retry_after

    def _require_network(self, postponement: Postponement, prompt: str) -> None:
        """End an unavailable bot and raise BotError, unless it has `network` and so may wait."""
        if self.bot.network:
            return
        problem = diagnosis.unavailable_without_network(self._read_unavailable(postponement)[0])
        dismissed = self._dismiss(problem, prompt)  # That takes a crash's quote from the log.
        raise BotError(problem._replace(last_input=dismissed.last_input, output=dismissed.output))

    def _present_remarks(self) -> Remarks:
        """Return the remarks of the present game, and begin them if it has none yet."""
        if not self.remarks:
            self.remarks = Remarks(partial(self._overseer.spend, self.bot.name))
        return self.remarks

    def _hear_note(self, line: str, is_whole: bool) -> None:
        self._present_remarks().add_note_line(self._turn, line, is_whole)

    def _hear_count(self, words: str) -> bool:
        return self._present_remarks().add_count(words, self.log.clean)

    def reject(self, move: str, reason: str) -> Problem:
        """End the process for an illegal move, and return the problem to show its author."""
        move, reason = self._masked_refusal(move, reason)
        offer = self.state.offer if isinstance(self.state, Request) else None
        if offer and (self.dialect.skips_legal or not offer.listed):
            hint = self.game.move_help
        elif offer or traits_of(self.game).lists_moves:
            hint = "Choose one of the moves in the `legal` line."
            if len(move.split()) > 1:
                reason = "a move is one word"
        else:
            hint = "This game lists no moves; the `example` line has one that it takes."
        if self.remarks and self.remarks.has_note_for(self._turn):
            hint = f"{hint} {_SEE_NOTE}".lstrip()
        if move:
            quote = f"{shorten(move, 60)!r}: {shorten(reason, 300)}"
        else:
            quote = "`move` came with no move after it"
        answer = shorten(f"move {move}".rstrip(), 200)
        problem = super().reject(move, reason)._replace(quote=quote, hint=hint, answer=answer)
        return self._dismiss(problem, _from_last_game_line(self.last_prompt))
