"""The conformance suite that every game must pass."""

import os
import warnings
from collections.abc import Mapping
from contextlib import suppress
from random import Random

from arena import protocol
from arena.games import Drawing, Game, IllegalMove, State
from arena.games.base import MAX_PLIES
from arena.games.blame import Breach, Stuck, stopping_when_stuck, where
from arena.games.spec import GameChoice, load_game
from arena.records.terms import GameSpec
from arena.referee import breaches, vetting
from arena.referee.breaches import is_word

__all__ = ["check_game"]

_MOVES_TRIED = 3  # In each position.


def check_game(
    game: type[Game] | Game | str | os.PathLike[str],
    *,
    players: int | None = None,
    rules: Mapping[str, object] | None = None,
    games: int = 20,
    seed: int = 0,
) -> None:
    """Play random games, and raise AssertionError at the first breach of the `Game` contract.
    What is playable but unwise gets a warning.

    `game` is a `Game` or its class, a file, or a name. Without `players`, every number of seats
    up to four (or the smallest) is tried.
    """
    tables: list[tuple[Game, GameSpec | None]] = []
    if isinstance(game, Game):
        tables.append((game, None))
    else:
        choice = GameChoice(os.fspath(game)) if isinstance(game, str | os.PathLike) else None
        kind = choice.kind if choice else game
        assert isinstance(kind, type)
        sizes = [size for size in kind.seats if size <= max(4, min(kind.seats))]
        for size in [players] if players else sizes:
            spec = choice.specify(size, rules or {}) if choice else None
            tables.append((load_game(spec) if spec else kind(size, rules), spec))
    found: dict[str | None, None] = {}
    for table, spec in tables:
        if not is_word(getattr(table, "name", None)):
            raise AssertionError("`name` must be one word")
        twin = type(table)(table.players, {k: protocol.spell(v) for k, v in table.rules.items()})
        _require(twin.rules == table.rules, table, "__init__", "must take its `rules` as text too")
        try:
            with stopping_when_stuck():
                finding = _play_games(table, spec, games, seed)
                found |= dict.fromkeys([finding, vetting.unhidden_secret(table), _no_sample(table)])
        except Stuck as stuck:
            raise AssertionError(f"it is stuck: {stuck}").with_traceback(
                stuck.__traceback__
            ) from None
    for warning in filter(None, found):
        warnings.warn(warning, stacklevel=2)


def _play_games(game: Game, spec: GameSpec | None, games: int, seed: int) -> str | None:
    finding, differs_here = None, False
    with suppress(Exception):  # The games below say more about it.
        if randomness := vetting.outside_randomness(game, spec):
            finding, differs_here = randomness.text, not randomness.only_between_processes
    for number in range(games):
        moves: list[str] = []
        try:
            _play(game, f"{seed} {number}", moves)
        except Exception as error:
            if finding and isinstance(error, AssertionError | IllegalMove) and differs_here:
                raise AssertionError(finding) from None
            error.add_note(f"with {game.players} players, after: {' '.join(moves) or 'no move'}")
            raise
    return finding


def _no_sample(game: Game) -> str | None:
    if type(game).sample is Game.sample and (game.hidden or game.deal(Random(0))):
        return f"{where(game, 'deal')} needs a sample() beside it, or no bot can use turn.state"
    return None


def _require(condition: object, owner: Game | State, method: str, breach: str) -> None:
    if not condition:
        raise Breach(owner, method, breach)


def _snapshot(game: Game, state: State) -> object:
    views = [dict(state.view(seat)) for seat in range(game.players)]
    return state.outcome or (state.seat, list(state.legal_moves())), views


def _play(game: Game, seed: str, moves: list[str]) -> None:
    rng = Random(seed)
    setup = game.deal(Random(seed))
    _require(isinstance(setup, str), game, "deal", "must return text")
    _require(
        setup == game.deal(Random(seed)), game, "deal", "must use only the rng that it is given"
    )
    state = game.start(setup)
    course = [_snapshot(game, state)]
    while not state.outcome:
        _require(
            len(moves) < MAX_PLIES, state, "apply", f"must end a game within {MAX_PLIES:,} moves"
        )
        legal = _check_position(game, state, rng)
        unchanged = _snapshot(game, state) == course[-1]
        _require(unchanged, state, "copy", "must share nothing that a move, or a look, changes")
        _check_sample(game, state, moves, rng)
        _require(_snapshot(game, state) == course[-1], game, "sample", "must change no other state")
        move = rng.choice(legal)
        moves.append(state.play(move) or move)
        course.append(_snapshot(game, state))
    breaches.check_record(game, state, setup, moves)
    _check_end(game, state, moves)
    again = game.start(game.setup_to_store(setup, state))
    for next_move, expected in zip([*moves, None], course, strict=True):
        same = _snapshot(game, again) == expected
        _require(same, game, "start", "must give the same game for the same setup and moves")
        if next_move:
            again.play(next_move)


def _check_position(game: Game, state: State, rng: Random) -> list[str]:
    legal = breaches.legal_moves(game, state)
    _require(
        state.legal_text() == " " + " ".join(legal), state, "legal_text", "must match legal_moves()"
    )
    for seat in range(game.players):
        view = state.view(seat)
        words = all(is_word(key) and "=" not in key for key in view)
        _require(words, state, "view", "has a key that is not one word")
        texts = all(isinstance(value, str) for value in view.values())
        _require(texts, state, "view", "has a value of another type; a view's values must be text")
        sent = protocol.decode_pairs(state.view_text(seat).split())
        _require(sent == view, state, "view_text", "must match view()")
    _require(len(set(legal)) == len(legal), state, "legal_moves", "must list each move once")
    lower = [move.lower() for move in legal]
    for move in rng.sample(legal, min(len(legal), _MOVES_TRIED)):
        for spelling in (move.upper(), move.lower()) if lower.count(move.lower()) == 1 else (move,):
            played = state.copy().play(spelling)
            _require(
                played in (move, None), state, "play", f"must return {move!r} for {spelling!r}"
            )
    for nonsense in ("", "no-such-move", f"{legal[0]} {legal[0]}", "\N{SNOWMAN}"):
        _require(
            _refuses(state, nonsense), state, "play", f"must raise IllegalMove for {nonsense!r}"
        )
    _check_pictures(game, state)
    return legal


def _check_sample(game: Game, state: State, moves: list[str], rng: Random) -> None:
    if game.secret_moves or (len(moves) > 30 and len(moves) % 10):  # It may replay the game.
        return
    try:
        guess = game.sample(state.seat, state.view(state.seat), moves, rng)
    except NotImplementedError:
        return
    seen = [(one.seat, one.view(state.seat), one.legal_moves()) for one in (state, guess)]
    _require(
        seen[0] == seen[1], game, "sample", "must give the seat the same view and the same moves"
    )


def _check_end(game: Game, state: State, moves: list[str]) -> None:
    assert state.outcome
    ending = state.outcome.ending
    _require(
        is_word(ending) and ending != "fault", state, "apply", "must end with one word, not `fault`"
    )
    _require(
        not moves or _refuses(state, moves[-1]), state, "play", "must refuse moves after the end"
    )
    _check_pictures(game, state)


def _check_pictures(game: Game, state: State) -> None:
    for viewer in (None, *range(game.players)):
        _require(isinstance(state.describe(viewer), str), state, "describe", "must return text")
        _require(
            isinstance(state.draw(viewer), Drawing | None), state, "draw", "must return a Drawing"
        )


def _refuses(state: State, move: str) -> bool:
    try:
        state.play(move)
    except IllegalMove:
        return True
    return False
