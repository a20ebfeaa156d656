"""An episode is one game in a PettingZoo environment, whose actions come from arena's bots."""

from collections.abc import Iterator, Mapping
from random import Random
from typing import Any

from pettingzoo import ParallelEnv

from arena.games.adapters.pettingzoo_actions import Choice
from arena.games.adapters.pettingzoo_display import position_text
from arena.games.base import IllegalMove
from arena.games.hosted import BotFault, Host
from arena.records.sides import Sides


class Episode:
    """This runs an environment's usual loop, for turn-based or for parallel play.

    With `plays_on`, a stand-in acts at random after a bot's fault, while any of `sides` has none.
    """

    def __init__(self, env: Any, host: Host, sides: Sides, plays_on: bool) -> None:
        self._env = env
        self._host = host
        self._sides = sides
        self._plays_on = plays_on
        self._seats = {agent: seat for seat, agent in enumerate(env.possible_agents)}
        self._points = dict.fromkeys(self._seats, 0.0)
        self._offenders: set[int] = set()
        self._stand_in_rng = Random(f"stand-in {host.seed}")
        self._clips = any("ClipOutOfBounds" in type(layer).__name__ for layer in _layers(env))

    def play(self, seed: int) -> list[float]:
        """Play the game, and return each seat's summed rewards. A fault may raise BotFault."""
        if isinstance(self._env, ParallelEnv):
            self._play_in_parallel(seed)
        else:
            self._play_in_turn(seed)
        return list(self._points.values())

    def _play_in_turn(self, seed: int) -> None:
        env = self._env
        env.reset(seed=seed)
        for agent in env.agent_iter():
            observation, reward, is_terminated, is_truncated, info = env.last()
            self._points[agent] += float(reward)
            if is_terminated or is_truncated:
                env.step(None)
            else:
                self._show()
                env.step(self._actions({agent: self._choice(agent, observation, info)})[agent])
        self._show()

    def _play_in_parallel(self, seed: int) -> None:
        env = self._env
        observations, infos = env.reset(seed=seed)
        self._show()
        while env.agents:
            choices = {
                agent: self._choice(agent, observations[agent], infos.get(agent))
                for agent in env.agents
            }
            observations, rewards, terminated, truncated, infos = env.step(self._actions(choices))
            for agent, reward in rewards.items():
                self._points[agent] += float(reward)
            self._show()
            # Many environments that people write never empty their list of agents.
            if all(terminated.get(agent) or truncated.get(agent) for agent in env.agents):
                break

    def _choice(self, agent: Any, observation: object, info: object) -> Choice:
        return Choice(self._env.action_space(agent), observation, info, self._clips)

    def _actions(self, choices: Mapping[Any, Choice]) -> dict[Any, Any]:
        """Ask the bots of these agents, and return an action for each agent that it may take."""
        moves = self._host.ask_all(
            {
                self._seats[agent]: (choice.view(str(agent)), choice.offer())
                for agent, choice in choices.items()
            }
        )
        actions = {}
        last_fault = None
        for agent, choice in choices.items():
            seat = self._seats[agent]
            try:
                try:
                    actions[agent] = choice.action(moves[seat])
                except IllegalMove as error:
                    self._host.reject(seat, str(error))
            except BotFault as fault:
                last_fault = fault
                self._offenders.add(seat)
                actions[agent] = choice.action(choice.random_move(self._stand_in_rng))
        # Every action is checked first, so that two faults in one step are both recorded.
        if last_fault and not (
            self._plays_on and any(map(self._offenders.isdisjoint, self._sides))
        ):
            raise last_fault
        return actions

    def _show(self) -> None:
        self._host.show(position_text(self._env, self._points))


def _layers(env: Any) -> Iterator[object]:
    """Yield an environment, and then each one that it wraps."""
    while env is not None:
        yield env
        attributes = getattr(env, "__dict__", {})
        env = attributes.get("aec_env", attributes.get("env"))
