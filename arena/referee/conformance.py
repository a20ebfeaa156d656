"""The conformance suite holds a game to the whole of the interface, by playing it at random."""

from contextlib import suppress
from random import Random

from arena import protocol
from arena.games import Drawing, Game, IllegalMove, SimultaneousState, State, steps
from arena.games.base import MAX_PLIES
from arena.games.blame import Breach, StuckInterrupt, stopping_when_stuck, where
from arena.games.chance import dice_of
from arena.games.outcome import points_of
from arena.games.traits import traits_of
from arena.records.terms import GameSpec
from arena.referee import breaches, vetting
from arena.referee.breaches import is_word
from arena.referee.random_walk import RandomWalk, try_nonsense
from arena.referee.repeatability import outside_randomness
from arena.sdk.turn import sample_state

_MOVES_TRIED = 3  # How many of a seat's legal moves are tried in each position.
# A sample may replay the whole game, so after the early moves it is checked only now and then.
_EARLY_MOVES = 30
_MOVES_BETWEEN_SAMPLES = 10


def examine(game: Game, spec: GameSpec | None, games: int, seed: int) -> list[str]:
    """Check `games` random games, and return warnings of whatever is playable but unwise.

    This raises AssertionError at the first breach of the interface. Other processes load the game
    from `spec` if it is given.
    """
    if not is_word(getattr(game, "name", None)):
        raise AssertionError("`name` must be one word")
    rules_as_text = {key: protocol.spell(value) for key, value in game.rules.items()}
    twin = type(game)(game.players, rules_as_text)
    _require(twin.rules == game.rules, game, "__init__", "must take its `rules` as text too")
    try:
        with stopping_when_stuck():
            warnings = [
                _check_games(game, spec, games, seed),
                vetting.unhidden_secret(game),
                no_sample(game),
                *vetting.ignored_traits(game),
            ]
    except StuckInterrupt as stuck:
        raise AssertionError(f"it is stuck: {stuck}").with_traceback(stuck.__traceback__) from None
    return [warning for warning in warnings if warning]


def no_sample(game: Game) -> str | None:
    """Return a warning if a game needs a `sample` of its own for search bots, and has none."""
    if type(game).sample is not Game.sample:
        return None
    if game.hidden or game.deal(Random(0)):
        return f"{where(game, 'deal')} needs a sample() beside it, or no bot can use turn.state"
    if game.secret_moves and game.players > 1:
        return "`secret_moves` needs a sample() beside it, or no bot can use turn.state"
    return None


def _check_games(game: Game, spec: GameSpec | None, games: int, seed: int) -> str | None:
    """Check `games` random games, and return a warning of any randomness outside the deal."""
    randomness = None
    with suppress(Exception):  # The games below fail too, and say more about it.
        randomness = outside_randomness(game, spec)
    for number in range(games):
        walk = _CheckedWalk(game, f"{seed} {number}")
        try:
            walk.check()
        except Exception as error:
            is_symptom = isinstance(error, AssertionError | IllegalMove)
            if is_symptom and randomness and not randomness.only_between_processes:
                raise AssertionError(randomness.text) from None
            moves = " ".join(walk.played) or "no move"
            error.add_note(f"with {game.players} players, after: {moves}")
            raise
    return randomness.text if randomness else None


class _CheckedWalk(RandomWalk):
    """This walk checks every method of the game in each position, and then the game's replay."""

    def __init__(self, game: Game, seed: str) -> None:
        super().__init__(game, Random(seed))
        self._seed = seed
        self._lists_moves = traits_of(game).lists_moves
        self._snapshots: list[object] = []  # One for each position so far.
        self._last_step: dict[int, str] = {}

    def check(self) -> None:
        """Play the game to its end, and raise Breach at the first flaw."""
        game = self.game
        setup = game.deal(Random(self._seed))
        _require(isinstance(setup, str), game, "deal", "must return text")
        is_repeated = setup == game.deal(Random(self._seed))
        _require(is_repeated, game, "deal", "must use only the rng that it is given")
        for state in self.positions(setup, self._seed.encode()):
            self._snapshots.append(_snapshot(game, state))
        breaches.check_record(game, state, setup, self.played)
        self._check_end(state)
        self._check_replay(game.setup_to_store(setup, state), _rolled(game, state))

    def choose_step(self, state: State) -> dict[int, str]:
        """Choose a random step, and check the position before that step is played."""
        game = self.game
        is_short = len(self.played) < MAX_PLIES
        _require(is_short, state, "apply", f"must end a game within {MAX_PLIES:,} moves")
        step = self._last_step = super().choose_step(state)
        _check_views(game, state)
        _check_pictures(game, state)
        if self._lists_moves:
            _check_listed_moves(state, step, self.rng)
        else:
            try_nonsense(state, step)
            breaches.play_own_moves(game, breaches.copy(state), step)
        is_unchanged = _snapshot(game, state) == self._snapshots[-1]
        _require(is_unchanged, state, "copy", "must share nothing that a move, or a look, changes")
        _check_sample(game, state, self.played, self.rng)
        is_unchanged = _snapshot(game, state) == self._snapshots[-1]
        _require(is_unchanged, game, "sample", "must change no other state")
        return step

    def _check_end(self, state: State) -> None:
        """Check a finished game's ending and pictures, and that it takes no more moves."""
        assert state.outcome
        ending = state.outcome.ending
        is_allowed = is_word(ending) and ending != "fault"
        _require(is_allowed, state, "apply", "must end with one word, not `fault`")
        if self._last_step and self._lists_moves:
            is_refused = _refuses(state, self._last_step)
            _require(is_refused, state, "play", "must refuse moves after the end")
        _check_pictures(self.game, state)

    def _check_replay(self, stored_setup: str, rolled: list[str]) -> None:
        """Check that what would be stored of this game gives the same positions again."""
        game = self.game
        replay = steps.start(game, stored_setup, rolled)
        snapshots = [_snapshot(game, replay) for _ in steps.steps_of(replay, self.played)]
        snapshots.append(_snapshot(game, replay))
        is_same = snapshots == self._snapshots
        _require(is_same, game, "start", "must give the same game for the same setup and moves")


