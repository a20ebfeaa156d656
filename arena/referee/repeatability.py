"""A game is repeatable if one deal and the same moves always give the same positions.

This module tests that by playing random games twice, and then again in other processes.
"""

import os
import pickle
import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, zip_longest
from random import Random
from time import perf_counter
from types import FrameType
from typing import NamedTuple
from zlib import crc32

from arena.games import Game, State, steps
from arena.games.blame import Breach, blaming, is_in_game, where
from arena.games.chance import guesses
from arena.games.outcome import points_of
from arena.games.spec import load_game
from arena.games.traits import traits_of
from arena.records.terms import GameSpec
from arena.referee import breaches
from arena.referee.random_walk import RandomWalk, try_nonsense

_GAMES = 20
_SECONDS = 0.3  # No game starts after this long, and one in progress is cut off at twice this.
_MIN_ANSWERS = 10  # Even a slow game is followed for more than this many answers.
_MAX_ANSWERS = 3000
_MOVES_WITH_NONSENSE = 6
_OTHER_PROCESSES = 5
_PROCESS_SECONDS = 60
_OUTSIDE = "randomness outside the deal"
_CURE = "Draw all luck from deal()'s rng, or set `has_chance = True` and use self.chance()"


class Randomness(NamedTuple):
    """This describes luck that a game takes from outside its deal."""

    text: str  # The warning for the game's author.
    replayable: bool = True  # Whether a stored game's moves could still be played again.
    only_between_processes: bool = False  # Whether the game does repeat within one process.


class _Answer(NamedTuple):
    """This is the checksum of what one method of a game or its state gave."""

    owner: Game | State
    method: str
    checksum: int


def _answer(owner: Game | State, method: str, value: object) -> _Answer:
    """Return a checksum of what a game's method gave, to compare with another run's."""
    return _Answer(owner=owner, method=method, checksum=crc32(ascii(value).encode()))


class _RecordedWalk(RandomWalk):
    """This walk reports all that the game answers, so that two walks of one seed can be compared.

    It chooses from sorted moves, so a listing whose order varies does not change its course.
    """

    def __init__(self, game: Game, seed: int) -> None:
        super().__init__(game, Random(seed))
        self._seed = seed
        self._luck = b"%d" % seed
        self._lists_moves = traits_of(game).lists_moves
        self._choices: dict[int, list[str]] = {}  # The moves of each mover in this position.

    def answers(self) -> Iterator[_Answer]:
        """Play the game, and yield its deal and each position's moves, views and outcome."""
        game = self.game
        setup = game.deal(Random(self._seed))
        yield _answer(game, "deal", setup)
        for state in self.positions(setup, self._luck):
            if self.chosen:
                points = points_of(state.outcome) if state.outcome else None
                yield _answer(state, "apply", (state.seat, state.outcome, points))
            elif not isinstance(state, State) and not hasattr(state, "legal_moves"):
                raise Breach(game, "start", f"must return a State, not {state!r}")
            if not state.outcome:
                self._choices = breaches.choices(game, state)
                method = "legal_moves" if self._lists_moves else "random_move"
                yield _answer(state, method, self._choices)
                yield _answer(state, "view", [state.view_text(seat) for seat in self._choices])
        breaches.check_record(game, state, setup, self.chosen)

    def choose_step(self, state: State) -> dict[int, str]:
        """Return a random move for each mover, which the order of the legal moves cannot sway."""
        if self._lists_moves:
            return {seat: self.rng.choice(sorted(legal)) for seat, legal in self._choices.items()}
        step = super().choose_step(state)
        if len(self.chosen) < _MOVES_WITH_NONSENSE:
            try_nonsense(state, step)
        return step

    def can_be_replayed(self) -> bool:
        """Say whether the moves so far can be played again from the start, as a replay would."""
        setup = self.game.deal(Random(self._seed))
        if setup != self.game.deal(Random(self._seed)):
            return True  # A setup is stored, however it came about.
        try:
            steps.position(self.game, setup, self._luck, self.chosen)
        except Exception:
            return False
        return True


def outside_randomness(game: Game, spec: GameSpec | None = None) -> Randomness | None:
    """Return the reason why one deal and the same moves give different games, if they do.

    Other processes load the game from `spec` if it is given. This raises Breach, or the game's
    own exception, if the game cannot be played at all.
    """
    deadline = perf_counter() + _SECONDS
    walks: list[list[_Answer]] = []
    warning = None
    replayable = True
    for seed in range(_GAMES):
        walk = _RecordedWalk(game, seed)
        answers = _answers_until(walk, deadline + _SECONDS)
        walks.append(answers)
        if changed := _first_difference(answers, _checksums(game, seed, len(answers))):
            if line := line_that_draws_luck(partial(_checksums, game, seed, len(answers))):
                culprit = f"{line} uses"
            else:
                culprit = f"{where(changed.owner, changed.method)} shows"
            warning = warning or luck_complaint(culprit)
            replayable &= walk.can_be_replayed()
        if perf_counter() > deadline:
            break
    if warning:
        return Randomness(text=warning, replayable=replayable)
    return _difference_between_processes(spec or game, walks)


