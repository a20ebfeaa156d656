"""`arena init`, `new` and `new-game`: a league, a bot and a game to start from."""

import json
import os
import re
import shlex
import shutil
from pathlib import Path

from arena.commands.arguments import GameOptions
from arena.common.errors import ArenaError
from arena.common.text import listed, slug
from arena.games.lookup import built_in_names
from arena.games.spec import GameChoice, load_game

_PACKAGE = Path(__file__).parent.parent
_STARTERS = _PACKAGE / "starters"


def shipped(in_repository: str, in_wheel: str) -> Path:
    """A folder of the repository, which a wheel carries inside the package."""
    return (
        _PACKAGE / in_wheel if (_PACKAGE / in_wheel).is_dir() else _PACKAGE.parent / in_repository
    )


def house_bots() -> Path:
    return shipped("bots", "house_bots")


def init(folder: Path, game: str | None = None, *, for_class: bool = False) -> Path:
    """Make a league in `folder`, and return its file."""
    league = folder / "league.yaml"
    if folder.exists() and not folder.is_dir():
        raise ArenaError(f"{folder} is a file; name a new folder")
    submissions, roster = folder / ("entries" if for_class else "submissions"), folder / "class.csv"
    for taken in (league, folder / "bots", submissions):
        if taken.exists():
            raise ArenaError(f"{folder} already has {taken.name}; name a new folder")
    text = (
        _league_for(game or "anirac", folder, for_class)
        if game or for_class
        else (_STARTERS / "league.yaml").read_text("utf-8")
    )
    shutil.copytree(house_bots(), folder / "bots", ignore=shutil.ignore_patterns("__pycache__"))
    league.write_text(text, "utf-8")
    submissions.mkdir()
    if for_class and not roster.exists():
        roster.write_text("name,id,alias\n")
    return league


def _league_for(name: str, folder: Path, for_class: bool) -> str:
    spec = GameOptions().terms(name).game
    if spec.source is not None:
        path = Path(name.strip()).expanduser().resolve()
        if folder.resolve().is_relative_to(path):
            raise ArenaError(
                f"every bot can read the game's folder, so make the league outside {name}"
            )
        name = os.path.relpath(path, folder.resolve()) + "/" * path.is_dir()
    own = (
        sorted(house_bots().glob(f"{spec.reference.replace('-', '_')}/*.py"))
        if spec.reference in built_in_names()
        else []
    )
    bots = [
        "bots/random_bot.py",
        *([f"bots/{one.parent.name}/{one.name}" for one in own] or ["bots/mcts.py"]),
    ]
    if for_class:
        bots = [bots[0], *bots[1:][-2:]]
    bots += [
        f"{{name: random_bot {n + 2}, path: {bots[0]}}}"
        for n in range(0 if for_class else spec.places - len(bots))
    ]
    fillings = {
        "GAME": json.dumps(name.strip(), ensure_ascii=False),
        "ROUNDS": "50" if own and load_game(spec).hidden else "10",
        "BOTS": "\n".join(f"  - {bot}" for bot in bots),
    }
    if for_class:  # With one side, all get the same deals anyway, and nobody meets.
        fillings["FORMAT"] = (
            "bots" if spec.places == 1 else "format: gauntlet\ndeals: common\nagainst"
        )
    return _filled(_STARTERS / ("class-league.yaml" if for_class else "game-league.yaml"), fillings)


def _filled(template: Path, fillings: dict[str, str]) -> str:
    return re.sub("@([A-Z]+)@", lambda mark: fillings[mark[1]], template.read_text("utf-8"))


def _write_new(file: Path, text: str) -> None:
    if os.path.lexists(file):
        raise ArenaError(f"{file} already exists; choose another name")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, "utf-8")


def new_game(file: Path, kind: str) -> None:
    """Write an example game, named after the file."""
    if file.suffix != ".py" or not (name := slug(file.stem)):
        raise ArenaError(f"name a file that ends in .py, such as my_game.py, not {file}")
    name = slug(file.resolve().parent.name) or name if name == "game" else name
    text = (shipped("examples", "example_games") / f"{kind}.py").read_text("utf-8")
    _write_new(file, re.sub(r'(?m)^    name = ".*"', f'    name = "{name}"', text))


def new(file: Path, game: str | None) -> str:
    """Write a starter bot, and return the game option that its commands need."""
    starters = {path.suffixes[0]: path for path in _STARTERS.glob("bot.*.txt")}
    if file.suffix not in starters:
        raise ArenaError(f"name a file that ends in {listed(sorted(starters), 'or')}, not {file}")
    kind = GameChoice(game).kind if game else None
    option = f" --game {shlex.quote(game)}" if game else ""
    about = f"{kind.name}. {kind.move_help}".strip() if kind else "any game."
    view = kind.view_help if kind and kind.view_help else "The view holds what this seat may know."
    fillings = {"GAME": about, "VIEW": view, "CHECK": shlex.quote(file.name) + option}
    _write_new(
        file,
        _filled(
            starters[file.suffix],
            {mark: text.replace("\n", " ") for mark, text in fillings.items()},
        ),
    )
    return option
