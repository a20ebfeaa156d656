"""OpenSpiel's turn-based, constant-sum games behind arena's interface.

A move is OpenSpiel's number for an action. Chance is played here, from the `setup`: `seed:N`
while a game is played, and in its record the outcomes that came up, joined by commas.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from copy import copy
from hashlib import shake_128
from random import Random
from typing import Any, ClassVar, Self

from arena.errors import ArenaError, missing_extra
from arena.games.base import OPENSPIEL, Game, Outcome, State
from arena.games.options import Option
from arena.protocol import RESERVED_KEYS
from arena.text import nearest

try:
    import pyspiel
except ImportError:
    raise missing_extra("An OpenSpiel game", "openspiel", "open_spiel") from None

_Kind = pyspiel.GameType
_SEED = "seed:"
_SEAT_COUNTS = ("players", "num_players", "numPlayers")
_BY_SEAT = ("blind", "stack")  # Of universal_poker, whose defaults are for two.
# OpenSpiel does not say whether a game's actions are public. Where it hides anything, they are
# kept secret unless they are known to be made in the open.
_OPEN_ACTIONS = frozenset(
    "kuhn_poker leduc_poker repeated_leduc_poker universal_poker repeated_poker liars_dice"
    " liars_dice_ir bridge tiny_bridge_4p dou_dizhu".split()
)
_FEW_DEALS = ("kuhn_poker", "leduc_poker")  # So few that one which fits a view is soon guessed.
_MAX_GUESSES = 100_000
_MOVES_FOR_LEGEND = 8


def _obstacle(kind: Any) -> str | None:
    if kind.dynamics != _Kind.Dynamics.SEQUENTIAL:
        return "it is not turn-based: its players move at the same time"
    if kind.max_num_players < 2:
        return "it is for one player"
    if kind.utility not in (_Kind.Utility.ZERO_SUM, _Kind.Utility.CONSTANT_SUM):
        return "it is not constant-sum, so its returns cannot be shares of one point"
    if kind.chance_mode == _Kind.ChanceMode.SAMPLED_STOCHASTIC:
        return "it draws its own random numbers, so a deal could not be played twice"
    if not kind.default_loadable:
        return "it needs another game or a file as a parameter"
    return None


def playable_names() -> list[str]:
    return sorted(kind.short_name for kind in pyspiel.registered_games() if not _obstacle(kind))


def game_class(name: str) -> type[Game]:
    kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
    if name not in kinds:
        match = nearest(name, kinds)
        advice = f"did you mean {match!r}?" if match else "`arena games openspiel` lists them"
        raise ArenaError(f"OpenSpiel has no game {name!r}; {advice}")
    kind = kinds[name]
    if obstacle := _obstacle(kind):
        raise ArenaError(f"arena cannot run {OPENSPIEL}{name}: {obstacle}")
    parameters = kind.parameter_specification
    facts = {
        "__doc__": kind.long_name,
        "name": OPENSPIEL + name,
        "kind": kind,
        "seats": range(max(2, kind.min_num_players), kind.max_num_players + 1),
        "options": {
            key: Option(default)
            for key, default in parameters.items()
            if isinstance(default, bool | int | float | str) and key not in RESERVED_KEYS
        },
    }
    return type(name, (OpenSpielGame,), facts)


class OpenSpielGame(Game):
    kind: ClassVar[Any]
    move_help = "A move is the number of an action."
    _hides_move_count = True  # Failed tries are moves too, in a phantom game.
    view_help = "The view has state, which is OpenSpiel's text for what this seat knows."

    @classmethod
    def parse_option(cls, key: str, value: object) -> Any:
        return Option(2).parse(value) if key == "players" else super().parse_option(key, value)

    def __init__(self, players: int | None = None, rules: Mapping[str, Any] | None = None) -> None:
        kind = self.kind
        given = {key: self.parse_option(key, value) for key, value in (rules or {}).items()}
        for key in _SEAT_COUNTS:
            if players and key in kind.parameter_specification:
                given.setdefault(key, players)
        for key in _BY_SEAT if given.get("numPlayers", 2) != 2 else ():
            first = kind.parameter_specification[key].split()[0]
            given.setdefault(key, " ".join([first] * given["numPlayers"]))
        try:
            self.spiel = pyspiel.load_game(kind.short_name, given)
        except pyspiel.SpielError as error:
            raise ValueError(f"OpenSpiel refuses these rules: {error}") from None
        if players not in (None, self.spiel.num_players()):
            raise ValueError(f"with these rules {self.name} has {self.spiel.num_players()} players")
        super().__init__(self.spiel.num_players())
        # One parameter may set another's default, as board_size does for num_rows.
        settled = self.spiel.get_parameters()
        self.rules = {key: settled[key] for key in self.options if key in settled}
        kind = self.spiel.get_type()
        if obstacle := _obstacle(kind):
            raise ValueError(f"with these rules, {obstacle}")
        self.has_chance: bool = kind.chance_mode != _Kind.ChanceMode.DETERMINISTIC
        self.has_secrets: bool = kind.information != _Kind.Information.PERFECT_INFORMATION
        self.has_memory: bool = kind.provides_information_state_string
        if self.has_secrets and not (self.has_memory or kind.provides_observation_string):
            raise ValueError("OpenSpiel has no text for what one of its players knows")
        self.hidden = self.has_chance or self.has_secrets
        self.secret_moves = self.has_secrets and kind.short_name not in _OPEN_ACTIONS

    def deal(self, rng: Random) -> str:
        return f"{_SEED}{rng.getrandbits(128)}" if self.has_chance else ""

    def start(self, setup: str) -> "OpenSpielState":
        return OpenSpielState(self, self.spiel.new_initial_state(), setup)

    def setup_to_store(self, setup: str, state: State) -> str:
        assert isinstance(state, OpenSpielState)
        return ",".join(map(str, state.luck))

    def _name_move(self, state: State, move: str) -> str:
        assert isinstance(state, OpenSpielState)
        return " ".join(state.spiel.action_to_string(state.seat, int(move)).split()) or move

    def _legend(self) -> list[str]:
        """A side's mark is the one that its moves add to the board, where one clearly is."""
        rng, added = Random(0), [Counter[str]() for _ in range(self.players)]
        state = self.start(self.deal(rng))
        moves = Counter[int]()
        for _ in range(_MOVES_FOR_LEGEND):
            if state.outcome:
                break
            seat, before = state.seat, Counter(str(state.spiel))
            state.apply(rng.choice(state.legal_moves()))
            new = [mark for mark in Counter(str(state.spiel)) - before if mark.strip()]
            added[seat].update(new)
            moves[seat] += bool(new)
        marks = [
            [
                mark
                for mark in own
                if 2 * own[mark] > moves[seat] and sum(mark in one for one in added) == 1
            ]
            for seat, own in enumerate(added)
        ]
        return [one for (one,) in marks] if all(len(one) == 1 for one in marks) else []

    def sample(
        self, seat: int, view: Mapping[str, str], moves: Sequence[str], rng: Random
    ) -> State:
        if not self.has_secrets:
            spiel = self.spiel.new_initial_state()
            for action in view["history"].split(",") if view["history"] else ():
                spiel.apply_action(int(action))
            return OpenSpielState(self, spiel, self.deal(rng))
        for _ in range(_MAX_GUESSES if self.kind.short_name in _FEW_DEALS else 0):
            state = self.start(self.deal(rng))
            for move in moves:
                state.apply(move)
            if state.view(seat) == view:
                return state
        raise NotImplementedError(f"{self.name} cannot make a state from a view")


