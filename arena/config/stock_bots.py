"""A name such as `kaggle:random`, in place of a path, means one of an environment's own agents."""

import os
from pathlib import Path

from arena.common.errors import ArenaError
from arena.common.text import listed
from arena.config.bot_paths import locate
from arena.games.base import KAGGLE
from arena.games.hooks import hooks_of
from arena.games.spec import load_game
from arena.process.forms import PYTHON
from arena.records.bots import BotSource, Engine
from arena.records.terms import GameSpec

_AGENT = Path(__file__).parent.parent / "starters" / "stock_agent.py.txt"


def stock_bot(text: str, folder: Path) -> BotSource | None:
    """Return the agent that `text` names, or None if it is a path."""
    text = text.strip()
    if not text.lower().startswith(KAGGLE) or os.path.exists(locate(text, folder)):
        return None
    name = text[len(KAGGLE) :].strip()
    command = (PYTHON, _AGENT.name, name)
    return BotSource(name, _AGENT, command, is_exact=True, engine=Engine(protocol="kaggle"))


def require_stock_prefix(text: str, game: str, folder: Path) -> None:
    """Raise ArenaError if `game` is Kaggle's, and `text` seems to be an agent without `kaggle:`."""
    if game.startswith(KAGGLE) and text.isidentifier() and not os.path.exists(locate(text, folder)):
        raise ArenaError(f"there is no bot at {text!r}; Kaggle's own would be {KAGGLE}{text}")


def is_stock(bot: BotSource) -> bool:
    """Tell whether a bot is one that `stock_bot` has returned."""
    return bot.path == _AGENT


def why_not_in_stock(bot: BotSource, game: GameSpec) -> str:
    """Say why a game lacks the agent that a stock bot stands for. Return "" if all is well."""
    if not (is_stock(bot) and bot.command):
        return ""
    wanted = KAGGLE + bot.command[-1]
    if not game.reference.startswith(KAGGLE):
        return f"{wanted} plays only a Kaggle game, such as kaggle:connectx, and not {game.name}"
    if wanted in (names := hooks_of(load_game(game)).stock_bots()):
        return ""
    return f"{game.name} has no agent {wanted}; it has {listed(names) if names else 'none'}"
