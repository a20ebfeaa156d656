"""This adapter puts OpenSpiel's games behind arena's interface.

A move is OpenSpiel's number for an action. Chance is played here, from the `setup`: `seed:N`
while a game is played, and in its record the outcomes that came up, joined by commas.

A `kind` in this module is a `pyspiel.GameType`, which holds OpenSpiel's facts about one game.
"""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from random import Random
from typing import Any, ClassVar

from arena.common.errors import ArenaError, missing_extra
from arena.common.text import nearest
from arena.games import steps
from arena.games.adapters import openspiel_words
from arena.games.adapters.openspiel_states import (
    SEED,
    OpenSpielPosition,
    SimultaneousPosition,
    TurnPosition,
)
from arena.games.base import OPENSPIEL, Game, State
from arena.games.hooks import History, Hooks, Wording, hooks_for
from arena.games.options import Option
from arena.protocol import RESERVED_KEYS

try:
    import pyspiel
except ImportError:
    raise missing_extra("An OpenSpiel game", "openspiel", "open_spiel") from None

_Kind = pyspiel.GameType
# Different games give these names to the parameter that holds the number of players.
_SEAT_COUNTS = ("players", "num_players", "numPlayers")
# These parameters of universal_poker have a word for each seat, and their defaults are for two.
_POKER_LISTS = ("blind", "stack")
# OpenSpiel does not say whether a game's actions are public. Where it hides anything, they are
# kept secret unless they are known to be made in the open.
_OPEN_ACTIONS = frozenset(
    "kuhn_poker leduc_poker repeated_leduc_poker universal_poker repeated_poker liars_dice"
    " liars_dice_ir bridge tiny_bridge_4p dou_dizhu".split()
)
_UNDECLARED_SECRETS = ("blackjack",)  # OpenSpiel's text shows the dealer's hidden card.
_WITHOUT_NUMBERS = ("crossword",)  # The games whose actions have no numbers.
# These games have so few deals that one which fits a view is soon guessed.
_FEW_DEALS = ("kuhn_poker", "leduc_poker")
# In these games, a position's text shows all that matters for the rest of the game.
_WHOLE_IN_TEXT = frozenset("tic_tac_toe connect_four mnk hex y nim clobber".split())
# In these games, an action's name depends on a position that its seat cannot rebuild.
_NAMED_BY_POSITION = frozenset("dark_chess kriegspiel oh_hell rbc social_deduction".split())
_MAX_GUESSES = 100_000
_MOVES_FOR_LEGEND = 8


def _obstacle(kind: Any) -> str | None:
    """Return the reason why arena cannot run a game, or None if it can."""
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
    """Say whether a game's returns are scaled to make its scores, and not just compared."""
    is_constant = kind.utility in (_Kind.Utility.ZERO_SUM, _Kind.Utility.CONSTANT_SUM)
    return is_constant and kind.dynamics == _Kind.Dynamics.SEQUENTIAL and kind.max_num_players > 1


def playable_names() -> list[str]:
    """Return OpenSpiel's names for those of its games that arena can run."""
    return sorted(kind.short_name for kind in pyspiel.registered_games() if not _obstacle(kind))


def listing() -> list[str]:
    """Return the lines that `arena games openspiel` prints."""
    return [OPENSPIEL + name for name in playable_names()]


def game_class(name: str) -> type[Game]:
    """Make a `Game` class for OpenSpiel's game `name`, or raise ArenaError with the reason."""
    kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
    if name not in kinds:
        similar = nearest(name, kinds)
        advice = f"did you mean {similar!r}?" if similar else "`arena games openspiel` lists them"
        raise ArenaError(f"OpenSpiel has no game {name!r}; {advice}")
    kind = kinds[name]
    if obstacle := _obstacle(kind):
        raise ArenaError(f"arena cannot run {OPENSPIEL}{name}: {obstacle}")
    fewest_players = max(2 if _has_shares(kind) else 1, kind.min_num_players)
    attributes = {
        "__doc__": kind.long_name,
        "name": OPENSPIEL + name,
        "kind": kind,
        "seats": range(fewest_players, kind.max_num_players + 1),
        "options": {
            key: Option(default)
            for key, default in kind.parameter_specification.items()
            if isinstance(default, bool | int | float | str) and key not in RESERVED_KEYS
        },
    }
    return type(name, (OpenSpielGame,), attributes)


