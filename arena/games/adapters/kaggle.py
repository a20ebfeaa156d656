"""This adapter hosts the games of kaggle-environments. A game's rules are its configuration."""

import json
import re
import shutil
from collections.abc import Mapping, Sequence
from copy import copy
from hashlib import sha256
from random import Random, SystemRandom
from typing import Any, ClassVar

from arena.common.errors import ArenaError, missing_extra
from arena.common.text import listed, nearest, one_line, shorten
from arena.games.adapters import kaggle_library
from arena.games.adapters.kaggle_episode import REPLAY, SEED_KEYS, Episode
from arena.games.adapters.kaggle_library import OPEN_SPIEL_FOLDER, folder_of, library, quietly
from arena.games.adapters.kaggle_values import to_json
from arena.games.base import KAGGLE, Game
from arena.games.blame import outside_the_game
from arena.games.hooks import Hooks, ViewerPage, hooks_for
from arena.games.hosted import Host, HostedGame
from arena.games.options import Option
from arena.games.outcome import Outcome
from arena.protocol import RESERVED_KEYS
from arena.records.time_control import TimeControl

try:
    library()
except ImportError:
    raise missing_extra("A Kaggle game", "kaggle", "kaggle-environments") from None

_CONTEST_SEATS = {"halite": 4, "hungry_geese": 4}
_SEED_LIMIT = 2**31  # Halite gives its seed to NumPy, and others to 32-bit engines.
_SCALARS = {"boolean": bool, "integer": int, "number": float, "string": str}
_DUEL_OPENINGS = 4
_GAME_MARK = "the game goes here"


class _CannotRun(ArenaError):
    """An environment does not run on this machine."""

    def __init__(self, name: str, reason: str) -> None:
        super().__init__(f"arena cannot run {KAGGLE}{name}: {reason}")
        self.reason = reason


def _sample_of(name: str) -> Any:
    """Return an environment that has dealt one game, or raise _CannotRun."""
    folder = folder_of(name)
    if not (folder / f"{folder.name}.py").exists():
        raise _CannotRun(name, "the library has only its viewer")
    if name == "lux_ai_2021" and not shutil.which("node"):  # It would only warn, and deal nothing.
        raise _CannotRun(name, "it needs the program node, which is not installed")
    try:
        with quietly():
            env = library().make(kaggle_library.load(name))
    except (Exception, SystemExit) as error:
        raise _CannotRun(name, _obstacle(error)) from None
    # Lux only prints that it lacks a library, and would go on without a game.
    if missing := re.search(r"No module named '[\w.]+'", str(env.logs).replace("\\'", "'")):
        raise _CannotRun(name, _obstacle(ImportError(missing[0])))
    return env


def _obstacle(error: BaseException) -> str:
    if module := re.match(r"No module named '(\w+)[\w.]*'", str(error)):
        return f"it needs the Python module {module[1]}, which is not installed"
    return f"it fails to start ({type(error).__name__}: {shorten(one_line(str(error)), 200)})"


def _names(*, with_open_spiel: bool) -> list[str]:
    """Return the names of all environments. Those that wrap OpenSpiel are slow to find."""
    names = [name for name in kaggle_library.folders() if name != OPEN_SPIEL_FOLDER]
    try:
        return [*names, *(kaggle_library.open_spiel_names() if with_open_spiel else ())]
    except Exception as error:
        raise _CannotRun("open_spiel_*", _obstacle(error)) from None


def listing() -> list[str]:
    """Return the lines that `arena games kaggle` prints: what runs, and why the rest do not."""
    running, others = [], []
    try:
        names = _names(with_open_spiel=True)
    except _CannotRun as error:
        names = _names(with_open_spiel=False)
        others.append(f"{KAGGLE}open_spiel_*: {error.reason}")
    for name in names:
        try:
            env = _sample_of(name)
        except _CannotRun as error:
            others.append(f"{KAGGLE}{name}: {error.reason}")
        else:
            seats = f"{listed(env.specification.agents, 'or')} players"
            agents = f"; agents: {', '.join(env.agents)}" if env.agents else ""
            running.append(f"{KAGGLE}{name} ({seats}{agents})")
    return [*running, "", "These do not run here:", *sorted(others)] if others else running


