"""The rules of the iterated prisoner's dilemma.

With `noise` or `stop`, the setup is the number of turns and then each `TURN:SEAT` whose move is
turned round. A record has the moves as they came out, so its setup ends in `applied`.
"""

from collections.abc import Mapping, Sequence
from copy import copy
from random import Random
from typing import Any, ClassVar, Self

from arena.games.base import Game, SimultaneousState, State
from arena.games.drawing import Drawing
from arena.games.options import Option
from arena.games.outcome import Outcome
from arena.games.prisoners_dilemma import display

_OTHER = {"c": "d", "d": "c"}
_APPLIED = "applied"


class PrisonersDilemma(Game):
    """Cooperate or defect, turn after turn, for the most points in all."""

    name = "prisoners-dilemma"
    rank_by = "points"
    move_help = "Type c to cooperate, or d to defect."
    view_help = "The view has mine and theirs, the moves so far as in ccd, and points: mine,theirs."
    options: ClassVar[Mapping[str, Option]] = {
        "turns": Option(200, "turns in a game, or the most with `stop`", low=1, high=10_000),
        "reward": Option(3, "for cooperating with a cooperator"),
        "sucker": Option(0, "for cooperating with a defector"),
        "temptation": Option(5, "for defecting on a cooperator"),
        "punishment": Option(1, "for defecting on a defector"),
        "noise": Option(0.0, "the chance that a move is turned into the other", low=0, high=1),
        "stop": Option(0.0, "the chance of ending after each turn", low=0, high=1),
    }

    def __init__(self, players: int | None = None, rules: Mapping[str, Any] | None = None) -> None:
        super().__init__(players, rules)
        self.hidden = bool(self.rules["noise"] or self.rules["stop"])
        keys = {"cc": "reward", "cd": "sucker", "dc": "temptation", "dd": "punishment"}
        self.payoffs: dict[str, int] = {moves: self.rules[key] for moves, key in keys.items()}

    @property
    def openings(self) -> int:
        return 0

    def _luck(self, rng: Random, played: int) -> tuple[int, list[tuple[int, int]]]:
        """The game's length and its noise, from a turn that is known to be played."""
        length = played + 1
        while length < self.rules["turns"] and rng.random() >= self.rules["stop"]:
            length += 1
        moves = [(turn, seat) for turn in range(played, length) for seat in (0, 1)]
        return length, [move for move in moves if rng.random() < self.rules["noise"]]

    def deal(self, rng: Random) -> str:
        if not self.hidden:
            return ""
        length, noise = self._luck(rng, 0)
        return " ".join([str(length), *(f"{turn}:{seat}" for turn, seat in noise)])

    def start(self, setup: str) -> "Match":
        length, *words = setup.split() or [self.rules["turns"]]
        noise = {(int(word[:-2]), int(word[-1])) for word in words if word != _APPLIED}
        return Match(self, int(length), noise, _APPLIED in words)

    def setup_to_store(self, setup: str, state: State) -> str:
        return f"{setup} {_APPLIED}" if ":" in setup and _APPLIED not in setup else setup

    def sample(
        self, seat: int, view: Mapping[str, str], moves: Sequence[str], rng: Random
    ) -> "Match":
        length, noise = self._luck(rng, len(view["mine"]))
        state = Match(self, length, set(noise), False)
        order = 1 if seat == 0 else -1
        state.moves = [view["mine"], view["theirs"]][::order]
        state.points = [int(points) for points in view["points"].split(",")][::order]
        return state


class Match(SimultaneousState):
    def __init__(
        self, game: PrisonersDilemma, length: int, noise: set[tuple[int, int]], is_applied: bool
    ) -> None:
        self.game = game
        self.moves = ["", ""]
        self.points = [0, 0]
        self._length, self._noise, self._is_applied = length, noise, is_applied

    def copy(self) -> Self:
        return copy(self)  # A turn replaces the lists, and never changes them.

    def movers(self) -> tuple[int, int]:
        return (0, 1)

    def legal_moves(self, seat: int) -> list[str]:  # type: ignore[override]
        return ["c", "d"]

    def play(self, moves: dict[int, str]) -> dict[int, str]:  # type: ignore[override]
        super().play(moves)
        return {seat: made[-1] for seat, made in enumerate(self.moves)}

    def apply(self, moves: dict[int, str]) -> None:  # type: ignore[override]
        turn, payoffs = len(self.moves[0]), self.game.payoffs
        first, second = (
            _OTHER[moves[seat]]
            if (turn, seat) in self._noise and not self._is_applied
            else moves[seat]
            for seat in (0, 1)
        )
        self.moves = [self.moves[0] + first, self.moves[1] + second]
        self.points = [
            self.points[0] + payoffs[first + second],
            self.points[1] + payoffs[second + first],
        ]
        if turn + 1 == self._length:
            self.outcome = Outcome.from_points(self.points, "finished")

    def view(self, seat: int) -> dict[str, str]:
        points = f"{self.points[seat]},{self.points[1 - seat]}"
        return {"mine": self.moves[seat], "theirs": self.moves[1 - seat], "points": points}

    def describe(self, seat: int | None) -> str:
        return "\n".join(
            f"Seat {one}: {self.points[one]:4} points  {self.moves[one][-60:]}".rstrip()
            for one in (0, 1)
        )

    def draw(self, seat: int | None) -> Drawing:
        noise = self._noise if seat is None else set()
        return display.draw(self.moves, self.points, noise, self.game.rules["turns"])