def _load(kind: Any, players: int | None, rules: Mapping[str, Any]) -> Any:
    """Load OpenSpiel's game object, with the parameters that seat `players` added to `rules`."""
    parameters = dict(rules)
    for key in _SEAT_COUNTS:
        if players and key in kind.parameter_specification:
            parameters.setdefault(key, players)
    poker_seats = parameters.get("numPlayers", 2)
    if poker_seats != 2:
        for key in _POKER_LISTS:
            first_default = kind.parameter_specification[key].split()[0]
            parameters.setdefault(key, " ".join([first_default] * poker_seats))
    try:
        return pyspiel.load_game(kind.short_name, parameters)
    except pyspiel.SpielError as error:
        raise ValueError(f"OpenSpiel refuses these rules: {error}") from None


class OpenSpielGame(Game):
    """This is the base of the classes that `game_class` makes, one for each OpenSpiel game."""

    kind: ClassVar[Any]
    move_help = "A move is the number of an action."
    view_help = "The view has state, which is OpenSpiel's text for what this seat knows."

    @classmethod
    def parse_option(cls, key: str, value: object) -> Any:
        if key == "players":  # The protocol reserves this key, so it is not among the options.
            return Option(2).parse(value)
        return super().parse_option(key, value)

    def __init__(self, players: int | None = None, rules: Mapping[str, Any] | None = None) -> None:
        """Load the OpenSpiel game with these rules, and work out what kind of game it is."""
        parsed = {key: self.parse_option(key, value) for key, value in (rules or {}).items()}
        self.spiel = _load(self.kind, players, parsed)
        if players not in (None, self.spiel.num_players()):
            raise ValueError(f"with these rules {self.name} has {self.spiel.num_players()} players")
        super().__init__(self.spiel.num_players())
        # One parameter may set another's default, as board_size does for num_rows.
        parameters = self.spiel.get_parameters()
        self.rules = {key: parameters[key] for key in self.options if key in parameters}
        kind = self.spiel.get_type()  # The parameters can change what kind of game it is.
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
        """Return one team of all seats for a cooperative game, and no teams for any other."""
        return (tuple(range(self.players)),) if self._is_cooperative else ()

    @property
    def openings(self) -> int:
        """Return the default number of random opening plies: none for a game without shares."""
        return super().openings if self.has_shares else 0

    def deal(self, rng: Random) -> str:
        """Return a setup that holds the seed for the game's chance events, if it has any."""
        return f"{SEED}{rng.getrandbits(128)}" if self.has_luck else ""

    def start(self, setup: str) -> State:
        return self._position(self.spiel.new_initial_state(), setup)

    def _position(self, spiel: Any, setup: str) -> State:
        """Wrap one of OpenSpiel's states in the class of position that suits this game."""
        position_class = SimultaneousPosition if self.is_simultaneous else TurnPosition
        return position_class(self, spiel, setup)

    def setup_to_store(self, setup: str, state: State) -> str:
        """Return the chance outcomes that the game drew, to be stored in place of their seed."""
        assert isinstance(state, OpenSpielPosition)
        return ",".join(map(str, state.luck))

    def sample(
        self, seat: int, view: Mapping[str, str], moves: Sequence[str], rng: Random
    ) -> State:
        """Replay the view's history or, in a small card game, guess deals until one fits."""
        if not self.has_secrets:
            spiel = self.spiel.new_initial_state()
            history = [int(action) for action in view["history"].split(",") if action]
            while (made := len(spiel.history())) < len(history):
                if spiel.is_simultaneous_node():
                    spiel.apply_actions(history[made : made + self.players])
                else:
                    spiel.apply_action(history[made])
            return self._position(spiel, self.deal(rng))
        if self.kind.short_name in _FEW_DEALS:
            for _ in range(_MAX_GUESSES):
                state = self.start(self.deal(rng))
                for move in moves:
                    state.apply(move)
                if state.view(seat) == view:
                    return state
        raise NotImplementedError(f"{self.name} cannot make a state from a view")


