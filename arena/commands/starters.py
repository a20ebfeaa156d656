"""`arena init` and the `new` commands write a league, a bot, a harness or a game to start from."""

import json
import os
import re
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from arena.commands.arguments import GameOptions
from arena.common.errors import ArenaError
from arena.common.text import listed, slug
from arena.config.bot_paths import default_name
from arena.games.base import KAGGLE, PETTINGZOO, Game
from arena.games.hooks import Hooks, hooks_class_of, hooks_of
from arena.games.lookup import built_in_names, environment_file, is_package
from arena.games.spec import GameChoice, load_game
from arena.games.traits import traits_of
from arena.records.terms import GameSpec

_PACKAGE = Path(__file__).parent.parent
_STARTERS = _PACKAGE / "starters"
_RANDOM_BOT = "bots/random_bot.py"
HAND_IN = "agent.py"  # This is the name of a new harness's template.
CLASS_HARNESS = "harness"
CLASS_STARTER = "main.py"  # A class gets this in place of a harness, if it hands in Kaggle agents.
_HARNESS_KEYS = """\
# Students fill in harness/agent.py, and harness/main.py plays with it.
harness: harness/
hand_in: agent.py
# A student may instead hand in a whole bot, in any language.
whole_programs: true"""
_NO_HARNESS = f"# Students start from {CLASS_STARTER}, and hand in whatever Kaggle takes."
_SHORT_TIME = "100ms"
_MARK_FOR_SCORES = "20 * (faults == 0) + 80 * score"
_MARK_FOR_POINTS = "points"  # Only the teacher knows how many points are good.


def shipped(in_repository: str, in_wheel: str) -> Path:
    """Return a folder that comes with arena, given its names in the repository and in a wheel."""
    if (_PACKAGE / in_wheel).is_dir():
        return _PACKAGE / in_wheel
    return _PACKAGE.parent / in_repository


def house_bots() -> Path:
    """Return the folder of the bots that come with arena."""
    return shipped("bots", "house_bots")


def init(folder: Path, game: str | None = None, *, for_class: bool = False) -> Path:
    """Make a league in `folder`, with a copy of the house bots, and return its file."""
    if folder.exists() and not folder.is_dir():
        raise ArenaError(f"{folder} is a file; name a new folder")
    league = folder / "league.yaml"
    submissions = folder / ("entries" if for_class else "submissions")
    roster = folder / "class.csv"
    handout = folder / (CLASS_HARNESS if class_needs_harness(game) else CLASS_STARTER)
    for path in (league, folder / "bots", submissions, *([handout] if for_class else [])):
        if path.exists():
            raise ArenaError(f"{folder} already has {path.name}; name a new folder")
    if game or for_class:
        text = _league_text(game or "anirac", folder, for_class=for_class)
    else:
        text = (_STARTERS / "league.yaml").read_text("utf-8")
    shutil.copytree(house_bots(), folder / "bots", ignore=shutil.ignore_patterns("__pycache__"))
    league.write_text(text, "utf-8")
    submissions.mkdir()
    if for_class:
        if class_needs_harness(game):
            new_harness(handout, game or "anirac", _SHORT_TIME)
        else:
            new(handout, game)
        if not roster.exists():
            roster.write_text("name,id,alias\n")
    return league


def class_needs_harness(game_name: str | None) -> bool:
    """Tell whether a class gets a harness. One would refuse some of the forms that Kaggle takes."""
    return not (game_name or "").strip().startswith(KAGGLE)


