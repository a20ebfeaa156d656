"""`arena init` writes a league to start from, with a copy of the house bots."""

import json
import shutil
from collections.abc import Sequence
from datetime import date, timedelta
from pathlib import Path

from arena.commands.arguments import GameOptions
from arena.commands.starters import (
    STARTERS,
    filled,
    game_path_from,
    house_bots,
    new,
    new_harness,
    real_path,
)
from arena.common.errors import ArenaError
from arena.config.bot_paths import default_name
from arena.games.base import KAGGLE
from arena.games.hooks import Hooks, hooks_of
from arena.games.lookup import built_in_names
from arena.games.spec import load_game
from arena.games.traits import traits_of
from arena.process.model_bots import HOUSE_FILE
from arena.records.terms import GameSpec

_RANDOM_BOT = "bots/random_bot.py"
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
# A model is paid by the move, so these games are made shorter for it.
_SHORT_RULES = {
    "anirac": "{size: 5}",
    "go": "{size: 7}",
    "light-cycles": "{size: 9}",
    "prime-rummy": "{max_turns: 30}",
    "prisoners-dilemma": "{turns: 20}",
}
_ADAPTIVE = "format: adaptive\n    games: 200  # For each bot, on average."
# These are the keys of a contest's ladder, cup and final, for games of one, two and more sides.
_CONTEST_FORMATS = {
    1: ("rounds: 50  # Bots do not meet. Each plays these deals.", "rounds: 50", "rounds: 200"),
    2: (_ADAPTIVE, "format: swiss", "format: knockout"),
    3: (_ADAPTIVE, _ADAPTIVE, "format: adaptive  # A knockout needs two sides.\n    games: 1000"),
}


def init(
    folder: Path, game: str | None = None, *, for_class: bool = False, for_contest: bool = False
) -> Path:
    """Make a league in `folder`, with a copy of the house bots, and return its file."""
    league = folder / "league.yaml"
    submissions = folder / ("entries" if for_class or for_contest else "submissions")
    roster = folder / "class.csv"
    handout = folder / (CLASS_HARNESS if class_needs_harness(game) else CLASS_STARTER)
    _require_room(folder, [league, folder / "bots", submissions, *([handout] if for_class else [])])
    if game or for_class or for_contest:
        text = _league_text(game or "anirac", folder, for_class=for_class, for_contest=for_contest)
    else:
        text = (STARTERS / "league.yaml").read_text("utf-8")
    _copy_house_bots(folder, HOUSE_FILE)
    league.write_text(text, "utf-8", newline="\n")
    submissions.mkdir()
    if for_class:
        if class_needs_harness(game):
            new_harness(handout, game or "anirac", _SHORT_TIME)
        else:
            new(handout, game)
        if not roster.exists():
            roster.write_text("name,id,alias\n", "utf-8", newline="\n")
    return league


def init_models(folder: Path, game_name: str | None = None) -> Path:
    """Make a league of two language models and a house bot in `folder`, and return its file."""
    league = folder / "league.yaml"
    _require_room(folder, [league, folder / "bots"])
    game, quoted_name = _game_for(folder, game_name or "anirac")
    if hooks_of(load_game(game)).bot_protocol != "arena":
        raise ArenaError(f"a language model cannot play {game.name}, whose bots are functions")
    bots = [f"  - {_RANDOM_BOT}"]
    bots += [
        f"  - {{name: random_bot {n}, path: {_RANDOM_BOT}}}" for n in range(2, game.places - 1)
    ]
    rules = _SHORT_RULES.get(game.reference)
    fillings = {
        "GAME": quoted_name,
        "RULES": f"rules: {rules}  # A short game costs fewer tokens.\n" if rules else "",
        "BOTS": "\n".join(bots),
    }
    _copy_house_bots(folder)
    league.write_text(filled(STARTERS / "models-league.yaml", fillings), "utf-8", newline="\n")
    return league


