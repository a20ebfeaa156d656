"""This module puts what `arena tune` found into words, and into JSON."""

import json
import re

from arena.cli.verdicts import spell_details, spell_lead
from arena.commands.arguments import GameOptions, read_options
from arena.commands.tune import TuningResult
from arena.common.paths import with_slashes
from arena.common.text import counted
from arena.process import system
from arena.records.tuning import MOST_IN_A_SMALL_TUNING


def tuned_fields(result: TuningResult) -> dict[str, object]:
    """Return what `arena tune --json` prints."""
    best = {name: json.loads(value) for name, value in result.best.items()}
    test = result.test.public_fields()
    lead = {key: test[key] for key in ("elo", "low", "high", "points", "points_low", "points_high")}
    return {"best": best, "games": result.games, **lead, "test_games": result.test.games}


def spell_tuned(result: TuningResult, bot: str, options: GameOptions) -> str:
    """Return the gain that a tuning found, and how to use its values."""
    test, games = result.test, f"On {counted(result.test.games, 'fresh game')}"
    finding = f"{games}, the gain is not certain. More --games may show one."
    if test.low > 0:
        finding = f"{games}, the tuned values are stronger."
    elif test.high < 0:
        finding = f"{games}, the tuned values are WEAKER. Keep the starting ones."
    lines = [spell_lead(test), *spell_details(test.details), finding]
    if len(result.best) > MOST_IN_A_SMALL_TUNING:  # So many values would fill the screen.
        return "\n".join(lines)
    settings = dict(read_options("--option", options.bot_options)) | result.best
    flags = [word for name, value in settings.items() for word in ("--option", f"{name}={value}")]
    uses = [
        f"As flags:     {system.quote(*flags)}",
        f"In a league:  - {_league_entry(bot, options, settings)}",
    ]
    return "\n".join([*lines, *uses])


def _league_entry(bot: str, options: GameOptions, settings: dict[str, str]) -> str:
    """Return the bot, with `settings` as its options, as an entry of a league file's `bots`."""
    keys = [f"{'command' if options.installed(bot) else 'path'}: {_path_as_yaml(bot)}"]
    if options.harness:
        keys.append(f"harness: {_path_as_yaml(options.harness)}")
    if options.hand_in:
        keys.append(f"hand_in: {_as_yaml(options.hand_in)}")
    if options.whole_programs:
        keys.append("whole_programs: true")
    if options.protocol:
        keys.append(f"protocol: {_as_yaml(options.protocol)}")
    if options.mounts:
        keys.append(f"mounts: [{', '.join(map(_path_as_yaml, options.mounts))}]")
    if options.network:
        keys.append("network: true")
    if options.secrets:
        keys.append(f"secrets: [{', '.join(map(_as_yaml, options.secrets))}]")
    if variables := dict(read_options("--make", options.make)):
        keys.append(f"make: {json.dumps(variables, ensure_ascii=False)}")
    pairs = ", ".join(f"{_as_yaml(name)}: {_as_yaml(value)}" for name, value in settings.items())
    return f"{{{', '.join(keys)}, options: {{{pairs}}}}}"


def _path_as_yaml(text: str) -> str:
    """Return a path as a YAML value that every system reads."""
    return _as_yaml(with_slashes(text))


def _as_yaml(text: str) -> str:
    """Return `text` as a YAML value, in quotes unless it is plainly safe without."""
    if re.fullmatch(r"-?[\w./][\w./@-]*", text):
        return text
    return json.dumps(text, ensure_ascii=False)
