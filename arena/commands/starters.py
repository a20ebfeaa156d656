"""`arena init` and `arena new`: a league and a bot to start from."""

import shlex
import shutil
from pathlib import Path

from arena.errors import ArenaError
from arena.games.spec import GameChoice
from arena.text import listed

_PACKAGE = Path(__file__).parent.parent
_STARTERS = _PACKAGE / "starters"


def house_bots() -> Path:
    """The repository's `bots/`, which a wheel carries inside the package."""
    in_wheel = _PACKAGE / "house_bots"
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parent / "bots"


def init(folder: Path) -> Path:
    """Make a league in `folder`, and return its file."""
    league = folder / "league.yaml"
    if folder.exists() and not folder.is_dir():
        raise ArenaError(f"{folder} is a file; name a new folder")
    for taken in (league, folder / "bots", folder / "submissions"):
        if taken.exists():
            raise ArenaError(f"{folder} already has {taken.name}; name a new folder")
    shutil.copytree(house_bots(), folder / "bots", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copyfile(_STARTERS / "league.yaml", league)
    (folder / "submissions").mkdir()
    return league


def new(file: Path, game: str | None) -> str:
    """Write a starter bot, and return the game option that its commands need."""
    starters = {path.suffixes[0]: path for path in _STARTERS.glob("bot.*.txt")}
    if file.suffix not in starters:
        raise ArenaError(f"name a file that ends in {listed(sorted(starters), 'or')}, not {file}")
    if file.exists():
        raise ArenaError(f"{file} already exists; choose another name")
    kind = GameChoice(game).kind if game else None
    option = f" --game {shlex.quote(game)}" if game else ""
    text = starters[file.suffix].read_text(encoding="utf-8")
    about = f"{kind.name}. {kind.move_help}".strip() if kind else "any game."
    view = kind.view_help if kind and kind.view_help else "The view holds what this seat may know."
    for mark, filling in {
        "GAME": about,
        "VIEW": view,
        "CHECK": shlex.quote(file.name) + option,
    }.items():
        text = text.replace(f"@{mark}@", " ".join(filling.split(sep="\n")))
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")
    return option