def game_class(name: str) -> type[Game]:
    """Make a `Game` class for the environment `name`, or raise ArenaError with the reason."""
    if name not in (names := _names(with_open_spiel=name.startswith("open_spiel_"))):
        similar = nearest(name, names)
        advice = f"did you mean {similar!r}?" if similar else "`arena games kaggle` lists them"
        raise ArenaError(f"kaggle-environments has no game {name!r}; {advice}")
    specification = _sample_of(name).specification
    schemas = {
        key: schema
        for key, schema in specification.configuration.items()
        if key not in (*SEED_KEYS, *RESERVED_KEYS)
    }
    action_help = _first_sentence(specification.action)
    attributes = {
        "__doc__": specification.get("description") or specification.get("title"),
        "name": KAGGLE + name,
        "revision": _revision(name, specification.version),
        "seats": tuple(specification.agents),
        "options": {key: _option(schema) for key, schema in schemas.items()},
        "json_options": frozenset(key for key, schema in schemas.items() if not _scalar(schema)),
        "move_help": f"An action is: {action_help}." if action_help else "",
        "environment": name,
    }
    return type(name, (KaggleGame,), attributes)


def _revision(name: str, version: str) -> str:
    """Return an environment's version with a hash of its code.

    Kaggle changes rules without raising that version. The library's own version would be too
    strict, since most releases leave most environments alone.
    """
    files = [
        file for kind in ("*.py", "*.json") for file in sorted(folder_of(name).glob(kind), key=str)
    ]
    code = b"".join(file.read_bytes() for file in files if not file.name.startswith("test_"))
    return f"{version}-{sha256(code).hexdigest()[:8]}"


def _first_sentence(schema: Mapping[str, Any]) -> str:
    return " ".join(schema.get("description", "").split()).partition(". ")[0].rstrip(".")


def _scalar(schema: Mapping[str, Any]) -> type | None:
    """Return the type of a setting, or None if it must be written as JSON."""
    return None if schema.get("default") is None else _SCALARS.get(str(schema.get("type")))


def _option(schema: Mapping[str, Any]) -> Option:
    """Return the option for one key of the configuration. The library checks its bounds."""
    default, about = schema.get("default"), _first_sentence(schema)
    if scalar := _scalar(schema):
        return Option(scalar(default), about)
    return Option(to_json(default), f"{about} (JSON)")


