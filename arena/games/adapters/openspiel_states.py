"""These states wrap OpenSpiel's own, for games of turns and for simultaneous ones."""

from copy import copy
from hashlib import shake_128
from typing import Any, Protocol, Self

from arena.games import steps
from arena.games.base import SimultaneousState, State
from arena.games.outcome import Outcome, with_points

SEED = "seed:"  # The start of a setup whose outcomes of chance have yet to be drawn.


class LoadedGame(Protocol):
    """This is what a position needs to know of its game."""

    spiel: Any  # OpenSpiel's own game object.
    players: int
    has_shares: bool  # Whether returns are scaled to shares, and not compared.
    has_secrets: bool  # Whether a seat sees less than the whole position.
    has_memory: bool  # Whether OpenSpiel has text for all that a seat has seen so far.


class OpenSpielPosition(State):
    """A position wraps one of OpenSpiel's states, and plays its chance nodes from the setup."""

    def __init__(self, game: LoadedGame, spiel: Any, setup: str) -> None:
        self.game = game
        self.spiel = spiel  # OpenSpiel's own state object.
        self.luck: tuple[int, ...] = ()  # The outcomes of chance so far.
        self._setup = setup
        self._advance()

    def _advance(self) -> None:
        """Play any chance nodes, and then set `seat` or `outcome`."""
        spiel = self.spiel
        while spiel.is_chance_node():
            self.luck += (self._next_chance(),)
            spiel.apply_action(self.luck[-1])
        if not spiel.is_terminal():
            self.seat = max(0, spiel.current_player())  # It is negative when all seats move.
        elif self.game.has_shares:
            # Measured from the worst return, a constant sum makes shares linear in returns.
            gains = [max(0.0, value - self.game.spiel.min_utility()) for value in spiel.returns()]
            shares = [gain / sum(gains) if any(gains) else 1 / len(gains) for gain in gains]
            self.outcome = with_points(shares, "finished", spiel.returns())
        else:
            self.outcome = Outcome.from_points(spiel.returns(), "finished")

    def _next_chance(self) -> int:
        """Return this chance node's outcome: read from a stored setup, or drawn from a seed."""
        if not self._setup.startswith(SEED):
            return int(self._setup.split(",")[len(self.luck)])
        noise = shake_128(f"{self._setup} {len(self.luck)}".encode()).digest(7)
        remainder = int.from_bytes(noise) / 2**56
        for action, probability in self.spiel.chance_outcomes():  # noqa: B007
            remainder -= probability
            if remainder < 0:
                break
        return int(action)

    def copy(self) -> Self:
        twin = copy(self)
        twin.spiel = self.spiel.clone()
        return twin

    def view(self, seat: int) -> dict[str, str]:
        """Return OpenSpiel's text for what `seat` knows, which is all in a game without secrets."""
        spiel = self.spiel
        if not self.game.has_secrets:
            return {"state": str(spiel), "history": ",".join(map(str, spiel.history()))}
        if self.game.has_memory:
            return {"state": spiel.information_state_string(seat)}
        return {"state": spiel.observation_string(seat)}

    def describe(self, seat: int | None) -> str:
        """Return OpenSpiel's text for the position, and for a mover the names of its actions."""
        text = str(self.spiel) if seat is None else self.view(seat)["state"]
        if self.outcome or seat not in steps.movers(self):
            return text.rstrip()
        names = [
            f"{action}: {self.spiel.action_to_string(seat, action)}"
            for action in self.spiel.legal_actions(seat)
        ]
        return f"{text.rstrip()}\nMoves: {', '.join(names)}"


class TurnPosition(OpenSpielPosition):
    """This is a position of a game in which seats move in turn."""

    def legal_moves(self) -> list[str]:
        return list(map(str, self.spiel.legal_actions()))

    def apply(self, move: str) -> None:
        self.spiel.apply_action(int(move))
        self._advance()


class SimultaneousPosition(OpenSpielPosition, SimultaneousState):
    """This is a position of a game in which seats move at once, at least some of the time."""

    def movers(self) -> list[int]:
        return [seat for seat in range(self.game.players) if self.spiel.legal_actions(seat)]

    def legal_moves(self, seat: int) -> list[str]:  # type: ignore[override]
        return list(map(str, self.spiel.legal_actions(seat)))

    def apply(self, moves: dict[int, str]) -> None:  # type: ignore[override]
        if self.spiel.is_simultaneous_node():
            # OpenSpiel wants an action even from a seat that has none to choose.
            self.spiel.apply_actions([int(moves.get(seat, 0)) for seat in range(self.game.players)])
        else:
            self.spiel.apply_action(int(moves[self.seat]))
        self._advance()