def _require_room(folder: Path, paths: Sequence[Path]) -> None:
    """Raise ArenaError unless all of `paths` can be made in `folder`."""
    if folder.exists() and not folder.is_dir():
        raise ArenaError(f"{folder} is a file; name a new folder")
    for path in paths:
        if path.exists():
            raise ArenaError(f"{folder} already has {path.name}; name a new folder")


def _copy_house_bots(folder: Path, *without: str) -> None:
    ignored = shutil.ignore_patterns("__pycache__", *without)
    shutil.copytree(house_bots(), folder / "bots", ignore=ignored, copy_function=shutil.copy)


def class_needs_harness(game_name: str | None) -> bool:
    """Tell whether a class gets a harness. One would refuse some of the forms that Kaggle takes."""
    return not (game_name or "").strip().startswith(KAGGLE)


def _game_for(folder: Path, game_name: str) -> tuple[GameSpec, str]:
    """Return a game, and its name in quotes as a league file in `folder` must write it."""
    game = GameOptions().terms(game_name).game
    if game.source is not None:
        if folder.resolve().is_relative_to(real_path(game_name)):
            raise ArenaError(
                f"every bot can read the game's folder, so make the league outside {game_name}"
            )
        game_name = game_path_from(folder, game_name)
    return game, json.dumps(game_name.strip(), ensure_ascii=False)


def _league_text(game_name: str, folder: Path, *, for_class: bool, for_contest: bool) -> str:
    """Return the text of a league file for one game, which is to be saved in `folder`."""
    game, quoted_name = _game_for(folder, game_name)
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
        "GAME": quoted_name,
        "ROUNDS": "50" if specialists and load_game(game).hidden else "10",
        "TIME": _time_for(game),
        "BOTS": "\n".join(f"  - {bot}" for bot in bots),
    }
    if for_contest:
        fillings |= _contest_fillings(game, bots, fillings["ROUNDS"])
        return filled(STARTERS / "contest-league.yaml", fillings)
    if not for_class:
        return filled(STARTERS / "game-league.yaml", fillings)
    fillings["HARNESS"] = _HARNESS_KEYS if class_needs_harness(game_name) else _NO_HARNESS
    fillings["MARK"] = _MARK_FOR_POINTS if game.rank_by == "points" else _MARK_FOR_SCORES
    # With one side, all get the same deals anyway, and nobody meets a reference bot.
    fillings["FORMAT"] = "bots" if game.has_one_side else "format: gauntlet\ndeals: common\nagainst"
    return filled(STARTERS / "class-league.yaml", fillings)


def _contest_fillings(game: GameSpec, bots: Sequence[str], rounds: str) -> dict[str, str]:
    """Return a contest's dates, formats and house bots. Only a game of two sides has matches."""
    lines = []
    for place, bot in enumerate(bots):
        keys = bot.strip("{}") if bot.startswith("{") else f"path: {bot}"
        is_shared = place in (0, len(bots) - 1)
        lines.append(f"      - {{{keys}, qualifies: false{', share: true' if is_shared else ''}}}")
    ladder, cup, final = _CONTEST_FORMATS[min(game.places, 3)]
    match_length = ""
    if game.places == 2:
        match_length = f"\n    rounds: {rounds}  # A match has so many deals, each from both sides."
    today = date.today()
    return {
        "BOTS": "\n".join(lines),
        "CUPDAY": str(today + timedelta(weeks=1)),
        "LASTDAY": str(today + timedelta(weeks=2)),
        "LADDER": ladder,
        "CUP": cup + match_length,
        "FINAL": final + match_length,
        "CUPSIZE": str(max(32, game.places)),
        "FINALSIZE": str(max(8, game.places)),
    }


def _time_for(game: GameSpec) -> str:
    """Return a new league's `time`: the game's own limit if it has one, or else a short one."""
    hooks = hooks_of(load_game(game))
    has_own = type(hooks).time_control is not Hooks.time_control
    return str(hooks.time_control().without_bank()) if has_own else _SHORT_TIME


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