class OpenSpielState(State):
    def __init__(self, game: OpenSpielGame, spiel: Any, setup: str) -> None:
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
            self.seat = spiel.current_player()
            return
        # Measured from the worst possible return, a constant sum makes shares linear in returns.
        gains = [max(0.0, value - self.game.spiel.min_utility()) for value in spiel.returns()]
        shares = [gain / sum(gains) if any(gains) else 1 / len(gains) for gain in gains]
        self.outcome = Outcome(tuple(shares), "finished")

    def _next_chance(self) -> int:
        if not self._setup.startswith(_SEED):
            return int(self._setup.split(",")[len(self.luck)])
        draw = shake_128(f"{self._setup} {len(self.luck)}".encode()).digest(7)
        left = int.from_bytes(draw) / 2**56
        for action, probability in self.spiel.chance_outcomes():  # noqa: B007
            if (left := left - probability) < 0:
                break
        return int(action)

    def legal_moves(self) -> list[str]:
        return list(map(str, self.spiel.legal_actions()))

    def apply(self, move: str) -> None:
        self.spiel.apply_action(int(move))
        self._advance()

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
        if seat != self.seat or self.outcome:
            return text.rstrip()
        names = [f"{n}: {self.spiel.action_to_string(n)}" for n in self.spiel.legal_actions()]
        return f"{text.rstrip()}\nMoves: {', '.join(names)}"