def _league_text(game_name: str, folder: Path, *, for_class: bool) -> str:
    """Return the text of a league file for one game, which is to be saved in `folder`."""
    game = GameOptions().terms(game_name).game
    if game.source is not None:
        if folder.resolve().is_relative_to(_real_path(game_name)):
            raise ArenaError(
                f"every bot can read the game's folder, so make the league outside {game_name}"
            )
        game_name = _game_path_from(folder, game_name)
    specialists = _specialists(game)
    weakest, *opponents = _house_bots_for(game)
    is_foreign = weakest == _RANDOM_BOT and hooks_of(load_game(game)).bot_protocol != "arena"
    keys = f"path: {weakest}, protocol: arena" if is_foreign else f"path: {weakest}"
    bots = [f"{{{keys}}}" if is_foreign else weakest]
    if for_class:
        bots += opponents[-2:]
    else:
        bots += opponents
        name = default_name(Path(weakest.rpartition(":")[2]))
        for copy in range(max(2, game.places) - len(bots)):  # More random bots fill a large table.
            bots.append(f"{{name: {name} {copy + 2}, {keys}}}")
    fillings = {
        "GAME": json.dumps(game_name.strip(), ensure_ascii=False),
        "ROUNDS": "50" if specialists and load_game(game).hidden else "10",
        "TIME": _time_for(game),
        "BOTS": "\n".join(f"  - {bot}" for bot in bots),
    }
    if not for_class:
        return _filled(_STARTERS / "game-league.yaml", fillings)
    fillings["HARNESS"] = _HARNESS_KEYS if class_needs_harness(game_name) else _NO_HARNESS
    fillings["MARK"] = _MARK_FOR_POINTS if game.rank_by == "points" else _MARK_FOR_SCORES
    # With one side, all get the same deals anyway, and nobody meets a reference bot.
    fillings["FORMAT"] = "bots" if game.has_one_side else "format: gauntlet\ndeals: common\nagainst"
    return _filled(_STARTERS / "class-league.yaml", fillings)


def _time_for(game: GameSpec) -> str:
    """Return a new league's `time`: the game's own limit if it has one, or else a short one."""
    hooks = hooks_of(load_game(game))
    has_own = type(hooks).time_control is not Hooks.time_control
    return str(hooks.time_control().without_bank()) if has_own else _SHORT_TIME


def _real_path(typed_path: str) -> Path:
    return Path(typed_path.strip()).expanduser().resolve()


def _game_path_from(folder: Path, typed_path: str) -> str:
    """Return the path of a user's game as a league file or a command in `folder` must write it."""
    if file := environment_file(typed_path.strip()):
        return PETTINGZOO + _game_path_from(folder, file)
    path = _real_path(typed_path)
    relative = os.path.relpath(path, folder.resolve())
    return f"{relative}/" if path.is_dir() else relative


def _house_bots_for(spec: GameSpec) -> Sequence[str]:
    """Return the bots that a new league starts with, the random one first."""
    game = load_game(spec)
    if not traits_of(game).is_hosted:
        return [_RANDOM_BOT, *(_specialists(spec) or ["bots/mcts.py"])]
    hooks = hooks_of(game)
    speaks_arenas = hooks.bot_protocol == "arena" and not hooks.keeps_clocks
    if bots := [_RANDOM_BOT] if speaks_arenas else hooks.stock_bots():
        return bots
    raise ArenaError(f"no house bot can play {game.name}; write a league with your own")


def _specialists(game: GameSpec) -> list[str]:
    """Return the house bots that are written for this game, as paths in a new league."""
    if game.reference not in built_in_names():
        return []
    files = sorted(house_bots().glob(f"{game.reference.replace('-', '_')}/*.py"))
    return [f"bots/{file.parent.name}/{file.name}" for file in files]


def _filled(template: Path, fillings: dict[str, str]) -> str:
    """Return a template's text with each @NAME@ replaced by its filling."""
    return re.sub("@([A-Z]+)@", lambda mark: fillings[mark[1]], template.read_text("utf-8"))


def _refuse_to_overwrite(file: Path) -> None:
    if os.path.lexists(file):
        raise ArenaError(f"{file} already exists; choose another name")


def _write_new(file: Path, text: str) -> None:
    """Write a file, and make its folder. Raise ArenaError rather than overwrite anything."""
    _refuse_to_overwrite(file)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, "utf-8")


def new_game(file: Path, kind: str) -> None:
    """Write the example game of this kind, named after the file, or a `game.py`'s folder."""
    name = slug(file.stem)
    if file.suffix != ".py" or not name:
        raise ArenaError(f"name a file that ends in .py, such as my_game.py, not {file}")
    if name == "game":
        name = slug(file.resolve().parent.name) or name
    text = (shipped("examples", "example_games") / f"{kind}.py").read_text("utf-8")
    _write_new(file, re.sub(r'(?m)^    name = ".*"', f'    name = "{name}"', text))


