"""An episode is one game in a Kaggle environment, whose own `step` judges every action."""

import random
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from copy import copy
from functools import partial
from random import Random
from typing import Any

from arena.games.adapters import kaggle_quirks as quirks
from arena.games.adapters.kaggle_library import library, quietly
from arena.games.adapters.kaggle_values import action_of, call, move_of, structs_from, to_json
from arena.games.blame import outside_the_game
from arena.games.hosted import BotFault, Host, Legal, Offer, View
from arena.games.outcome import Outcome

REPLAY = "replay.json"
SEED_KEYS = ("seed", "randomSeed")  # An environment that takes a seed calls it one of these.
_FAILED = ("ERROR", "INVALID", "TIMEOUT")
_INVALID = "Invalid Action: "  # The library's reason for refusing an action follows this.


def _seen(own: Any, shared: Any, schemas: Mapping[str, Any]) -> dict[str, Any]:
    """Return a seat's observation: without its hidden fields, and with the first seat's shared."""
    seen = dict(own)
    for key, schema in schemas.items():
        if schema.get("hidden") is True:
            seen.pop(key, None)
        elif schema.get("shared") is True:
            seen[key] = shared[key]
        elif isinstance(schema.get("properties"), dict):
            seen[key] = _seen(own[key], shared[key], schema["properties"])
    return seen


@contextmanager
def _other_luck(rng: Random) -> Iterator[None]:
    """Seed the shared generators from `rng` for the block, and then give the deal its own back."""
    numpy = sys.modules.get("numpy")
    before, numpy_before = random.getstate(), numpy and numpy.random.get_state()
    random.seed(seed := rng.getrandbits(32))
    if numpy:
        numpy.random.seed(seed)
    try:
        yield
    finally:
        random.setstate(before)
        if numpy:
            numpy.random.set_state(numpy_before)


def _example(agent: Any, view: Mapping[str, str], rng: Random) -> str:
    """Return the move that the environment's own random agent makes."""
    with _other_luck(rng), quietly():
        return move_of(call(agent, *map(structs_from, view.values())))


