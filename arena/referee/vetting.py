"""Finding a game's mistakes before any bot plays it, by playing it at random and then again."""

import os
import pickle
import random
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice, zip_longest
from random import Random
from time import monotonic
from types import FrameType
from typing import NamedTuple
from zlib import crc32

from arena.common.errors import GameError
from arena.common.text import shorten
from arena.games import Game, IllegalMove, Outcome, State, lookup, steps
from arena.games.blame import Breach, blaming, is_in_game, where
from arena.games.chance import guesses
from arena.games.outcome import points_of
from arena.games.spec import load_game
from arena.games.traits import traits_of
from arena.records.terms import GameSpec
from arena.referee import breaches

_GAMES = 20
_MAX_STEPS = 3000
_SECONDS = 0.3
_DEALS = 200
_HASH_SEEDS = 5
_OUTSIDE = "randomness outside the deal"
_CURE = "Draw all luck from deal()'s rng, or set `has_chance = True` and use self.chance()"
_MOVES_WITH_NONSENSE = 6
_NONSENSE = ("", "?", "no such move", "%s \"'", "-1", "0.5", "nan", "²", "9" * 5000)


class Step(NamedTuple):
    """One thing that a game gave."""

    method: str
    checksum: int
    owner: Game | State


class Randomness(NamedTuple):
    text: str
    replayable: bool = True
    only_between_processes: bool = False


def _steps(game: Game, seed: int, moves: list[str]) -> Iterator[Step]:
    def step(method: str, owner: Game | State, given: object) -> Step:
        return Step(method, crc32(ascii(given).encode()), owner)

    rng = Random(seed)
    yield step("deal", game, setup := game.deal(Random(seed)))
    state = steps.start(game, setup, _luck(seed))
    if not isinstance(state, State) and not hasattr(state, "legal_moves"):
        raise Breach(game, "start", f"must return a State, not {state!r}")
    lists_moves = traits_of(game).lists_moves
    while not state.outcome:
        choices = breaches.choices(game, state)
        yield step("legal_moves" if lists_moves else "random_move", state, choices)
        yield step("view", state, list(map(state.view_text, choices)))
        chosen = {
            seat: rng.choice(sorted(legal))
            if lists_moves
            else breaches.random_move(game, state, seat, rng)
            for seat, legal in choices.items()
        }
        if not lists_moves and len(moves) < _MOVES_WITH_NONSENSE:
            try_nonsense(state, chosen)
        moves += chosen.values()
        breaches.play_own_moves(game, state, chosen)
        yield step(
            "apply", state, (state.seat, state.outcome, state.outcome and points_of(state.outcome))
        )
    breaches.check_record(game, state, setup, moves)


def _luck(seed: int) -> bytes:
    return b"%d" % seed


def try_nonsense(state: State, moves: dict[int, str]) -> None:
    """A bot may send anything as a free-form move, and must not be able to stop the league so."""
    seat, move = next(iter(moves.items()))
    for text in (
        *_NONSENSE,
        f"{move} {move}",
        move[:-1],
        move.upper(),
        re.sub(r"\d+", "99999999", move),
    ):
        try:
            with suppress(IllegalMove):
                steps.play(state.copy(), moves | {seat: text})
        except Exception as error:
            error.add_note(
                f"play() may raise only IllegalMove, and was given {shorten(text, 40)!r}"
            )
            raise


def random_outcome(spec: GameSpec) -> Outcome | None:
    """How one game of random moves ends, unless it is very long."""
    game, rng = load_game(spec), Random(0)
    with blaming(spec.name):
        state = steps.start(game, game.deal(rng), _luck(0))
        for _ in range(_MAX_STEPS):
            if not state.outcome:
                breaches.play_at_random(game, state, rng)
        return state.outcome


def checksums(game: Game, lengths: list[int]) -> list[list[int]]:
    return [
        [step.checksum for step in islice(_steps(game, n, []), most)]
        for n, most in enumerate(lengths)
    ]


def _can_be_replayed(game: Game, seed: int, moves: list[str]) -> bool:
    setup = game.deal(Random(seed))
    if setup != game.deal(Random(seed)):
        return True  # A setup is stored, however it came about.
    try:
        steps.position(game, setup, _luck(seed), moves)
    except Exception:
        return False
    return True


def _who_draws(game: Game, seed: int, length: int) -> str | None:
    """The line of the game that takes luck from the `random` module or from the system."""
    found: list[str] = []

    def watch(frame: FrameType, event: str, called: object) -> None:
        source = getattr(called, "__self__", None)
        is_luck = source in (random.random.__self__, guesses) or called is os.urandom  # type: ignore[attr-defined]
        caller: FrameType | None = frame
        while event == "c_call" and is_luck and caller and not found:
            if is_in_game(caller):
                code = caller.f_code
                found.append(f"{code.co_qualname}() ({code.co_filename}, line {caller.f_lineno})")
            caller = caller.f_back

    earlier = sys.getprofile()
    sys.setprofile(watch)
    try:
        list(islice(_steps(game, seed, []), length))
    finally:
        sys.setprofile(earlier)
    return found[0] if found else None