def luck_complaint(culprit: str) -> str:
    """Return the words for luck from outside the deal. `culprit` is their subject and verb."""
    return f"{culprit} {_OUTSIDE}, so a game cannot be repeated. {_CURE}"


def _answers_until(walk: _RecordedWalk, deadline: float) -> list[_Answer]:
    """Return a walk's answers, cut short if the game is very long or the deadline passes."""
    answers = []
    for answer in islice(walk.answers(), _MAX_ANSWERS):
        answers.append(answer)
        if perf_counter() > deadline and len(answers) > _MIN_ANSWERS:
            break
    return answers


def _checksums(game: Game, seed: int, length: int) -> list[int]:
    """Play the walk of `seed` afresh, and return the checksums of its first `length` answers."""
    return [answer.checksum for answer in islice(_RecordedWalk(game, seed).answers(), length)]


def _first_difference(answers: list[_Answer], checksums: list[int]) -> _Answer | None:
    """Return the first of a walk's answers that its repetition, `checksums`, does not match."""
    for answer, checksum in zip_longest(answers, checksums):
        if answer and answer.checksum != checksum:
            return answer
    return None


def line_that_draws_luck(play: Callable[[], object]) -> str | None:
    """Name the first line of a game that takes luck from the `random` module or the system.

    A profiler watches while `play` is called.
    """
    shared_generators = (random.random.__self__, guesses)  # type: ignore[attr-defined]
    line = None

    def watch(frame: FrameType, event: str, called: object) -> None:
        """Note, as a profiling hook, the game's first line that uses a shared random source."""
        nonlocal line
        if line or event != "c_call":
            return
        if getattr(called, "__self__", None) in shared_generators or called is os.urandom:
            caller: FrameType | None = frame
            while caller and not is_in_game(caller):
                caller = caller.f_back
            if caller:
                code = caller.f_code
                line = f"{code.co_qualname}() ({code.co_filename}, line {caller.f_lineno})"

    earlier_profiler = sys.getprofile()
    sys.setprofile(watch)
    try:
        play()
    finally:
        sys.setprofile(earlier_profiler)
    return line


def _difference_between_processes(
    game: Game | GameSpec, walks: list[list[_Answer]]
) -> Randomness | None:
    """Repeat the walks in other processes, and describe the first answer that differs there."""
    for repetitions in _checksums_in_other_processes(game, [len(answers) for answers in walks]):
        for answers, checksums in zip(walks, repetitions, strict=True):
            if changed := _first_difference(answers, checksums):
                cause = "differs from one process to the next, as the order of a set does"
                text = f"{where(changed.owner, changed.method)} {cause}: {_OUTSIDE}. Use sorted()"
                return Randomness(text=text, only_between_processes=True)
    return None


def _checksums_in_other_processes(
    game: Game | GameSpec, lengths: list[int]
) -> Iterator[list[list[int]]]:
    """Yield the checksums of each walk, from several processes whose sets have different orders.

    `lengths` has the number of answers to take from the walk of each seed. A process that fails
    yields nothing, and neither does a game that cannot be sent.
    """
    import dill  # Unlike pickle, it can send a class that a script defines.

    try:
        request = pickle.dumps((sys.path, dill.dumps(game, recurse=True), lengths))
    except Exception:
        return
    code = f"import {__name__} as module; module.repeat_for_parent()"
    for hash_seed in range(_OTHER_PROCESSES):
        with subprocess.Popen(
            [sys.executable, "-Pc", code],
            env=os.environ | {"PYTHONHASHSEED": str(hash_seed)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        ) as child:
            with suppress(subprocess.TimeoutExpired, EOFError, pickle.PickleError):
                reply, _ = child.communicate(request, _PROCESS_SECONDS)
                yield pickle.loads(reply)
            child.kill()


def repeat_for_parent() -> None:
    """Run as a child of `_checksums_in_other_processes`, and answer its request on stdout."""
    reply = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What the game prints must stay out of the reply.
    sys.path[:], pickled_game, lengths = pickle.load(sys.stdin.buffer)
    sent = pickle.loads(pickled_game)
    with reply, blaming(""):
        game = load_game(sent) if isinstance(sent, GameSpec) else sent
        pickle.dump([_checksums(game, seed, length) for seed, length in enumerate(lengths)], reply)
