"""This adapter hosts PettingZoo's environments. Each agent is a seat, and a move is an action."""

import inspect
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar
from zlib import crc32

from arena.common.errors import ArenaError
from arena.common.text import counted, listed_briefly, unknown
from arena.games.adapters import pettingzoo_rules as keywords
from arena.games.adapters.pettingzoo_modules import (
    known_names,
    lacks_library,
    load_module,
    makers_in,
    quietly,
)
from arena.games.base import PETTINGZOO, Game
from arena.games.blame import blaming
from arena.games.hooks import Hooks, hooks_for
from arena.games.hosted import Host, HostedGame
from arena.games.outcome import Outcome
from arena.games.traits import traits_of

# These need the library, so they follow the module that explains its absence.
# isort: split
from arena.games.adapters.pettingzoo_codec import describe_space
from arena.games.adapters.pettingzoo_episode import Episode

_LIBRARIES = ("pettingzoo", "mpe2", "gymnasium")
_SEAT_COUNTS = ("players", "num_players")
# In the games whose names start so, some agents or all work together.
_FOR_TEAMS = ("mpe2.", "mpe.", "sisl.", "butterfly.", "classic.hanabi")
_WITHOUT_LUCK = ("classic.chess", "classic.connect_four", "classic.go_", "classic.tictactoe")
_DUEL_OPENINGS = 4
# In the games whose names start so, the size of a reward matters more than who has the larger.
_RANKED_BY_POINTS = (*_FOR_TEAMS, "classic.leduc", "classic.texas")
_ANY_SEED = 2**63
_SHORT_SEED = 2**31
_MOST_AGENTS_NAMED = 12


def listing() -> list[str]:
    """Return the lines that `arena games pettingzoo` prints: what runs, then what the rest need."""
    playable = []
    lacking: dict[str, list[str]] = {}
    for name in known_names():
        try:
            game = game_class(name)()
            playable.append(f"{game.name:48}  {counted(game.players, 'agent')}")
        except (ArenaError, ValueError) as error:
            cause = str(error).splitlines()[-1].rpartition("cannot be loaded: ")[2]
            lacking.setdefault(cause, []).append(name)
    lines = playable
    for cause, names in lacking.items():
        lines += ["", f"Cannot run {listed_briefly(names, 4)}:", f"  {cause}"]
    if not any("mpe2." in line for line in playable):
        lines += ["", "For the particle environments, such as simple_tag: pip install mpe2"]
    return [*lines, "", f"Also: {PETTINGZOO}FILE.py, and any module with env() or parallel_env()."]


def game_class(name: str, source: bytes | None = None) -> type[Game]:
    """Make a `Game` class for the module `name`, or for a user's file with this `source`."""
    module = load_module(name, source)
    name = name.removeprefix("pettingzoo.") if source is None else "_".join(name[:-3].split())
    with blaming(PETTINGZOO + name), quietly():
        maker, sample = _maker_and_sample(module)
        core = type(sample.unwrapped) if hasattr(sample, "unwrapped") else None
        classes = inspect.getmro(core) if core else ()
        constructors = [vars(base)["__init__"] for base in classes if "__init__" in vars(base)]
        defaults = keywords.defaults_of([maker, *constructors])
        agents = list(getattr(sample, "possible_agents", ()))
    summary = f"Its agents are {listed_briefly(agents, _MOST_AGENTS_NAMED)}." if agents else ""
    attributes = {
        "__doc__": summary,
        "name": PETTINGZOO + name,
        "seats": (len(agents),) if agents else (),
        "options": {key: keywords.as_option(default) for key, default in defaults.items()},
        "rank_by": "points" if name.startswith(_RANKED_BY_POINTS) else "elo",
        "revision": _revision(module, classes) if source is None else 1,
        "maker": staticmethod(maker),
        "defaults": defaults,
    }
    return type(name, (PettingZooGame,), attributes)


def _maker_and_sample(module: ModuleType) -> tuple[Callable[..., Any], Any]:
    """Return the function that makes a module's environments, and one of those if it needs no rule.

    Parallel play comes first, since no agent can then see what another does in the same step.
    Some modules have a `parallel_env` that refuses to be called.
    """
    makers = makers_in(module)
    for maker in makers:
        with suppress(Exception), closing(maker()) as sample:
            return maker, sample
    return makers[0], None


def _revision(module: ModuleType, classes: Sequence[type]) -> int:
    """Return a checksum of the files that define an installed environment.

    Those of PettingZoo and mpe2 are left out, since a change in their rules gets a new name.
    """
    names = {module.__name__, *(base.__module__ for base in classes)}
    revision = 1
    for name in sorted(names):
        is_own = name.partition(".")[0] not in (*_LIBRARIES, *sys.stdlib_module_names)
        if is_own and (file := getattr(sys.modules.get(name), "__file__", None)):
            revision = crc32(Path(file).read_bytes(), revision)
    return revision