@hooks_for(OpenSpielGame)
class OpenSpielHooks(Hooks):
    """These hooks make replays readable, where moves are numbers and seats have no names."""

    game: OpenSpielGame
    hides_move_count = True  # Failed tries are moves too, in a phantom game.
    numbers_moves = True

    def rules_in_words(self) -> list[str]:
        """Say which mark is whose, and what the position is. OpenSpiel has no text of its rules."""
        marks = [f"Seat {seat} is {mark}." for seat, mark in enumerate(self.legend())]
        secrets = (
            "The position is OpenSpiel's text of what your seat knows, with any cards or dice of"
            " your own. Cards may be numbered from 0."
        )
        return [" ".join(marks), secrets if self.game.has_secrets else ""]

    def wording(
        self, seat: int, view: Mapping[str, str], legal: Sequence[str], history: History
    ) -> Wording:
        if not self.game.has_secrets:
            return openspiel_words.in_the_open(self.game.spiel, seat, view, legal)
        if self.game.kind.short_name in _NAMED_BY_POSITION:
            return Wording(view["state"], list(legal), list(history))
        stand_in = self.game.start(f"{SEED}0")
        assert isinstance(stand_in, OpenSpielPosition)
        return openspiel_words.in_secret(stand_in.spiel, seat, view, legal, history)

    def move_label(self, state: State, seat: int, move: str) -> str:
        """Return OpenSpiel's name for the action with this number, for a replay to show."""
        assert isinstance(state, OpenSpielPosition)
        return openspiel_words.name_of(state.spiel, seat, move)

    def position_key(self, state: State) -> Hashable | None:
        """Return the position's text with the number of moves made, where that tells all."""
        assert isinstance(state, OpenSpielPosition)
        if self.game.kind.short_name not in _WHOLE_IN_TEXT:
            return None
        return str(state.spiel), state.spiel.move_number()

    def legend(self) -> list[str]:
        """Return each seat's mark on the board, or nothing unless every seat clearly has one.

        A seat's mark is the character that most of its moves add, and that no other seat adds.
        """
        added, marking_moves = self._count_added_marks()
        legend = []
        for seat, counts in enumerate(added):
            marks = [
                mark
                for mark, count in counts.items()
                if 2 * count > marking_moves[seat]
                and sum(mark in seat_counts for seat_counts in added) == 1
            ]
            if len(marks) != 1:
                return []
            legend.append(marks[0])
        return legend

    def _count_added_marks(self) -> tuple[list[Counter[str]], Counter[int]]:
        """Play a few random moves, and count the characters that they add to the position's text.

        Return, by seat, how many moves added each character, and how many added any.
        """
        game = self.game
        rng = Random(0)
        added = [Counter[str]() for _ in range(game.players)]
        marking_moves = Counter[int]()
        state = game.start(game.deal(rng))
        assert isinstance(state, OpenSpielPosition)
        for _ in range(_MOVES_FOR_LEGEND):
            if state.outcome or game.is_simultaneous:
                break
            seat = state.seat
            before = Counter(str(state.spiel))
            steps.play(state, steps.random_moves(game, state, rng))
            if new_marks := [mark for mark in Counter(str(state.spiel)) - before if mark.strip()]:
                added[seat].update(new_marks)
                marking_moves[seat] += 1
        return added, marking_moves
