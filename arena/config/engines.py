"""These readers say how a bot is spoken to, and find an engine that is installed."""

import os
from pathlib import Path

from arena.common.fields import Fields
from arena.common.text import listed, one_line, slug, unknown
from arena.config import ranges
from arena.config.typed_paths import in_quotes, why_miswritten
from arena.games.hooks import hooks_of
from arena.games.spec import load_game
from arena.players.protocols import PROTOCOLS, misfit
from arena.process import system
from arena.records.bots import Command, Engine
from arena.records.terms import GameSpec

# Debian puts engines there, and leaves it off root's PATH. Windows has no such path.
_GAMES_FOLDERS = [folder for folder in ["/usr/games"] if Path(folder).is_absolute()]
PROGRAM_PLACES = ["on the PATH", *(f"in {folder}" for folder in _GAMES_FOLDERS)]


def usual_engine(game: GameSpec | None) -> Engine:
    """Return how a game's bots are spoken to where nothing says otherwise."""
    return Engine(protocol=hooks_of(load_game(game)).bot_protocol) if game else Engine()


def read_engine(fields: Fields, defaults: Engine) -> Engine:
    """Return the protocol, options and search limits. Options never come from `defaults`."""
    return Engine(
        protocol=fields.get("protocol", parse_protocol, defaults.protocol),
        options=fields.pairs("options", parse_option),
        nodes=fields.get("nodes", ranges.SEARCH_LIMIT.parse, defaults.nodes),
        depth=fields.get("depth", ranges.SEARCH_LIMIT.parse, defaults.depth),
    )


def check_protocol(fields: Fields, protocol: str, game: GameSpec) -> None:
    """Record a mistake in the `protocol` of `fields` if it cannot carry the game."""
    if cause := misfit(protocol, game.reference):
        fields.complain("protocol", cause)


def parse_protocol(text: str) -> str:
    if slug(text) not in PROTOCOLS:
        raise ValueError(unknown("protocol", text, PROTOCOLS))
    return slug(text)


def parse_option(name: str, value: str) -> tuple[str, str]:
    """Return a bot's option without outer blanks. Raise ValueError if it cannot be sent."""
    if not name.strip() or one_line(name + value) != name + value:
        raise ValueError("an option needs a name, and may hold no line break")
    return name.strip(), value.strip()


def installed_program(name: str) -> Path | None:
    """Find a program by its absolute path, on the PATH or among Debian's games."""
    if os.path.dirname(name) and not os.path.isabs(name):
        return None
    search_path = os.pathsep.join([os.environ.get("PATH", os.defpath), *_GAMES_FOLDERS])
    program = system.find_program(name, search_path)
    return Path(program).absolute() if program else None


def installed_command(command: Command) -> tuple[str, tuple[str, ...]]:
    """Return the name of a command's program, and its words with that program's whole path.

    The name has no suffix that the command leaves out. Raise ValueError if there is no program.
    """
    name, *arguments = system.split_words(command) if isinstance(command, str) else command
    if not (program := installed_program(name)):
        written = command.strip().partition(" ")[0] if isinstance(command, str) else name
        advice = why_miswritten(written) or "install it, or name its file as `path`"
        raise ValueError(
            f"no program {in_quotes(name)} is {listed(PROGRAM_PLACES, 'or')}; {advice}"
        )
    return os.path.basename(name), (str(program), *arguments)