def _in_other_processes(game: Game | GameSpec, lengths: list[int]) -> Iterator[list[list[int]]]:
    """The same games where sets have other orders. A game that cannot be sent gives none."""
    import dill  # Unlike pickle, it can send a class that a script defines.

    try:
        message = pickle.dumps((sys.path, dill.dumps(game, recurse=True), lengths))
    except Exception:
        return
    code = f"import {__name__} as this; this.answer()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    for seed in range(_HASH_SEEDS):
        env = os.environ | {"PYTHONHASHSEED": str(seed)}
        with subprocess.Popen([sys.executable, "-Pc", code], env=env, **pipes) as child:  # type: ignore[call-overload]
            with suppress(subprocess.TimeoutExpired, EOFError, pickle.PickleError):
                yield pickle.loads(child.communicate(message, 60)[0])
            child.kill()


def answer() -> None:
    """The other end of `_in_other_processes`."""
    reply = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    sys.path[:], sent, lengths = pickle.load(sys.stdin.buffer)
    game = pickle.loads(sent)
    with reply, blaming(""):
        pickle.dump(
            checksums(load_game(game) if isinstance(game, GameSpec) else game, lengths), reply
        )


def _first_difference(taken: list[Step], again: list[int]) -> Step | None:
    return next(
        (step for step, other in zip_longest(taken, again) if step and step.checksum != other), None
    )


def outside_randomness(game: Game, spec: GameSpec | None = None) -> Randomness | None:
    """Why one deal and the same moves give different games.

    Raises Breach, or the game's own exception, if the game cannot be played at all.
    """
    deadline, played = monotonic() + _SECONDS, []
    finding, replayable = None, True
    for seed in range(_GAMES):
        moves: list[str] = []
        taken = []
        for step in islice(_steps(game, seed, moves), _MAX_STEPS):
            taken.append(step)
            if monotonic() > deadline + _SECONDS and len(taken) > 10:
                break
        played.append(taken)
        again = [step.checksum for step in islice(_steps(game, seed, []), len(taken))]
        if odd := _first_difference(taken, again):
            culprit = _who_draws(game, seed, len(taken))
            what = f"{culprit} uses" if culprit else f"{where(odd.owner, odd.method)} shows"
            finding = finding or f"{what} {_OUTSIDE}, so a game cannot be repeated. {_CURE}"
            replayable &= _can_be_replayed(game, seed, moves)
        if monotonic() > deadline:
            break
    if finding:
        return Randomness(finding, replayable)
    for elsewhere in _in_other_processes(spec or game, list(map(len, played))):
        if odd := next(filter(None, map(_first_difference, played, elsewhere)), None):
            cause = "differs from one process to the next, as the order of a set does"
            text = f"{where(odd.owner, odd.method)} {cause}: {_OUTSIDE}. Use sorted()"
            return Randomness(text, only_between_processes=True)
    return None


def unhidden_secret(game: Game) -> str | None:
    """A warning if two deals look alike to the first seat of a game that hides nothing."""
    setups: dict[tuple[str, str], str] = {}
    deadline = monotonic() + _SECONDS
    for seed in range(0 if game.hidden else _DEALS):
        if not (setup := game.deal(Random(seed))) or monotonic() > deadline:
            return None
        state = steps.start(game, setup, _luck(0))
        seat, legal = next(iter(breaches.choices(game, state).items()))
        if setups.setdefault((state.view_text(seat), " ".join(legal)), setup) != setup:
            return (
                f"{where(game, 'deal')} settles luck that the view does not show, so a bot could"
                " remember it for the round's next game. Set `hidden = True`"
            )
    return None


def ignored_traits(game: Game) -> Iterator[str]:
    """Warnings of attributes that look meant for arena, and do nothing as they are."""
    teams = game.teams
    if (
        not traits_of(game).teams
        and isinstance(teams, tuple | list)
        and teams
        and isinstance(teams[0], tuple | list)
    ):
        yield "`teams` is ignored: the class itself must set it, with each seat in one team"
    if isinstance(game.rank_by, str) and game.rank_by not in ("elo", "points"):
        yield f"`rank_by` is ignored: it must be 'elo' or 'points', not {game.rank_by!r}"


def vet(spec: GameSpec, warn: Callable[[str], None], *, to_replay: bool = False) -> None:
    """Raises GameError for a game that cannot be played or, `to_replay`, cannot be replayed."""
    if spec.source is None and not lookup.is_package(spec.reference):
        return
    game = load_game(spec)
    with blaming(spec.name):
        randomness = outside_randomness(game, spec)
        warnings = [randomness and randomness.text, unhidden_secret(game), *ignored_traits(game)]
    if to_replay and randomness and not randomness.replayable:
        raise GameError(f"the game {spec.name} failed; no bot is to blame.\n{randomness.text}")
    for warning in filter(None, warnings):
        warn(f"{spec.name}: {warning}")
