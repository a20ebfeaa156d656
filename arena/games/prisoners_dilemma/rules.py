"""These are the rules of the iterated prisoner's dilemma.

With `noise` or `stop`, the setup is the number of turns and then each `TURN:SEAT` whose move is
turned round. A record has the moves as they came out, so its setup ends in `applied`.
"""

from collections.abc import Mapping, Sequence
from copy import copy
from random import Random
from typing import Any, ClassVar, Self

from arena.games.base import Game, SimultaneousState, State
from arena.games.drawing import Drawing
from arena.games.hooks import Hooks, hooks_for
from arena.games.options import Option
from arena.games.outcome import Outcome
from arena.games.prisoners_dilemma import display, rulebook

_OPPOSITE = {"c": "d", "d": "c"}
_VERBS = {"c": "cooperate", "d": "defect"}
_APPLIED = "applied"  # This word in a setup says that the stored moves include the noise.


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
        # A payoff's key is the seat's own move and then its opponent's.
        self.payoffs: dict[str, int] = {moves: self.rules[key] for moves, key in keys.items()}

    @property
    def openings(self) -> int:
        """Start no game with random plies by default."""
        return 0

    def _luck(self, rng: Random, played: int) -> tuple[int, list[tuple[int, int]]]:
        """Draw the game's length, and the `(turn, seat)` of each coming move that is turned round.

        `played` turns are over, and it is known that there is at least one more.
        """
        length = played + 1
        while length < self.rules["turns"] and rng.random() >= self.rules["stop"]:
            length += 1
        moves = [(turn, seat) for turn in range(played, length) for seat in (0, 1)]
        return length, [move for move in moves if rng.random() < self.rules["noise"]]

    def deal(self, rng: Random) -> str:
        """Return any luck: the game's length, then `turn:seat` for each move that noise turns."""
        if not self.hidden:
            return ""
        length, noise = self._luck(rng, 0)
        return " ".join([str(length), *(f"{turn}:{seat}" for turn, seat in noise)])

    def start(self, setup: str) -> "DilemmaState":
        length, *words = setup.split() or [self.rules["turns"]]
        noise = {(int(word[:-2]), int(word[-1])) for word in words if word != _APPLIED}
        return DilemmaState(self, int(length), noise, is_applied=_APPLIED in words)

    def setup_to_store(self, setup: str, state: State) -> str:
        """Mark a setup that has noise, so that a replay does not turn the stored moves again."""
        return f"{setup} {_APPLIED}" if ":" in setup and _APPLIED not in setup else setup

    def sample(
        self, seat: int, view: Mapping[str, str], moves: Sequence[str], rng: Random
    ) -> "DilemmaState":
        """Return a state that fits `seat`'s view, with a guess at the length and future noise."""
        length, noise = self._luck(rng, len(view["mine"]))
        state = DilemmaState(self, length, set(noise), is_applied=False)
        state.moves = [view["mine"], view["theirs"]]
        state.points = [int(points) for points in view["points"].split(",")]
        if seat != 0:  # A view puts its own seat first.
            state.moves.reverse()
            state.points.reverse()
        return state


@hooks_for(PrisonersDilemma)
class DilemmaHooks(Hooks):
    """These hooks tell what a bot chose apart from what noise made of it."""

    move_noun = "turn"
    plies_in_a_move = 2
    endings: ClassVar[Mapping[str, str]] = {"finished": "on points"}

    def rules_in_words(self) -> list[str]:
        return rulebook.paragraphs(self.game)

    def tell_move(self, state: State, seat: int, moves: Mapping[int, str]) -> str:
        verb = _VERBS.get(moves[seat])
        return f"{verb}s" if verb else super().tell_move(state, seat, moves)

    def tell_secret(self, state: State, seat: int, move: str) -> str:
        """Tell of any noise. A stored move is the one that came out, so its opposite was chosen."""
        if move in _VERBS and isinstance(state, DilemmaState) and state.meets_noise(seat):
            return f"chooses to {_VERBS[_OPPOSITE[move]]}, but noise makes it {_VERBS[move]}"
        return ""


class DilemmaState(SimultaneousState):
    """This is one game of the prisoner's dilemma in progress."""

    def __init__(
        self, game: PrisonersDilemma, length: int, noise: set[tuple[int, int]], is_applied: bool
    ) -> None:
        self.game = game
        self.moves = ["", ""]  # The moves of each seat as they came out, a letter for each turn.
        self.points = [0, 0]
        self._length = length  # The number of turns that this game lasts.
        self._noise = noise  # The `(turn, seat)` of each move that is turned round.
        self._is_applied = is_applied  # Whether the moves are a record's, with the noise in them.

    def copy(self) -> Self:
        return copy(self)  # A turn replaces the lists, and never changes them.

    def meets_noise(self, seat: int) -> bool:
        """Say whether noise strikes the seat's move in the coming turn."""
        return (len(self.moves[0]), seat) in self._noise

    def movers(self) -> tuple[int, int]:
        return (0, 1)

    def legal_moves(self, seat: int) -> list[str]:  # type: ignore[override]
        return ["c", "d"]

    def play(self, moves: dict[int, str]) -> dict[int, str]:  # type: ignore[override]
        """Play a turn, and return the moves as they came out after any noise."""
        super().play(moves)
        return {seat: made[-1] for seat, made in enumerate(self.moves)}

    def apply(self, moves: dict[int, str]) -> None:  # type: ignore[override]
        """Play one turn: reverse any move that noise strikes, and pay both seats."""
        turn = len(self.moves[0])
        payoffs = self.game.payoffs
        first, second = (
            _OPPOSITE[moves[seat]]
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
            f"Seat {player}: {self.points[player]:4} points  {self.moves[player][-60:]}".rstrip()
            for player in (0, 1)
        )

    def draw(self, seat: int | None) -> Drawing:
        noise = self._noise if seat is None else set()
        return display.draw(self.moves, self.points, noise, self.game.rules["turns"])
