"""The `new` commands write a bot, a harness or a game to start from."""

import os
import re
from pathlib import Path

from arena.common.errors import ArenaError
from arena.common.paths import relative_path, with_slashes
from arena.common.shipped import shipped
from arena.common.text import listed, slug
from arena.games.base import PETTINGZOO, Game
from arena.games.hooks import hooks_class_of
from arena.games.lookup import environment_file, is_package
from arena.games.spec import GameChoice, load_game
from arena.process import system
from arena.records.terms import GameSpec

STARTERS = Path(__file__).parent.parent / "starters"
HAND_IN = "agent.py"  # This is the name of a new harness's template.


def house_bots() -> Path:
    """Return the folder of the bots that come with arena."""
    return shipped("bots", "house_bots")


def real_path(typed_path: str) -> Path:
    return Path(typed_path.strip()).expanduser().resolve()


def game_path_from(folder: Path, typed_path: str) -> str:
    """Return the path of a user's game as a league file or a command in `folder` must write it."""
    if file := environment_file(typed_path.strip()):
        return PETTINGZOO + game_path_from(folder, file)
    path = real_path(typed_path)
    relative = with_slashes(relative_path(path, folder.resolve()))
    return f"{relative}/" if path.is_dir() else relative


def filled(template: Path, fillings: dict[str, str]) -> str:
    """Return a template's text with each @NAME@ replaced by its filling."""
    return re.sub("@([A-Z]+)@", lambda mark: fillings[mark[1]], template.read_text("utf-8"))


def _refuse_to_overwrite(file: Path) -> None:
    if os.path.lexists(file):
        raise ArenaError(f"{file} already exists; choose another name")


def _write_new(file: Path, text: str) -> None:
    """Write a file, and make its folder. Raise ArenaError rather than overwrite anything."""
    _refuse_to_overwrite(file)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, "utf-8", newline="\n")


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
    game_flag = f" --game {system.quote(game)}" if game else ""
    _write_starter(file, _template_for(file, game_class), game_class, game_flag)
    return game_flag


def new_for_game(file: Path, spec: GameSpec) -> None:
    """Write a starter bot that is marked for a league's game, which may be the league's own."""
    typed_name = spec.name if is_package(spec.reference) else spec.reference
    game = load_game(spec)
    _write_starter(
        file, _template_for(file, type(game)), game, f" --game {system.quote(typed_name)}"
    )


def texts_for_game(spec: GameSpec, typed_name: str) -> dict[str, str]:
    """Return a game's starters by their suffixes. A referee's game has none."""
    game = load_game(spec)
    if hooks_class_of(type(game)).keeps_clocks:
        return {}
    flags = f" --game {system.quote(typed_name)}"
    return {
        suffix: _starter_text(Path(f"bot{suffix}"), template, game, flags)
        for suffix, template in templates_of(type(game)).items()
    }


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
        flags += f" --game {system.quote(game_path_from(folder, game) if is_path else game)}"
    if time:
        flags += f" --time {time}"
    template, harness = "agent.py.txt", "harness.py.txt"
    if game_class and (protocol := hooks_class_of(game_class).bot_protocol) != "arena":
        template, harness = f"{protocol}.py.txt", f"{protocol}-harness.py.txt"
    _write_starter(folder / HAND_IN, STARTERS / template, game_class, flags)
    _write_new(program, (STARTERS / harness).read_text("utf-8"))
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
    return {path.suffixes[0]: path for path in STARTERS.glob(f"{stem}.*.txt")}


def _template_for(file: Path, game_class: type[Game] | None) -> Path:
    """Return a game's starter in the language of a file's suffix, or raise ArenaError."""
    templates = templates_of(game_class)
    _refuse_referee(game_class)
    if file.suffix not in templates:
        raise ArenaError(f"name a file that ends in {listed(sorted(templates), 'or')}, not {file}")
    return templates[file.suffix]


def _write_starter(file: Path, template: Path, game: Game | type[Game] | None, flags: str) -> None:
    _write_new(file, _starter_text(file, template, game, flags))


def _starter_text(file: Path, template: Path, game: Game | type[Game] | None, flags: str) -> str:
    """Return a starter whose comments describe a game, or any game if it is None.

    `flags` follow the file's name in the command that tries it.
    """
    game_help = "any game."
    view_help = "The view holds what this seat may know."
    if game:
        game_help = f"{game.name}. {game.move_help}".strip()
        view_help = game.view_help or view_help
    fillings = {"GAME": game_help, "VIEW": view_help, "CHECK": system.quote(file.name) + flags}
    fillings["NAME"] = game.name if game else ""
    comments = {mark: _as_comment(text, file.suffix) for mark, text in fillings.items()}
    return filled(template, comments)


def _as_comment(text: str, suffix: str) -> str:
    """Return a game's text as one line that can neither end nor extend a starter's comment."""
    line = " ".join(text.splitlines())
    if suffix == ".py":  # There the comment is a docstring.
        return line.replace("\\", "\\\\").replace('"""', "'''")
    if suffix == ".java":  # Java reads \u as the start of a character's code, even in a comment.
        return line.replace("\\", "\\\\")
    return re.sub(r"\\\s*$", r"\\.", line)  # In C, a last backslash would take in the next line.