def new(file: Path, game: str | None) -> str:
    """Write a starter bot in the language of the file's suffix.

    Return the text to append to a command that plays it: a blank and `--game GAME`, or nothing.
    """
    game_class = GameChoice(game).game_class if game else None
    game_flag = f" --game {shlex.quote(game)}" if game else ""
    _write_starter(file, _template_for(file, game_class), game_class, game_flag)
    return game_flag


def new_for_game(file: Path, spec: GameSpec) -> None:
    """Write a starter bot that is marked for a league's game, which may be the league's own."""
    typed_name = spec.name if is_package(spec.reference) else spec.reference
    game = load_game(spec)
    _write_starter(
        file, _template_for(file, type(game)), game, f" --game {shlex.quote(typed_name)}"
    )


def new_harness(folder: Path, game: str | None, time: str | None = None) -> str:
    """Write a harness and its template in `folder`.

    Return the command that tries the template from there, which the template names too. A `time`
    is put into that command.
    """
    if folder.exists() and not folder.is_dir():
        raise ArenaError(f"{folder} is a file; name a new folder")
    program = folder / "main.py"
    _refuse_to_overwrite(program)
    flags = f" --harness . --hand-in {HAND_IN}"
    game_class = None
    if game:
        choice = GameChoice(game)
        game_class = choice.game_class
        _refuse_referee(game_class)
        is_path = choice.source is not None
        flags += f" --game {shlex.quote(_game_path_from(folder, game) if is_path else game)}"
    if time:
        flags += f" --time {time}"
    template, harness = "agent.py.txt", "harness.py.txt"
    if game_class and (protocol := hooks_class_of(game_class).bot_protocol) != "arena":
        template, harness = f"{protocol}.py.txt", f"{protocol}-harness.py.txt"
    _write_starter(folder / HAND_IN, _STARTERS / template, game_class, flags)
    _write_new(program, (_STARTERS / harness).read_text("utf-8"))
    return f"arena check {HAND_IN}{flags}"


def _refuse_referee(game_class: type[Game] | None) -> None:
    """Raise ArenaError for a game whose bots speak the protocol of its own referee."""
    if game_class and hooks_class_of(game_class).keeps_clocks:
        raise ArenaError(
            f"a bot for {game_class.name} speaks its referee's protocol, so it has no starter here"
        )


def templates_of(game_class: type[Game] | None) -> dict[str, Path]:
    """Return the starters for a game, or for any game, by the suffixes of their languages."""
    protocol = hooks_class_of(game_class).bot_protocol if game_class else "arena"
    stem = "bot" if protocol == "arena" else protocol
    return {path.suffixes[0]: path for path in _STARTERS.glob(f"{stem}.*.txt")}


def _template_for(file: Path, game_class: type[Game] | None) -> Path:
    """Return a game's starter in the language of a file's suffix, or raise ArenaError."""
    templates = templates_of(game_class)
    _refuse_referee(game_class)
    if file.suffix not in templates:
        raise ArenaError(f"name a file that ends in {listed(sorted(templates), 'or')}, not {file}")
    return templates[file.suffix]


def _write_starter(file: Path, template: Path, game: Game | type[Game] | None, flags: str) -> None:
    """Write a starter whose comments describe a game, or any game if it is None.

    `flags` follow the file's name in the command that tries it.
    """
    game_help = "any game."
    view_help = "The view holds what this seat may know."
    if game:
        game_help = f"{game.name}. {game.move_help}".strip()
        view_help = game.view_help or view_help
    fillings = {"GAME": game_help, "VIEW": view_help, "CHECK": shlex.quote(file.name) + flags}
    fillings["NAME"] = game.name if game else ""
    comments = {mark: _as_comment(text, file.suffix) for mark, text in fillings.items()}
    _write_new(file, _filled(template, comments))


def _as_comment(text: str, suffix: str) -> str:
    """Return a game's text as one line that can neither end nor extend a starter's comment."""
    line = " ".join(text.splitlines())
    if suffix == ".py":  # There the comment is a docstring.
        return line.replace("\\", "\\\\").replace('"""', "'''")
    return re.sub(r"\\\s*$", r"\\.", line)  # In C, a last backslash would take in the next line.
