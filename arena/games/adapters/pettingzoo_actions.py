"""A choice is what one agent may do at one step. It checks a bot's action, and draws random ones.

Each action is checked here before the environment gets it, since PettingZoo's wrappers answer a
bad one with an assertion, which would be the game's error.
"""

import json
from collections.abc import Mapping
from random import Random
from typing import Any

import numpy as np
from gymnasium import spaces

from arena.games.adapters.pettingzoo_codec import (
    describe_space,
    encode,
    encode_action,
    make_space,
)
from arena.games.base import IllegalMove
from arena.games.hosted import Offer

_MOST_LISTED = 10_000
# A larger number in a box without bounds could overflow into a reward, and so stop the league.
_LARGEST = 1e9


class Choice:
    """This is one agent's choice, given its space and what the environment has just told it.

    With `clips`, the environment takes an action outside a box as the nearest one inside.
    """

    def __init__(self, space: Any, observation: object, info: object, clips: bool = False) -> None:
        self._space = space
        self._observation = observation
        self._clips = clips
        masks = (_entry(holder, "action_mask") for holder in (observation, info))
        self._mask = _fitted_mask(space, next((mask for mask in masks if mask is not None), None))

    def view(self, agent: str) -> dict[str, str]:
        """Return what the agent's bot is sent. It has no more of `info`, which may hold secrets."""
        view = {"agent": agent, "observation": encode(self._observation)}
        if self._mask is not None:
            view["action_mask"] = encode(self._mask)
        return view | {"action_space": encode(describe_space(self._space))}

    def offer(self) -> Offer:
        """Return the legal moves if they can be listed, and otherwise a way to draw one."""
        space = self._space
        if isinstance(space, spaces.Discrete) and space.n <= _MOST_LISTED:
            indices = np.arange(space.n) if self._mask is None else np.flatnonzero(self._mask)
            return Offer(listed=list(map(str, (indices + space.start).tolist())))
        return Offer(example=self.random_move)

    def random_move(self, rng: Random) -> str:
        """Draw a legal move from a copy of the space, since the environment may use its own."""
        space = make_space(describe_space(self._space))
        space.seed(rng.getrandbits(31))
        return encode_action(space.sample(self._mask))

    def action(self, move: str) -> Any:
        """Return a move as the action that the environment takes, or raise IllegalMove."""
        try:
            value = json.loads(move)
        except (ValueError, RecursionError):
            raise IllegalMove("an action is written as JSON") from None
        return self._checked(value, self._space, self._mask)

    def _checked(self, value: Any, space: Any, mask: Any) -> Any:
        """Return a JSON value in the types of `space`, or raise IllegalMove."""
        if isinstance(space, spaces.Tuple):
            if not isinstance(value, list) or len(value) != len(space):
                raise IllegalMove(f"expected {len(space)} parts, for {space}")
            return tuple(map(self._checked, value, space.spaces, mask or [None] * len(space)))
        if isinstance(space, spaces.Dict):
            if not isinstance(value, dict) or value.keys() != set(map(str, space.spaces)):
                raise IllegalMove(f"expected a dict with the keys {list(space.spaces)}")
            return {
                key: self._checked(value[str(key)], part, _entry(mask, key))
                for key, part in space.spaces.items()
            }
        if isinstance(space, spaces.Discrete):
            return _checked_index(value, int(space.start), int(space.n), mask)
        action = value if isinstance(space, spaces.Text) else self._as_array(value, space)
        if not space.contains(action):
            raise IllegalMove(f"it is outside {space}")
        if mask is not None:
            for index, part in zip(action - space.start, mask, strict=True):
                _checked_index(int(index), 0, len(part), part)
        return action

    def _as_array(self, value: object, space: Any) -> Any:
        """Return a JSON value as an array of a space's shape and dtype, or raise IllegalMove."""
        try:
            numbers = np.array(value)
        except ValueError:  # The lists are ragged, or nested too deeply.
            numbers = np.array(None)
        if numbers.dtype.kind not in "biuf" or numbers.shape != space.shape:
            raise IllegalMove(f"expected numbers in the shape {space.shape}, for {space}")
        if not np.isfinite(numbers).all():
            raise IllegalMove("it holds NaN or an infinity")
        is_box = isinstance(space, spaces.Box)
        if is_box and self._clips:
            numbers = np.clip(numbers, space.low, space.high)
        with np.errstate(all="ignore"):
            action = numbers.astype(space.dtype)
        if space.dtype.kind != "f":
            if (action != numbers).any():
                raise IllegalMove(f"expected whole numbers within {space}")
        elif is_box:
            is_unbounded = np.where(numbers > 0, np.isinf(space.high), np.isinf(space.low))
            is_huge = np.isinf(action) | (np.abs(numbers.astype(float)) > _LARGEST)
            if (is_unbounded & is_huge).any():
                raise IllegalMove(f"a number without a bound may be {_LARGEST:,.0f} at most")
        return action


def _checked_index(value: object, start: int, count: int, mask: Any) -> int:
    """Return a discrete action, or raise IllegalMove. As in Gymnasium, True counts as 1."""
    if not isinstance(value, int) or not start <= value < start + count:
        raise IllegalMove(f"expected an integer from {start} to {start + count - 1}")
    if mask is not None and not mask[value - start]:
        raise IllegalMove("the action mask forbids it")
    return int(value)


def _entry(holder: object, key: object) -> Any:
    return holder.get(key) if isinstance(holder, Mapping) else None


def _fitted_mask(space: Any, mask: Any) -> Any:
    """Return an environment's mask in the form that `space.sample` takes, or None for no mask."""
    if mask is None:
        return None
    if isinstance(space, spaces.Discrete):
        return _flags(mask, int(space.n))
    if isinstance(space, spaces.MultiDiscrete) and space.nvec.ndim == 1:
        if np.ndim(mask[0]) == 0:  # Many libraries want the parts' masks joined into one.
            mask = np.split(np.asarray(mask), np.cumsum(space.nvec)[:-1])
        return tuple(_flags(part, count) for part, count in zip(mask, space.nvec, strict=True))
    if isinstance(space, spaces.Tuple) and len(mask) == len(space):
        return tuple(map(_fitted_mask, space.spaces, mask))
    if isinstance(space, spaces.Dict):
        return {key: _fitted_mask(part, _entry(mask, key)) for key, part in space.spaces.items()}
    return None


def _flags(mask: object, count: int) -> Any:
    """Return a mask of `count` actions. One that allows none allows all, as an agent must act."""
    flags = np.asarray(mask).ravel() != 0
    if len(flags) != count:
        raise ValueError(f"an action_mask has {len(flags)} entries for {count} actions")
    return (flags if flags.any() else ~flags).astype(np.int8)
