"""This module tells a stored game's moves in its players' words, for pages and the terminal."""

import re
from collections.abc import Mapping
from math import isnan, tanh
from typing import NamedTuple

from arena.games import Game, State
from arena.games.hooks import hooks_of
from arena.records.evaluation import Evaluation, evaluation_in
from arena.records.games import GameRecord

# A line of an engine's search, as against anything else that a chess bot says.
_SEARCH_LINE = re.compile(r"(depth|seldepth|multipv|score|nodes|nps|time|pv) ")
# Leads are squeezed as on the replay's graph, so that going from +9 to +15 is no big swing.
_SQUEEZE_CENTIPAWNS = 500
_BIG_SWING = tanh(150 / _SQUEEZE_CENTIPAWNS)


class ToldMove(NamedTuple):
    """One seat's move, in words. Texts that do not apply are empty."""

    seat: int
    own_number: str  # Its number, in a game whose players do not simply count the steps.
    deed: str  # What every seat saw it do, such as "plays e4".
    secret: str  # A fuller account, which the other seats did not get.
    seconds: float | None  # None if a stand-in made the move.
    remark: str  # What the bot said of the move.
    lead: int | None  # The bot's evaluation in centipawns, from the first seat's side.
    swing: str  # A sentence, if that is far from the same bot's last evaluation.


class MoveTeller:
    """A teller follows one stored game from its start, and is given each step in turn."""

    def __init__(self, game: Game, record: GameRecord) -> None:
        self._game, self._hooks, self._record = game, hooks_of(game), record
        self._ply = 0
        self._last_evaluations: dict[int, Evaluation] = {}  # By seat.

    def tell_step(self, state: State, step: Mapping[int, str]) -> list[ToldMove]:
        """Tell each move of the step that is about to be played in `state`."""
        hooks = self._hooks
        return [
            self.tell_move(
                seat,
                own_number=hooks.move_number(state),
                deed=hooks.tell_move(state, seat, step),
                secret=hooks.tell_secret(state, seat, move),
            )
            for seat, move in step.items()
        ]

    def tell_move(self, seat: int, own_number: str, deed: str, secret: str = "") -> ToldMove:
        """Tell the next move, given the game's own words for it."""
        info, seconds = self._record.infos.get(self._ply, ""), self._record.seconds[self._ply]
        evaluation = evaluation_in(info) if self._game.players == 2 else None
        self._ply += 1
        return ToldMove(
            seat=seat,
            own_number=own_number,
            deed=deed,
            secret=secret,
            seconds=None if isnan(seconds) else seconds,
            remark=self._remark(seat, info, evaluation),
            lead=_lead(seat, evaluation) if evaluation else None,
            swing=self._swing(seat, evaluation) if evaluation else "",
        )

    def _remark(self, seat: int, info: str, evaluation: Evaluation | None) -> str:
        """Return a bot's `info`, with a chess engine's search cut to its evaluation and depth."""
        if not (evaluation and self._hooks.engine_protocol == "uci"):
            return info
        depth = f", depth {evaluation.depth}" if evaluation.depth else ""
        own_words = [line for line in info.splitlines() if not _SEARCH_LINE.match(line)]
        return "\n".join([self._spell(seat, evaluation) + depth, *own_words])

    def _spell(self, seat: int, evaluation: Evaluation) -> str:
        """Spell a seat's evaluation as players do, where a plus favours the first seat."""
        lead = _lead(seat, evaluation)
        if evaluation.is_mate:
            return f"{self._game.seat_name(int(lead < 0))} mates in {abs(evaluation.amount)}"
        return f"{lead / 100:+.2f}" if lead else "0.00"

    def _swing(self, seat: int, evaluation: Evaluation) -> str:
        """Take note of an evaluation, and say so if it is a big swing from the seat's last one.

        Two bots' scales may differ, so a bot is compared only with itself.
        """
        last = self._last_evaluations.get(seat, evaluation)
        self._last_evaluations[seat] = evaluation
        before, now = (tanh(_lead(seat, each) / _SQUEEZE_CENTIPAWNS) for each in (last, evaluation))
        if abs(now - before) < _BIG_SWING:
            return ""
        gainer = self._game.seat_name(int(now < before))
        change = f"from {self._spell(seat, last)} to {self._spell(seat, evaluation)}"
        return f"Big swing towards {gainer}: {change}."


def _lead(seat: int, evaluation: Evaluation) -> int:
    """Return a seat's evaluation as the first seat's lead, in centipawns."""
    return -evaluation.centipawns if seat else evaluation.centipawns
