"""This module turns a contest's divisions into ones in which an entrant's bot can practise."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from time import time
from typing import NamedTuple

from arena.commands.kit.contents import Contents, Files, unused
from arena.commands.kit.settings import Keys, division_keys
from arena.common.text import slug
from arena.config.division import DivisionConfig
from arena.config.stock_bots import is_stock
from arena.records.bots import BotSource

_ROUNDS = 5


class Practice(NamedTuple):
    """This is one division of a kit's league."""

    keys: Keys  # All that the kit's league file says of it.
    mine: Keys  # The entry of the entrant's own bot.
    game: str  # The game's name.
    starters: str  # The folder with starters that may take the place of that bot, if there is one.


def _name_of_game(config: DivisionConfig) -> str:
    return config.terms.game.name


def to_practise(divisions: Sequence[DivisionConfig]) -> list[DivisionConfig]:
    """Return one division for each set of rules still to be played, with only the shared bots."""
    coming = [one for one in divisions if one.at is None or one.at > time()] or divisions
    merged: dict[object, DivisionConfig] = {}
    for config in sorted(coming, key=lambda one: bool(one.sources or one.at)):
        relatives = [one for one in divisions if _name_of_game(one) == _name_of_game(config)]
        if config.sources:  # A later stage runs each bot as the division that sends it does.
            first = next((one for one in relatives if not one.sources), config)
            config = config._replace(harness=first.harness, engine=first.engine)
        rules = config.terms._replace(division="", common_deals=False, repeat=True)
        key = rules, config.engine, config.harness
        earlier = merged.get(key, config._replace(bots=()))
        merged[key] = earlier._replace(bots=_shared([*earlier.bots, *config.bots]))
    return [
        one if one.bots else one._replace(bots=_shared_in(divisions, _name_of_game(one)))
        for one in merged.values()
    ]


def _shared(bots: Sequence[BotSource]) -> tuple[BotSource, ...]:
    return tuple({bot.name: bot for bot in bots if bot.is_shared}.values())


def _shared_in(divisions: Sequence[DivisionConfig], game: str) -> tuple[BotSource, ...]:
    return _shared([bot for one in divisions if _name_of_game(one) == game for bot in one.bots])


def _needs_only_python(bot: BotSource) -> bool:
    """Tell whether a bot surely runs on a machine with no compiler and no other interpreter."""
    path = bot.harness.path if bot.harness else bot.path
    is_python = path.suffix == ".py" or (path / "main.py").is_file()
    return is_stock(bot) or (is_python and not bot.command and not (path / "bot.yaml").exists())


def add_practice(contents: Contents, config: DivisionConfig, *, is_only_game: bool) -> Practice:
    """Add all that one division needs to a kit, and return the division."""
    spec = config.terms.game
    subfolder = "" if is_only_game else f"/{slug(spec.name)}"
    game = contents.add_game(spec)
    book = contents.add_book(config.book) if config.book else None
    keys = division_keys(config, game, book, contents.note)
    harness = contents.add_harness(config.harness) if config.harness else {}
    opponents = [entry for bot in config.bots if (entry := contents.add_bot(bot, config.engine))]
    for bot in config.bots:
        if not _needs_only_python(bot):
            contents.note(f"{bot.name} may need a compiler or the like, and sits out without it.")

    takes_programs = not config.harness or config.harness.whole_programs
    starters = contents.add_starters(f"starters{subfolder}", spec, game) if takes_programs else {}
    first: Files = (
        contents.template_of(config.harness, harness["harness"]) if config.harness else {}
    )
    if starters and not first:
        first = contents.first_bot(spec, starters[".py"], config.engine)
    path = f"mine{subfolder}"
    contents.files |= {f"{path}/{name}": data for name, data in (first or {"": b""}).items()}
    if not first:
        hand_in = PurePosixPath(path, config.harness.hand_in) if config.harness else f"{path}/"
        contents.note(f"There is no starter for {spec.name}. First put your bot in `{hand_in}`.")

    names = [entry["name"] for entry in opponents]
    mine = {"name": unused("mine", names), "path": path} | harness
    if not any(_needs_only_python(bot) and bot.name in names for bot in config.bots):
        name = unused("starter" if first else "mine again", names)
        folder = f"starter{subfolder.replace('/', '-')}"
        copy = contents.place("bots", folder, first, is_folder=True) if first else path
        opponents.append({"name": name, "path": copy} | harness)
    keys["rounds"] = _ROUNDS
    if spec.has_one_side:
        keys["bots"] = [mine, *opponents]
    else:
        keys |= {"bots": [mine], "against": opponents}
    return Practice(keys, mine, spec.name, f"starters{subfolder}" if len(starters) > 1 else "")
