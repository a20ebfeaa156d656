"""OpenSpiel's games behind arena's interface.

A move is OpenSpiel's number for an action. Chance is played here, from the `setup`: `seed:N`
while a game is played, and in its record the outcomes that came up, joined by commas.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, ClassVar

from arena.common.errors import ArenaError, missing_extra
from arena.common.text import nearest
from arena.games import steps
from arena.games.base import OPENSPIEL, Game, State
from arena.games.hooks import Hooks
from arena.games.openspiel_states import SEED, OpenSpielPosition, SimultaneousPosition, TurnPosition
from arena.games.options import Option
from arena.protocol import RESERVED_KEYS

try:
    import pyspiel
except ImportError:
    raise missing_extra("An OpenSpiel game", "openspiel", "open_spiel") from None

_Kind = pyspiel.GameType
_SEAT_COUNTS = ("players", "num_players", "numPlayers")
_BY_SEAT = ("blind", "stack")  # Of universal_poker, whose defaults are for two.
# OpenSpiel does not say whether a game's actions are public. Where it hides anything, they are
# kept secret unless they are known to be made in the open.
_OPEN_ACTIONS = frozenset(
    "kuhn_poker leduc_poker repeated_leduc_poker universal_poker repeated_poker liars_dice"
    " liars_dice_ir bridge tiny_bridge_4p dou_dizhu".split()
)
_UNDECLARED_SECRETS = ("blackjack",)  # Its text shows the dealer's hidden card.
_WITHOUT_NUMBERS = ("crossword",)
_FEW_DEALS = ("kuhn_poker", "leduc_poker")  # So few that one which fits a view is soon guessed.
_MAX_GUESSES = 100_000
_MOVES_FOR_LEGEND = 8


def _obstacle(kind: Any) -> str | None:
    if kind.dynamics == _Kind.Dynamics.MEAN_FIELD:
        return "it is a mean-field game, played by a population and not by seats"
    if not kind.default_loadable:
        return "it needs another game or a file as a parameter"
    if kind.chance_mode == _Kind.ChanceMode.SAMPLED_STOCHASTIC:
        return "it draws its own random numbers, so a deal could not be played twice"
    if kind.short_name in _WITHOUT_NUMBERS:
        return "its actions have no numbers"
    return None


def _has_shares(kind: Any) -> bool:
    """Whether its returns themselves are scaled to shares, and not compared."""
    is_constant = kind.utility in (_Kind.Utility.ZERO_SUM, _Kind.Utility.CONSTANT_SUM)
    return is_constant and kind.dynamics == _Kind.Dynamics.SEQUENTIAL and kind.max_num_players > 1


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
        "seats": range(max(1 + _has_shares(kind), kind.min_num_players), kind.max_num_players + 1),
        "options": {
            key: Option(default)
            for key, default in parameters.items()
            if isinstance(default, bool | int | float | str) and key not in RESERVED_KEYS
        },
    }
    return type(name, (OpenSpielGame,), facts)


class OpenSpielGame(Game, Hooks):
    kind: ClassVar[Any]
    move_help = "A move is the number of an action."
    hides_move_count = True  # Failed tries are moves too, in a phantom game.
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
        self.has_shares = _has_shares(kind)
        self.is_simultaneous: bool = kind.dynamics == _Kind.Dynamics.SIMULTANEOUS
        self._is_cooperative: bool = kind.utility == _Kind.Utility.IDENTICAL
        if kind.utility in (_Kind.Utility.GENERAL_SUM, _Kind.Utility.IDENTICAL):
            self.rank_by = "points"
        self.has_luck: bool = kind.chance_mode != _Kind.ChanceMode.DETERMINISTIC
        self.has_secrets: bool = (
            kind.information == _Kind.Information.IMPERFECT_INFORMATION
            or kind.short_name in _UNDECLARED_SECRETS
        )
        self.has_memory: bool = kind.provides_information_state_string
        if self.has_secrets and not (self.has_memory or kind.provides_observation_string):
            raise ValueError("OpenSpiel has no text for what one of its players knows")
        self.hidden = self.has_luck or self.has_secrets
        self.secret_moves = self.has_secrets and kind.short_name not in _OPEN_ACTIONS

    @property
    def teams(self) -> Sequence[Sequence[int]]:  # type: ignore[override]
        return (tuple(range(self.players)),) if self._is_cooperative else ()

    @property
    def openings(self) -> int:
        return super().openings if self.has_shares else 0

    def deal(self, rng: Random) -> str:
        return f"{SEED}{rng.getrandbits(128)}" if self.has_luck else ""

    def start(self, setup: str) -> State:
        return self._position(self.spiel.new_initial_state(), setup)

    def _position(self, spiel: Any, setup: str) -> State:
        return (SimultaneousPosition if self.is_simultaneous else TurnPosition)(self, spiel, setup)

    def setup_to_store(self, setup: str, state: State) -> str:
        assert isinstance(state, OpenSpielPosition)
        return ",".join(map(str, state.luck))

    def move_label(self, state: State, seat: int, move: str) -> str:
        assert isinstance(state, OpenSpielPosition)
        return " ".join(state.spiel.action_to_string(seat, int(move)).split()) or move

    def legend(self) -> list[str]:
        """A side's mark is the one that its moves add to the board, where one clearly is."""
        rng, added = Random(0), [Counter[str]() for _ in range(self.players)]
        state = self.start(self.deal(rng))
        assert isinstance(state, OpenSpielPosition)
        moves = Counter[int]()
        for _ in range(_MOVES_FOR_LEGEND):
            if state.outcome or self.is_simultaneous:
                break
            seat, before = state.seat, Counter(str(state.spiel))
            steps.play(state, steps.random_moves(self, state, rng))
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
            history = [int(action) for action in view["history"].split(",") if action]
            while (made := len(spiel.history())) < len(history):
                if spiel.is_simultaneous_node():
                    spiel.apply_actions(history[made : made + self.players])
                else:
                    spiel.apply_action(history[made])
            return self._position(spiel, self.deal(rng))
        for _ in range(_MAX_GUESSES if self.kind.short_name in _FEW_DEALS else 0):
            state = self.start(self.deal(rng))
            for move in moves:
                state.apply(move)
            if state.view(seat) == view:
                return state
        raise NotImplementedError(f"{self.name} cannot make a state from a view")