class PettingZooGame(HostedGame):
    """This is the base of the classes that `game_class` makes, one for each environment."""

    maker: ClassVar[Callable[..., Any]]
    defaults: ClassVar[Mapping[str, Any]]  # The keywords that the environment is known to take.
    move_help = "A move is an action from the agent's action space, which its mask must allow."
    view_help = "The view has agent, observation, action_space and any action_mask."

    @classmethod
    def parse_option(cls, key: str, value: object) -> Any:
        """Return a rule's value. Only the environment can tell whether it takes that keyword."""
        try:
            if key in keywords.REFUSED:
                raise ValueError(keywords.REFUSED[key])
            return keywords.stored_value(value, cls.defaults.get(key))
        except ValueError as error:
            raise ValueError(f"{key}: {error}") from None

    def __init__(self, players: int | None = None, rules: Mapping[str, Any] | None = None) -> None:
        """Try the environment with these rules, and give each of its agents a seat."""
        given = dict(rules or {})
        for key in self.defaults.keys() & _SEAT_COUNTS:
            if players and players not in self.seats:
                given.setdefault(key, players)
        # Defaults are left out, so that a release that adds a keyword leaves stored games counting.
        self.rules = {key: self.parse_option(key, given[key]) for key in sorted(given)}
        self._rendering: dict[str, str] = {}
        self._seeds = _ANY_SEED
        with quietly():
            agents = self._try_environment()
        self.players = len(agents)
        vars(self).update(seat_names=tuple(map(str, agents)))
        if players not in (None, self.players):
            raise ValueError(
                f"with these rules {self.name} has {counted(self.players, 'agent')}, not {players}"
            )

    def _make(self) -> Any:
        """Return a new environment. None is used twice, since its reset may leave something."""
        arguments = {
            key: keywords.as_argument(value, self.defaults.get(key))
            for key, value in self.rules.items()
        }
        return type(self).maker(**arguments, **self._rendering)

    def _try_environment(self) -> list[Any]:
        """Return the environment's agents, and find out which seeds and rendering it takes."""
        with closing(self._make_or_refuse()) as env:
            if not (agents := list(getattr(env, "possible_agents", ()))):
                raise ValueError(f"{self.name} needs `possible_agents`, which become the seats")
            try:
                env.reset(seed=_ANY_SEED - 1)
            except Exception:  # Hanabi's engine takes 31 bits, and `numpy.random.seed` takes 32.
                self._seeds = _SHORT_SEED
            if self._seeds == _SHORT_SEED:
                with blaming(self.name):
                    env.reset(seed=_SHORT_SEED - 1)
            for agent in env.agents:
                describe_space(env.action_space(agent))
            if "ansi" in getattr(env, "metadata", {}).get("render_modes", ()):
                self._rendering = {"render_mode": "ansi"}
                try:
                    self._make().close()
                except TypeError:
                    self._rendering = {}
        return agents

    def _make_or_refuse(self) -> Any:
        """Return a new environment, or raise ValueError if the rules are what it fails on."""
        try:
            return self._make()
        except ImportError as error:
            raise lacks_library(self.name.removeprefix(PETTINGZOO), error) from None
        except Exception as error:
            for key in self.rules:
                if f"unexpected keyword argument {key!r}" in str(error):
                    if others := self.defaults.keys() - {key}:
                        raise ValueError(unknown(f"{self.name} rule", key, others)) from None
                    raise ValueError(f"{self.name} has no rule {key!r}") from None
            if not self.rules and not isinstance(error, TypeError):
                raise
            cause = f"{type(error).__name__}: {error}"
            raise ValueError(f"{self.name} cannot be made with these rules: {cause}") from None

    def run(self, host: Host) -> Outcome:
        """Play one episode. A stand-in follows a fault, unless that settles who has won."""
        sides = traits_of(self).sides
        plays_on = self.rank_by == "points" or len(sides) > 2
        with quietly(), closing(self._make()) as env:
            points = Episode(env, host, sides, plays_on).play(host.seed % self._seeds)
        return Outcome.from_points(points, "finished")


@hooks_for(PettingZooGame)
class PettingZooHooks(Hooks):
    """These hooks give PettingZoo's games their own kind of bot, of rules and of teams."""

    bot_protocol = "pettingzoo"
    takes_teams = True
    rules_are_keywords = True

    def _is_among(self, starts: tuple[str, ...]) -> bool:
        return self.game.name.removeprefix(PETTINGZOO).startswith(starts)

    def caution(self) -> str:
        """Warn that agents which share their rewards are rivals, and suggest teams."""
        if traits_of(self.game).teams or not self._is_among(_FOR_TEAMS):
            return ""
        teams: dict[bool, list[str]] = {}
        for agent in self.game.seat_names:
            teams.setdefault("adversary" in agent or agent.startswith("eve_"), []).append(agent)
        if len(teams) == self.game.players:
            return ""
        flags = " ".join(f"--team {','.join(team)}" for team in teams.values())
        return (
            "without `teams`, partners count as rivals, and a bot that lets them down may seem the"
            f" stronger. You probably want {flags}"
        )

    def duel_openings(self) -> int:
        """Return a few random plies for a board game, and none for any other."""
        return _DUEL_OPENINGS if self._is_among(_WITHOUT_LUCK) else 0

    def stock_bots(self) -> Sequence[str]:
        """Return the random house bot, which plays the moves that the game offers."""
        return ("bots/random_bot.py",)
