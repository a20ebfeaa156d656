"""In a kit, a command that plays without a league file takes its flags from the kit's league."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from arena.commands.arguments import GameOptions
from arena.common.errors import ArenaError
from arena.common.text import one_line, slug
from arena.config.harnesses import HARNESS_KEYS
from arena.games.base import PETTINGZOO
from arena.protocol import spell
from arena.records.bots import BotSource

Keys = dict[str, Any]
_PLAIN_KEYS = "players time time_bank time_margin startup memory cores protocol nodes depth".split()
_PLAIN_KEYS += ["openings", "book_plies"]
# When an entrant gives one of these flags, the contest's settings that go with it no longer apply.
_REPLACES = {
    "time": ("time_bank", "time_margin"),
    "players": ("teams",),
    "openings": ("book", "book_plies"),
    "book": ("openings", "book_plies"),
    "harness": HARNESS_KEYS,
}


class _KitOptions(GameOptions):
    """With these flags, a shared bot keeps its own harness, and does not get the entrant's."""

    def __init__(self, flags: Keys, opponents: dict[Path, Keys]) -> None:
        super().__init__(**flags)
        self._opponents = opponents

    def with_flags(self, **changes: Any) -> GameOptions:
        return _KitOptions(self._given | changes, self._opponents)

    def bot(self, text: str) -> BotSource:
        if own := self._opponents.get(Path(text).resolve()):
            return super().with_flags(**own).bot(text)
        return super().bot(text)


def options_in_kit(kit: Path, flags: Keys, bot: str) -> GameOptions:
    """Return the contest's settings for `bot`, but for those that the entrant's `flags` name."""
    given = {
        key: value
        for key, value in flags.items()
        if value is not None and value is not False and value != ()
    }
    file = kit / "league.yaml"
    try:
        league = yaml.safe_load(file.read_bytes())
        divisions = [league | division for division in league.get("divisions") or [{}]]
        if not (division := _division_for(divisions, kit, given.pop("game", None), bot)):
            return GameOptions(**flags)
        usual = _flags_of(division, kit)
        opponents = {
            (kit / entry["path"]).resolve(): _harness_of(entry, kit)
            for entry in _entries(division)[1:]
            if "harness" not in given
        }
    except (yaml.YAMLError, AttributeError, LookupError, TypeError) as error:
        raise ArenaError(
            f"{file} cannot be read ({one_line(str(error))}); mend it, or copy it from a new kit"
        ) from None
    replaced = {key for flag in given for key in _REPLACES.get(flag, ())}
    usual = {key: value for key, value in usual.items() if key not in replaced}
    rules = (*usual["rules"], *given.get("rules", ()))  # Of two with one name, the last counts.
    return _KitOptions(flags | usual | given | {"rules": rules}, opponents)


def _entries(division: Keys) -> list[Keys]:
    """Return a division's bots. The entrant's own is the first."""
    entries = [*division.get("bots", ()), *division.get("against", ())]
    entries = [entry if isinstance(entry, dict) else {"path": entry} for entry in entries]
    return [entry for entry in entries if "path" in entry]


def _division_for(divisions: Sequence[Keys], kit: Path, game: str | None, bot: str) -> Keys | None:
    """Return the first division that lists the bot, or else the first, of those with this game."""
    if game:
        divisions = [one for one in divisions if _short(one["game"]) == _short(game)]
        if os.path.exists(game):  # It may be the entrant's own file of the same name.
            divisions = [one for one in divisions if _is_same(kit / one["game"], game)]
    listing = [
        one
        for one in divisions
        if any(_is_same(kit / entry["path"], bot) for entry in _entries(one))
    ]
    return next(iter(listing or divisions), None)


def _short(game: str) -> str:
    return slug(Path(game).name.removesuffix(".py"))


def _is_same(path: Path, text: str) -> bool:
    return path.resolve() == Path(text).resolve()


def _flags_of(division: Keys, kit: Path) -> Keys:
    """Return the flags that give a division's game, rules and limits, and the entrant's harness."""
    flags = {key: division[key] for key in _PLAIN_KEYS if key in division}
    game = division["game"]
    prefix = PETTINGZOO if game.startswith(PETTINGZOO) else ""
    path = game.removeprefix(prefix)
    flags["game"] = prefix + os.path.join(kit, path) if path.startswith("games/") else game
    flags["rules"] = [f"{key}={spell(value)}" for key, value in division.get("rules", {}).items()]
    flags["teams"] = tuple(",".join(team) for team in division.get("teams", ()))
    flags["book"] = kit / division["book"] if "book" in division else None
    adjudicate = division.get("adjudicate", {})
    flags |= {"max_moves": adjudicate.get("max_moves"), "adjudicate_as": adjudicate.get("as")}
    if resign := adjudicate.get("resign"):
        flags |= {"resign": "{score}:{moves}".format(**resign), "twosided": resign.get("twosided")}
    if draw := adjudicate.get("draw"):
        flags["draw"] = "{score}:{moves}:{after}".format(**draw)
    return flags | _harness_of(_entries(division)[0], kit)


def _harness_of(entry: Keys, kit: Path) -> Keys:
    return {
        "harness": str(kit / entry["harness"]) if "harness" in entry else None,
        "hand_in": entry.get("hand_in"),
        "whole_programs": entry.get("whole_programs", False),
    }