class KaggleGame(HostedGame):
    """This is the base of the classes that `game_class` makes, one for each environment."""

    environment: ClassVar[str]
    json_options: ClassVar[frozenset[str]]
    view_help = "The view has observation and configuration, each as JSON."

    @classmethod
    def parse_option(cls, key: str, value: object) -> Any:
        if key in SEED_KEYS:
            raise ValueError(
                f"{key}: arena gives each round a seed of its own, which no agent sees;"
                " to get the same ones again, set the league's `seed` (--seed)"
            )
        if key not in cls.json_options:
            return super().parse_option(key, value)
        try:
            return to_json(json.loads(value) if isinstance(value, str) else value)
        except ValueError as error:
            raise ValueError(f"{key}: expected JSON, not {value!r} ({error})") from None

    def __init__(self, players: int | None = None, rules: Mapping[str, Any] | None = None) -> None:
        """Choose the seats, by default as in Kaggle's contest, and have the rules checked."""
        usual = _CONTEST_SEATS.get(self.environment, min(set(self.seats) - {1}, default=1))
        super().__init__(usual if players is None else players, rules)
        self._parts = kaggle_library.load(self.environment)
        # Making an environment costs more than a short game, so each game copies this one. Its
        # interpreter does nothing, since a real one may leave a game's state on it.
        parts = self._parts | {"interpreter": lambda state: state}
        try:
            self.blank = library().make(parts, self._changed_settings())
        except library().errors.InvalidArgument as error:
            setting = re.search(r"On instance\['(\w+)'\]", str(error))
            cause = str(error).splitlines()[0].removeprefix("Configuration Invalid: ")
            raise ValueError(f"{setting[1]}: {cause}" if setting else cause) from None
        self.blank.reset(self.players)
        # A fault in a game of wins and losses must not earn the 0 of a draw.
        self.lowest_points = min(self.blank.specification.reward.get("enum", ()), default=None)

    def _changed_settings(self) -> dict[str, Any]:
        """Return the rules that are not at their defaults, as the environment takes them."""
        settings = {}
        for key, value in self.rules.items():
            if value == self.options[key].default:
                continue
            if key in self.json_options:
                settings[key] = json.loads(value)
            else:
                is_whole = isinstance(value, float) and value.is_integer()
                settings[key] = int(value) if is_whole else value
        return settings

    def seat_name(self, seat: int) -> str:
        """Return a seat's name in Kaggle's viewers, which count from 1."""
        return f"Player {seat + 1}"

    def run(self, host: Host) -> Outcome:
        """Deal a game from the host's seed, and play it."""
        env = copy(self.blank)
        keys = env.specification.configuration.keys() & SEED_KEYS
        seeds = dict.fromkeys(keys, host.seed % _SEED_LIMIT)
        env.configuration = library().utils.structify(env.configuration | seeds)
        env.interpreter = self._parts["interpreter"]
        env.info, env.logs = {}, []
        env.id = sha256(str(host.seed).encode()).hexdigest()[:32]  # Kaggle's names the machine.
        # The bandits of `mab` draw on the system's generator, which would not repeat a deal.
        names = env.interpreter.__globals__
        generators = {key: Random(host.seed) for key in names if type(names[key]) is SystemRandom}
        with kaggle_library.trusting_schemas(), kaggle_library.replacing(names, **generators):
            with outside_the_game():  # An engine may start slowly, and no bot has a part in that.
                env.reset(self.players)
            return Episode(env, host).play()


@hooks_for(KaggleGame)
class KaggleHooks(Hooks):
    """These hooks bring in an environment's clock, its own agents and its viewer."""

    game: KaggleGame
    bot_protocol = "kaggle"

    def time_control(self) -> TimeControl:
        """Return the environment's `actTimeout`, with its overage time as the bank."""
        env = self.game.blank
        bank = env.state[0].observation.remainingOverageTime
        limit_ms = max(1, round(1000 * env.configuration.actTimeout))
        return TimeControl(limit_ms, bank_ms=round(1000 * bank))

    def duel_openings(self) -> int:
        """Return a few random plies for ConnectX, unless they could come near to a win."""
        is_connectx = self.game.environment == "connectx"
        return _DUEL_OPENINGS if is_connectx and self.game.rules["inarow"] > 3 else 0

    def stock_bots(self) -> Sequence[str]:
        """Return the environment's own agents, the random one first."""
        names = sorted(self.game.blank.agents, key=lambda name: not name.startswith("random"))
        return [KAGGLE + name for name in names]

    def viewer_page(self, files: Mapping[str, bytes]) -> ViewerPage | None:
        """Return the page that the library's `render` makes of a replay, if it has a viewer."""
        env = self.game.blank
        if REPLAY not in files:
            return None
        viewer = env.html_renderer(*(env, "html")[: env.html_renderer.__code__.co_argcount])
        if not viewer:
            return None
        settings = {"debug": False, "playing": True, "step": 0, "controls": True, "logs": []}
        page = library().utils.get_player(settings | {"environment": _GAME_MARK}, viewer)
        before, mark, after = page.partition(json.dumps(_GAME_MARK))
        # An agent's text could otherwise end the script that holds the game.
        game = files[REPLAY].decode().replace("<", "\\u003c")
        return ViewerPage(before, game, after) if mark else None