def _require(condition: bool, owner: Game | State, method: str, breach: str) -> None:
    """Raise a Breach that names `method`, unless `condition` holds."""
    if not condition:
        raise Breach(owner, method, breach)


def _snapshot(game: Game, state: State) -> object:
    """Return all that can be seen of a position, as a value that later moves do not change."""
    views = [dict(state.view(seat)) for seat in range(game.players)]
    if state.outcome:
        return (state.outcome, points_of(state.outcome)), views
    return breaches.choices(game, state), views


def _rolled(game: Game, state: State) -> list[str]:
    """Return what chance has chosen so far in a game, as text."""
    dice = dice_of(state) if traits_of(game).has_chance else None
    return dice.rolled if dice else []


def _check_views(game: Game, state: State) -> None:
    """Check that each seat's view is text under one-word keys, and is sent as it is."""
    for seat in range(game.players):
        view = state.view(seat)
        keys_are_words = all(is_word(key) and "=" not in key for key in view)
        _require(keys_are_words, state, "view", "has a key that is not one word")
        if not all(isinstance(value, str) for value in view.values()):
            raise Breach(state, "view", "has a value of another type; a view's values must be text")
        sent = protocol.decode_pairs(state.view_text(seat).split())
        _require(sent == view, state, "view_text", "must match view()")


def _check_pictures(game: Game, state: State) -> None:
    """Check that a position can be described and drawn for every seat, and for an onlooker."""
    for viewer in (None, *range(game.players)):
        _require(isinstance(state.describe(viewer), str), state, "describe", "must return text")
        picture = state.draw(viewer)
        _require(isinstance(picture, Drawing | None), state, "draw", "must return a Drawing")


def _check_listed_moves(state: State, step: dict[int, str], rng: Random) -> None:
    """Check each mover's list of moves, and try a few of them on copies of the state."""
    for seat in step:
        legal = steps.legal_moves(state, seat)
        _require(len(set(legal)) == len(legal), state, "legal_moves", "must list each move once")
        tried = rng.sample(legal, min(len(legal), _MOVES_TRIED))
        if isinstance(state, SimultaneousState):
            # The referee itself looks these moves up, so the game meets only legal ones.
            for move in tried:
                steps.play(breaches.copy(state), step | {seat: move})
        else:
            _check_turn(state, seat, legal, tried)


def _check_turn(state: State, seat: int, legal: list[str], tried: list[str]) -> None:
    """Check that a game of turns takes the `tried` moves in any case, and refuses nonsense."""
    is_spelt_alike = state.legal_text() == " " + " ".join(legal)
    _require(is_spelt_alike, state, "legal_text", "must match legal_moves()")
    lowered = [move.lower() for move in legal]
    for move in tried:
        case_matters = lowered.count(move.lower()) > 1
        spellings = [move] if case_matters else [move.upper(), move.lower()]
        for spelling in spellings:
            if breaches.copy(state).play(spelling) not in (move, None):
                raise Breach(state, "play", f"must return {move!r} for {spelling!r}")
    for nonsense in ("", "no-such-move", f"{legal[0]} {legal[0]}", "\N{SNOWMAN}"):
        if not _refuses(state, {seat: nonsense}):
            raise Breach(state, "play", f"must raise IllegalMove for {nonsense!r}")


def _check_sample(game: Game, state: State, moves: list[str], rng: Random) -> None:
    """Check that no mover can tell a sampled state from the real one, if the game can sample."""
    is_due = len(moves) <= _EARLY_MOVES or len(moves) % _MOVES_BETWEEN_SAMPLES == 0
    if game.secret_moves or not is_due:
        return
    for seat in steps.movers(state):
        try:
            guess = sample_state(game, seat, state.view(seat), moves, _rolled(game, state), rng)
        except NotImplementedError:
            return
        if _seen_by(game, state, seat) != _seen_by(game, guess, seat):
            raise Breach(game, "sample", "must give the seat the same view and the same moves")


def _seen_by(game: Game, state: State, seat: int) -> object:
    """Return what one mover knows of a position: who moves, its view and its legal moves."""
    movers = steps.movers(state)
    view = state.view(seat)
    legal = steps.legal_moves(state, seat) if traits_of(game).lists_moves else []
    return movers, view, legal


def _refuses(state: State, step: dict[int, str]) -> bool:
    """Try to play a step, and say whether the game raised IllegalMove."""
    try:
        steps.play(state, step)
    except IllegalMove:
        return True
    return False
