"""The conformance suite that every game must pass."""

import os
from collections.abc import Mapping
from random import Random

from arena import protocol
from arena.games import Drawing, Game, IllegalMove, State, lookup
from arena.games.base import MAX_PLIES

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

    `game` is a `Game` or its class, a file, or a name. Without `players`, every number of seats
    up to four (or the smallest) is tried.
    """
    if isinstance(game, str | os.PathLike):
        game = lookup.load_class(lookup.resolve(os.fspath(game)))
    if isinstance(game, Game):
        tables = [game]
    else:
        sizes = [size for size in game.seats if size <= max(4, min(game.seats))]
        tables = [game(size, rules) for size in ([players] if players else sizes)]
    for table in tables:
        _require(_is_token(getattr(table, "name", None)), "`name` must be one word")
        twin = type(table)(table.players, {k: protocol.spell(v) for k, v in table.rules.items()})
        _require(twin.rules == table.rules, "`rules` must survive being sent to a bot as text")
        for number in range(games):
            moves: list[str] = []
            try:
                _play(table, f"{seed} {number}", moves)
            except Exception as error:
                error.add_note(
                    f"with {table.players} players, after: {' '.join(moves) or 'no move'}"
                )
                raise


def _require(condition: object, breach: str) -> None:
    if not condition:
        raise AssertionError(breach)


def _is_token(word: object) -> bool:
    return isinstance(word, str) and word.split() == [word]


def _snapshot(game: Game, state: State) -> object:
    views = [dict(state.view(seat)) for seat in range(game.players)]
    return state.outcome or (state.seat, list(state.legal_moves())), views


def _play(game: Game, seed: str, moves: list[str]) -> None:
    rng = Random(seed)
    setup = game.deal(Random(seed))
    _require(isinstance(setup, str), "deal() must return text")
    _require(setup == game.deal(Random(seed)), "deal() must use only the rng that it is given")
    state = game.start(setup)
    course = [_snapshot(game, state)]
    while not state.outcome:
        _require(len(moves) < MAX_PLIES, f"a game must end within {MAX_PLIES:,} moves")
        _check_position(game, state, rng)
        _check_sample(game, state, moves, rng)
        _require(
            _snapshot(game, state) == course[-1],
            "looking, and playing on a copy(), must not change a state",
        )
        moves.append(state.play(rng.choice(state.legal_moves())))
        course.append(_snapshot(game, state))
    _check_end(game, state, moves)
    again = game.start(game.setup_to_store(setup, state))
    for move, expected in zip([*moves, None], course, strict=True):
        _require(
            _snapshot(game, again) == expected, "the same setup and moves must give the same game"
        )
        if move:
            again.play(move)


def _check_position(game: Game, state: State, rng: Random) -> None:
    _require(state.seat in range(game.players), f"`seat` is {state.seat!r}, which is not a seat")
    legal = state.legal_moves()
    _require(legal, "a game that has no `outcome` must have a legal move")
    _require(all(map(_is_token, legal)), "each move must be text of one word")
    _require(
        len({move.lower() for move in legal}) == len(legal), "moves must differ by more than case"
    )
    _require(state.legal_text() == " " + " ".join(legal), "legal_text() must match legal_moves()")
    for seat in range(game.players):
        view = state.view(seat)
        _require(
            all(_is_token(key) and "=" not in key for key in view), "a view's key must be a word"
        )
        _require(
            all(isinstance(value, str) for value in view.values()), "a view's values must be text"
        )
        sent = protocol.decode_pairs(state.view_text(seat).split())
        _require(sent == view, "view_text() must match view()")
    for move in rng.sample(legal, min(len(legal), _MOVES_TRIED)):
        for spelling in (move.upper(), move.lower()):
            played = state.copy().play(spelling)
            _require(played == move, f"play({spelling!r}) must return {move!r}, not {played!r}")
    for nonsense in ("", "no-such-move", f"{legal[0]} {legal[0]}", "\N{SNOWMAN}"):
        _require(_refuses(state, nonsense), f"play({nonsense!r}) must raise IllegalMove")
    _check_pictures(game, state)


def _check_sample(game: Game, state: State, moves: list[str], rng: Random) -> None:
    if game.secret_moves or (len(moves) > 30 and len(moves) % 10):  # It may replay the game.
        return
    try:
        guess = game.sample(state.seat, state.view(state.seat), moves, rng)
    except NotImplementedError:
        return
    seen = [(one.seat, one.view(state.seat), one.legal_moves()) for one in (state, guess)]
    _require(seen[0] == seen[1], "sample() must give the seat the same view and the same moves")


def _check_end(game: Game, state: State, moves: list[str]) -> None:
    assert state.outcome
    scores, ending = state.outcome
    shares = len(scores) == game.players and min(scores) >= 0 and abs(sum(scores) - 1) < 1e-6
    _require(shares, f"scores must be one share for each seat, and sum to 1, unlike {scores}")
    _require(_is_token(ending) and ending != "fault", "an ending must be one word, and not `fault`")
    _require(not moves or _refuses(state, moves[-1]), "a finished game must refuse moves")
    _check_pictures(game, state)


def _check_pictures(game: Game, state: State) -> None:
    for viewer in (None, *range(game.players)):
        _require(isinstance(state.describe(viewer), str), "describe() must return text")
        _require(isinstance(state.draw(viewer), Drawing | None), "draw() must return a Drawing")


def _refuses(state: State, move: str) -> bool:
    try:
        state.play(move)
    except IllegalMove:
        return True
    return False
