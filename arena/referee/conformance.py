"""Holding a game to the whole of the interface, by playing it at random."""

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
from arena.sdk.turn import sample_state

_MOVES_TRIED = 3  # In each position.


def examine(game: Game, spec: GameSpec | None, games: int, seed: int) -> list[str]:
    """Raises AssertionError at the first breach. Returns warnings of what is unwise."""
    if not is_word(getattr(game, "name", None)):
        raise AssertionError("`name` must be one word")
    twin = type(game)(game.players, {key: protocol.spell(item) for key, item in game.rules.items()})
    _require(twin.rules == game.rules, game, "__init__", "must take its `rules` as text too")
    try:
        with stopping_when_stuck():
            found = [_play_games(game, spec, games, seed), vetting.unhidden_secret(game)]
            return list(filter(None, [*found, no_sample(game), *vetting.ignored_traits(game)]))
    except StuckInterrupt as stuck:
        raise AssertionError(f"it is stuck: {stuck}").with_traceback(stuck.__traceback__) from None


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


def no_sample(game: Game) -> str | None:
    if type(game).sample is Game.sample and (game.hidden or game.deal(Random(0))):
        return f"{where(game, 'deal')} needs a sample() beside it, or no bot can use turn.state"
    return None


def _require(condition: object, owner: Game | State, method: str, breach: str) -> None:
    if not condition:
        raise Breach(owner, method, breach)


def _snapshot(game: Game, state: State) -> object:
    views = [dict(state.view(seat)) for seat in range(game.players)]
    return (state.outcome, points_of(state.outcome)) if state.outcome else breaches.choices(
        game, state
    ), views


def _rolled(game: Game, state: State) -> list[str]:
    dice = dice_of(state) if traits_of(game).has_chance else None
    return dice.rolled if dice else []


def _play(game: Game, seed: str, moves: list[str]) -> None:
    rng = Random(seed)
    setup = game.deal(Random(seed))
    _require(isinstance(setup, str), game, "deal", "must return text")
    _require(
        setup == game.deal(Random(seed)), game, "deal", "must use only the rng that it is given"
    )
    state = steps.start(game, setup, seed.encode())
    course, step = [_snapshot(game, state)], {}
    while not state.outcome:
        _require(
            len(moves) < MAX_PLIES, state, "apply", f"must end a game within {MAX_PLIES:,} moves"
        )
        step = {seat: breaches.random_move(game, state, seat, rng) for seat in steps.movers(state)}
        _check_views(game, state)
        if traits_of(game).lists_moves:
            _check_listed_moves(state, step, rng)
        else:
            vetting.try_nonsense(state, step)
            breaches.play_own_moves(game, state.copy(), step)
        unchanged = _snapshot(game, state) == course[-1]
        _require(unchanged, state, "copy", "must share nothing that a move, or a look, changes")
        _check_sample(game, state, moves, rng)
        _require(_snapshot(game, state) == course[-1], game, "sample", "must change no other state")
        moves += breaches.play_own_moves(game, state, step).values()
        course.append(_snapshot(game, state))
    breaches.check_record(game, state, setup, moves)
    ending = state.outcome.ending
    _require(
        is_word(ending) and ending != "fault", state, "apply", "must end with one word, not `fault`"
    )
    if step and traits_of(game).lists_moves:
        _require(_refuses(state, step), state, "play", "must refuse moves after the end")
    _check_pictures(game, state)
    again = steps.start(game, game.setup_to_store(setup, state), _rolled(game, state))
    seen = [_snapshot(game, again) for _ in steps.steps_of(again, moves)]
    same = [*seen, _snapshot(game, again)] == course
    _require(same, game, "start", "must give the same game for the same setup and moves")


def _check_views(game: Game, state: State) -> None:
    for seat in range(game.players):
        view = state.view(seat)
        words = all(is_word(key) and "=" not in key for key in view)
        _require(words, state, "view", "has a key that is not one word")
        texts = all(isinstance(value, str) for value in view.values())
        _require(texts, state, "view", "has a value of another type; a view's values must be text")
        sent = protocol.decode_pairs(state.view_text(seat).split())
        _require(sent == view, state, "view_text", "must match view()")
    _check_pictures(game, state)


def _check_listed_moves(state: State, step: dict[int, str], rng: Random) -> None:
    for seat in step:
        legal = steps.legal_moves(state, seat)
        _require(len(set(legal)) == len(legal), state, "legal_moves", "must list each move once")
        at_once = isinstance(state, SimultaneousState)
        is_spelt_alike = at_once or state.legal_text() == " " + " ".join(legal)
        _require(is_spelt_alike, state, "legal_text", "must match legal_moves()")
        lower = [move.lower() for move in legal]
        for move in rng.sample(legal, min(len(legal), _MOVES_TRIED)):
            if at_once:  # The referee itself looks these moves up.
                steps.play(state.copy(), step | {seat: move})
                continue
            for spelling in (
                (move.upper(), move.lower()) if lower.count(move.lower()) == 1 else (move,)
            ):
                played = state.copy().play(spelling)
                _require(
                    played in (move, None), state, "play", f"must return {move!r} for {spelling!r}"
                )
        for nonsense in (
            () if at_once else ("", "no-such-move", f"{legal[0]} {legal[0]}", "\N{SNOWMAN}")
        ):
            _require(
                _refuses(state, {seat: nonsense}),
                state,
                "play",
                f"must raise IllegalMove for {nonsense!r}",
            )


def _check_sample(game: Game, state: State, moves: list[str], rng: Random) -> None:
    if game.secret_moves or (len(moves) > 30 and len(moves) % 10):  # It may replay the game.
        return
    for seat in steps.movers(state):
        try:
            guess = sample_state(game, seat, state.view(seat), moves, _rolled(game, state), rng)
        except NotImplementedError:
            return
        lists_moves = traits_of(game).lists_moves
        seen = [
            (steps.movers(one), one.view(seat), lists_moves and steps.legal_moves(one, seat))
            for one in (state, guess)
        ]
        _require(
            seen[0] == seen[1],
            game,
            "sample",
            "must give the seat the same view and the same moves",
        )


def _check_pictures(game: Game, state: State) -> None:
    for viewer in (None, *range(game.players)):
        _require(isinstance(state.describe(viewer), str), state, "describe", "must return text")
        _require(
            isinstance(state.draw(viewer), Drawing | None), state, "draw", "must return a Drawing"
        )


def _refuses(state: State, step: dict[int, str]) -> bool:
    try:
        steps.play(state, step)
    except IllegalMove:
        return True
    return False