class Episode:
    """An episode plays one game between a host's bots, in an environment that has been reset."""

    def __init__(self, env: Any, host: Host) -> None:
        self._env = env
        self._host = host
        self._random_agent = env.agents.get("random") or env.agents.get("random_agent")
        self._errors: dict[int, Exception] = {}  # What `step` gets from each seat that is out.
        self._remarks: list[str] = []  # What the library has said during the latest step.
        self._have_moved: set[int] = set()

    def play(self) -> Outcome:
        """Play to the end, attach the replay, and return the outcome."""
        env = self._env
        env.debug_print = self._remarks.append
        is_whole = True
        while is_whole and not env.done:
            actions = self._ask()
            is_slow = len(env.steps) == 1 and env.name in quirks.COMPILED_AT_FIRST_STEP
            with outside_the_game() if is_slow else nullcontext():
                is_whole = self._step(actions)
        with suppress(Exception), quietly():  # A picture that fails must not cost the game.
            self._host.show(env.render(mode="ansi") or "")
        self._host.attach(REPLAY, self._replay())
        if not is_whole:
            raise BotFault(min(self._errors))
        return self._outcome()

    def _request(self, seat: int, configuration: str) -> tuple[View, Legal]:
        env = self._env
        own, shared = env.state[seat].observation, env.state[0].observation
        observation = to_json(_seen(own, shared, env.specification.observation))
        view = {"observation": observation, "configuration": configuration}
        example = self._random_agent and partial(_example, self._random_agent, view)
        return view, Offer(quirks.choices(env, seat), example)

    def _ask(self) -> dict[int, Any]:
        """Return the action of each active seat that makes no fault."""
        env = self._env
        # Some environments leave their seed here. An agent may expect a number, and so gets 0.
        no_seed = {key: 0 for key in SEED_KEYS if env.configuration.get(key)}
        configuration = to_json(env.configuration | no_seed)
        active = [seat for seat, agent in enumerate(env.state) if agent.status == "ACTIVE"]
        moves = self._host.ask_all({seat: self._request(seat, configuration) for seat in active})
        self._have_moved.update(moves)
        actions = {}
        for seat in active:
            try:
                action = action_of(moves[seat])
                if flaw := quirks.flaw_in(env.name, action):
                    raise ValueError(flaw)
                actions[seat] = action
            except BotFault as fault:
                is_late = fault.kind == "timeout"
                self._errors[seat] = library().errors.DeadlineExceeded() if is_late else Exception()
            except ValueError as error:
                self._reject(seat, str(error))
        return actions

    def _reject(self, seat: int, reason: str) -> None:
        self._errors[seat] = Exception(reason)
        with suppress(BotFault):
            self._host.reject(seat, reason)

    def _step(self, actions: dict[int, Any]) -> bool:
        """Have the environment take the actions, and record a fault for each that it refuses.

        Return False if it cannot go on without a seat that has just made a fault.
        """
        env = self._env
        movers = sum(agent.status == "ACTIVE" for agent in env.state)
        try:
            self._advance(env, actions)
        except Exception:
            for seat, reason in self._breaking(actions).items():
                self._reject(seat, reason)
                del actions[seat]
            if len(actions) == movers:
                raise
            try:
                self._advance(env, actions)
            except Exception:
                return False
        # After one agent's error, some environments give that status to the others too.
        refusals = _FAILED if len(actions) == movers else ("INVALID",)
        for seat, action in actions.items():
            if env.state[seat].status in refusals:
                self._reject(seat, self._reason_against(action, env.state[seat].status))
        return True

    def _advance(self, env: Any, actions: Mapping[int, Any]) -> None:
        """Call `step`. A seat with neither an action nor an error gets the default action."""
        self._remarks.clear()
        env.step(
            [
                actions.get(seat, self._errors.get(seat)) if agent.status == "ACTIVE" else None
                for seat, agent in enumerate(env.state)
            ]
        )

    def _breaking(self, actions: Mapping[int, Any]) -> dict[int, str]:
        """Find the actions that have made the environment raise, and return a reason by seat.

        Schemas let through much that environments cannot digest. An action is to blame only if
        it fails alone, in a step that succeeds with the default action in its place.
        """
        if self._failure_with({}):
            return {}
        failures = {seat: self._failure_with({seat: action}) for seat, action in actions.items()}
        if self._failure_with({}):  # The trials have changed a game that is kept outside the state.
            return {}
        return {
            seat: f"the environment cannot take it ({type(error).__name__}: {error})"
            for seat, error in failures.items()
            if error
        }

    def _failure_with(self, actions: Mapping[int, Any]) -> Exception | None:
        """Try a step in a copy of the environment. `step` itself copies the state."""
        trial = copy(self._env)
        trial.steps, trial.logs = list(trial.steps), []
        try:
            self._advance(trial, actions)
        except Exception as error:
            return error
        return None

    def _reason_against(self, action: Any, status: str) -> str:
        """Return the library's reason for refusing an action in the latest step."""
        flaw, _ = library().utils.process_schema(self._env.specification.action, action)
        if flaw:
            advice = "; NumPy's types are not Python's" if hasattr(action, "dtype") else ""
            return f"Kaggle says: {flaw.splitlines()[0]}{advice}"
        # A remark of several lines is the schema's, about another seat's action.
        reasons = {text for text in self._remarks if text.startswith(_INVALID) and "\n" not in text}
        if len(reasons) == 1:
            return f"Kaggle says: {reasons.pop().removeprefix(_INVALID)}"
        return f"the environment gave it the status {status}"

    def _outcome(self) -> Outcome:
        """Return the outcome that the rewards give. The host puts the seats with faults last."""
        rewards = [agent.reward for agent in self._env.state]
        earned = [reward for reward in rewards if reward is not None]
        if not self._errors:
            if not earned:
                raise RuntimeError("the environment gave no seat a reward")
            for seat in sorted(self._have_moved):
                if rewards[seat] is None:
                    self._reject(seat, "the environment gave it no reward")
        lowest = min([0, *earned])
        return Outcome.from_points([lowest if r is None else r for r in rewards], "finished")

    def _replay(self) -> str:
        """Return the episode in Kaggle's format. `toJSON` is spared its deep copy of each step."""
        ending = copy(self._env)
        ending.steps = ending.steps[-1:]
        return to_json(ending.toJSON() | {"steps": self._env.steps})
