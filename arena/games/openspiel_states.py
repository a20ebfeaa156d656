"""OpenSpiel's positions, for games of turns and for simultaneous ones."""

from copy import copy
from hashlib import shake_128
from typing import TYPE_CHECKING, Any, Self

from arena.games import steps
from arena.games.base import SimultaneousState, State
from arena.games.outcome import Outcome, with_points

if TYPE_CHECKING:
    from arena.games.openspiel import OpenSpielGame

SEED = "seed:"


class OpenSpielPosition(State):
    def __init__(self, game: "OpenSpielGame", spiel: Any, setup: str) -> None:
        self.game = game
        self.spiel = spiel
        self.luck: tuple[int, ...] = ()  # The outcomes of chance so far.
        self._setup = setup
        self._advance()

    def _advance(self) -> None:
        spiel = self.spiel
        while spiel.is_chance_node():
            self.luck += (self._next_chance(),)
            spiel.apply_action(self.luck[-1])
        if not spiel.is_terminal():
            self.seat = max(0, spiel.current_player())
        elif self.game.has_shares:
            # Measured from the worst return, a constant sum makes shares linear in returns.
            gains = [max(0.0, value - self.game.spiel.min_utility()) for value in spiel.returns()]
            shares = [gain / sum(gains) if any(gains) else 1 / len(gains) for gain in gains]
            self.outcome = with_points(shares, "finished", spiel.returns())
        else:
            self.outcome = Outcome.from_points(spiel.returns(), "finished")

    def _next_chance(self) -> int:
        if not self._setup.startswith(SEED):
            return int(self._setup.split(",")[len(self.luck)])
        draw = shake_128(f"{self._setup} {len(self.luck)}".encode()).digest(7)
        left = int.from_bytes(draw) / 2**56
        for action, probability in self.spiel.chance_outcomes():  # noqa: B007
            if (left := left - probability) < 0:
                break
        return int(action)

    def copy(self) -> Self:
        twin = copy(self)
        twin.spiel = self.spiel.clone()
        return twin

    def view(self, seat: int) -> dict[str, str]:
        spiel = self.spiel
        if not self.game.has_secrets:
            return {"state": str(spiel), "history": ",".join(map(str, spiel.history()))}
        text = spiel.information_state_string if self.game.has_memory else spiel.observation_string
        return {"state": text(seat)}

    def describe(self, seat: int | None) -> str:
        text = str(self.spiel) if seat is None else self.view(seat)["state"]
        if self.outcome or seat not in steps.movers(self):
            return text.rstrip()
        names = [
            f"{n}: {self.spiel.action_to_string(seat, n)}" for n in self.spiel.legal_actions(seat)
        ]
        return f"{text.rstrip()}\nMoves: {', '.join(names)}"


class TurnPosition(OpenSpielPosition):
    def legal_moves(self) -> list[str]:
        return list(map(str, self.spiel.legal_actions()))

    def apply(self, move: str) -> None:
        self.spiel.apply_action(int(move))
        self._advance()


class SimultaneousPosition(OpenSpielPosition, SimultaneousState):
    def movers(self) -> list[int]:
        return [seat for seat in range(self.game.players) if self.spiel.legal_actions(seat)]

    def legal_moves(self, seat: int) -> list[str]:  # type: ignore[override]
        return list(map(str, self.spiel.legal_actions(seat)))

    def apply(self, moves: dict[int, str]) -> None:  # type: ignore[override]
        if self.spiel.is_simultaneous_node():
            self.spiel.apply_actions([int(moves.get(seat, 0)) for seat in range(self.game.players)])
        else:
            self.spiel.apply_action(int(moves[self.seat]))
        self._advance()
