"""These small environments are written as a user would write them. Agents come and go in them."""

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv
from pettingzoo.utils import parallel_to_aec

SPACES = {
    "masked": lambda: spaces.Discrete(3, start=1),
    "box": lambda: spaces.Box(0, 0.1, (2,)),
    "open": lambda: spaces.Box(-np.inf, np.inf, (1,)),
    "pixels": lambda: spaces.Box(0, 255, (1,), np.uint8),
    "multi": lambda: spaces.MultiDiscrete([2, 3]),
    "nested": lambda: spaces.Dict(
        keys=spaces.MultiBinary(2), say=spaces.Tuple([spaces.Discrete(2), spaces.Text(3)])
    ),
    "sequence": lambda: spaces.Sequence(spaces.Discrete(2)),
}
MASKS = {"masked": [True, False, True], "multi": [1, 0, 0, 1, 1]}


class Relay(ParallelEnv):
    """Each agent runs for as many steps as `laps` gives it, and starts a step after the last."""

    metadata = {"name": "relay", "render_modes": ["ansi"]}  # noqa: RUF012

    def __init__(self, laps=(2, 2, 2), space="masked", bonus=0.5, extra=7, render_mode=None):
        self.possible_agents = [f"runner_{number}" for number in range(len(laps))]
        self.laps, self.bonus, self.extra, self.render_mode = laps, bonus, extra, render_mode
        self.space, self.mask = SPACES[space](), MASKS.get(space)

    def action_space(self, agent):
        return self.space

    def reset(self, seed=None, options=None):
        self.time, self.seed, self.agents = 0, seed, self.possible_agents[:1]
        self.space.seed(seed)
        return self.observe()

    def observe(self):
        observations = {agent: np.float32([self.time]) for agent in self.agents}
        return observations, {a: {"action_mask": self.mask, "seed": self.seed} for a in self.agents}

    def step(self, actions):
        assert all(self.space.contains(actions[agent]) for agent in self.agents)
        self.time += 1
        self.agents = self.agents + self.possible_agents[self.time : self.time + 1]
        rewards = {agent: self.bonus + self.space.np_random.random() for agent in self.agents}
        starts = {agent: self.possible_agents.index(agent) for agent in self.agents}
        done = {agent: self.time >= start + self.laps[start] for agent, start in starts.items()}
        observations, infos = self.observe()
        self.agents = [agent for agent in self.agents if not done[agent]]
        return observations, rewards, done, dict.fromkeys(done, False), infos

    def render(self):
        return f"\x1b[31mstep {self.time}\x1b[0m"


def env(**kwargs):
    return parallel_to_aec(Relay(**kwargs))


def parallel_env(**kwargs):
    return Relay(**kwargs)
