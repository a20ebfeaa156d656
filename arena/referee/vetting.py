"""Finding a game's mistakes before any bot plays it, by playing it at random and then again."""

import os
import pickle
import random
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

from arena.errors import GameError
from arena.games import Game, State, lookup
from arena.games.blame import Breach, blaming, is_in_game, where
from arena.games.spec import load_game
from arena.records.terms import GameSpec
from arena.referee import breaches

_GAMES = 20
_MAX_STEPS = 3000
_SECONDS = 0.3
_DEALS = 200
_HASH_SEEDS = 5
_OUTSIDE = "randomness outside the deal"
_CURE = "Draw all luck in deal(), from the rng that it is given"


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
    state = game.start(setup)
    if not isinstance(state, State) and not hasattr(state, "legal_moves"):
        raise Breach(game, "start", f"must return a State, not {state!r}")
    while not state.outcome:
        yield step("legal_moves", state, legal := breaches.legal_moves(game, state))
        yield step("view", state, state.view_text(state.seat))
        move = rng.choice(sorted(legal))
        try:
            moves.append(state.play(move) or move)
        except Exception as error:
            breaches.check_refusal(game, state, move, error)
            raise
        yield step("apply", state, (state.seat, state.outcome))
    breaches.check_record(game, state, setup, moves)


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
        state = game.start(setup)
        for move in moves:
            state.play(move)
    except Exception:
        return False
    return True


def _who_draws(game: Game, seed: int, length: int) -> str | None:
    """The line of the game that takes luck from the `random` module or from the system."""
    found: list[str] = []

    def watch(frame: FrameType, event: str, called: object) -> None:
        source = getattr(called, "__self__", None)
        is_luck = source is random.random.__self__ or called is os.urandom  # type: ignore[attr-defined]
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


def _first_difference(steps: list[Step], again: list[int]) -> Step | None:
    return next(
        (step for step, other in zip_longest(steps, again) if step and step.checksum != other), None
    )


def outside_randomness(game: Game, spec: GameSpec | None = None) -> Randomness | None:
    """Why one deal and the same moves give different games.

    Raises Breach, or the game's own exception, if the game cannot be played at all.
    """
    deadline, played = monotonic() + _SECONDS, []
    finding, replayable = None, True
    for seed in range(_GAMES):
        moves: list[str] = []
        steps = []
        for step in islice(_steps(game, seed, moves), _MAX_STEPS):
            steps.append(step)
            if monotonic() > deadline + _SECONDS and len(steps) > 10:
                break
        played.append(steps)
        again = [step.checksum for step in islice(_steps(game, seed, []), len(steps))]
        if odd := _first_difference(steps, again):
            culprit = _who_draws(game, seed, len(steps))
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
        state = game.start(setup)
        if setups.setdefault((state.view_text(state.seat), state.legal_text()), setup) != setup:
            return (
                f"{where(game, 'deal')} settles luck that the view does not show, so a bot could"
                " remember it for the round's next game. Set `hidden = True`"
            )
    return None


def vet(spec: GameSpec, warn: Callable[[str], None], *, to_replay: bool = False) -> None:
    """Raises GameError for a game that cannot be played or, `to_replay`, cannot be replayed."""
    if not (lookup.is_file(spec.reference) or lookup.is_package(spec.reference)):
        return
    game = load_game(spec)
    with blaming(spec.name):
        randomness = outside_randomness(game, spec)
        warnings = [randomness and randomness.text, unhidden_secret(game)]
    if to_replay and randomness and not randomness.replayable:
        raise GameError(f"the game {spec.name} failed; no bot is to blame.\n{randomness.text}")
    for warning in filter(None, warnings):
        warn(f"{spec.name}: {warning}")
