"""Vetting finds the mistakes in a user's game before any bot plays it, in a second or so."""

from collections.abc import Callable, Iterator
from itertools import islice
from random import Random
from time import perf_counter

from arena.common.errors import GameError
from arena.games import Game, Outcome, lookup, steps
from arena.games.blame import Breach, blaming, failure_message, where
from arena.games.hooks import hooks_of
from arena.games.spec import load_game
from arena.games.traits import traits_of
from arena.records.terms import GameSpec
from arena.referee import breaches
from arena.referee.random_walk import RandomWalk
from arena.referee.repeatability import outside_randomness

_MAX_STEPS = 3000
_DEALS_COMPARED = 200
_SECONDS_FOR_DEALS = 0.3
_LUCK = b"0"


def is_users_own(spec: GameSpec) -> bool:
    """Say whether a game comes from a user's file, folder or package."""
    return spec.source is not None or lookup.is_package(spec.reference)


def vet(spec: GameSpec, warn: Callable[[str], None], *, to_replay: bool = False) -> None:
    """Play a user's game at random, and pass `warn` whatever is playable but unwise.

    This raises GameError for a game that cannot be played or, with `to_replay`, for one whose
    stored games could not be replayed. Built-in games and OpenSpiel's are taken on trust. So is
    a hosted game, each of whose calls is checked as it is made.
    """
    game = load_game(spec)
    if caution := hooks_of(game).caution():
        warn(f"{spec.name}: {caution}")
    if not is_users_own(spec):
        return
    if traits_of(game).is_hosted:
        for warning in ignored_traits(game):
            warn(f"{spec.name}: {warning}")
        return
    with blaming(spec.name):
        randomness = outside_randomness(game, spec)
        warnings = [unhidden_secret(game), _failing_copy(game), *ignored_traits(game)]
    if randomness:
        if to_replay and not randomness.replayable:
            raise GameError(failure_message(spec.name, randomness.text))
        warnings.insert(0, randomness.text)
    for warning in filter(None, warnings):
        warn(f"{spec.name}: {warning}")


def random_outcome(spec: GameSpec) -> Outcome | None:
    """Return the outcome of one game of random moves, or None if it is very long or hosted.

    It shows what kind of outcome the game gives, such as whether it has points.
    """
    game = load_game(spec)
    if traits_of(game).is_hosted:
        return None
    rng = Random(0)
    with blaming(spec.name):
        positions = RandomWalk(game, rng).positions(game.deal(rng), _LUCK)
        *_, last = islice(positions, 1 + _MAX_STEPS)
        return last.outcome


def unhidden_secret(game: Game) -> str | None:
    """Return a warning if a game is not `hidden`, yet two deals look alike to its first mover."""
    if game.hidden:
        return None
    setup_by_appearance: dict[tuple[str, str], str] = {}
    deadline = perf_counter() + _SECONDS_FOR_DEALS
    for seed in range(_DEALS_COMPARED):
        setup = game.deal(Random(seed))
        if not setup or perf_counter() > deadline:
            return None
        state = steps.start(game, setup, _LUCK)
        seat, legal = next(iter(breaches.choices(game, state).items()))
        appearance = (state.view_text(seat), " ".join(legal))
        if setup_by_appearance.setdefault(appearance, setup) != setup:
            return (
                f"{where(game, 'deal')} settles luck that the view does not show, so a bot could"
                " remember it for the round's next game. Set `hidden = True`"
            )
    return None


def _failing_copy(game: Game) -> str | None:
    """Return a warning if a game's first position cannot be copied."""
    try:
        breaches.copy(steps.start(game, game.deal(Random(0)), _LUCK))
    except Breach as breach:
        return f"{breach}\nA bot that searches will crash there, through no fault of its own"
    return None


def ignored_traits(game: Game) -> Iterator[str]:
    """Yield a warning for each attribute that looks meant for arena, and does nothing as it is."""
    teams = game.teams
    looks_like_teams = (
        isinstance(teams, tuple | list) and len(teams) > 0 and isinstance(teams[0], tuple | list)
    )
    if looks_like_teams and not traits_of(game).teams:
        yield "`teams` is ignored: the class itself must set it, with each seat in one team"
    if isinstance(game.rank_by, str) and game.rank_by not in ("elo", "points"):
        yield f"`rank_by` is ignored: it must be 'elo' or 'points', not {game.rank_by!r}"
