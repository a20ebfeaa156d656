"""A model bot is `bots/llm.py`, or a copy of it. Its prompt travels with it, and no key may."""

import re
from pathlib import Path

from arena.process.files import refusal
from arena.records.bots import BotSource

HOUSE_FILE = "llm.py"
PROMPT_FILE = "prompt.txt"  # The name of the template in the bot's copy.
_MARK = b"\nfrom arena.sdk.prompts import "
_KEY = re.compile(r"://[^/]*@|://.*[?#]|(^|[/=])sk-\w|^--(api.?)?key($|=)")


def is_model_bot(path: Path) -> bool:
    """Tell whether a file is a model bot. The name says nothing: a user's llm.py may be older."""
    try:
        if path.suffix != ".py" or not path.is_file():
            return False
        with path.open("rb") as file:
            return _MARK in file.read(20_000)
    except OSError:
        return False


def with_prompt_from(folder: Path, bot: BotSource) -> BotSource:
    """Return a bot whose `prompt` option, if it is a model bot's, is taken from `folder`."""
    if "prompt" not in dict(bot.engine.options) or not is_model_bot(bot.path):
        return bot
    options = tuple(
        (name, str(folder.absolute() / Path(value).expanduser()) if name == "prompt" else value)
        for name, value in bot.engine.options
    )
    return bot._replace(engine=bot.engine._replace(options=options))


def take_prompt(source: BotSource) -> tuple[BotSource, Path | None]:
    """Return a bot that reads any prompt from its own copy, and the file to copy there.

    Raise BotError if that file is missing, or if a key is among the arguments, which are published.
    """
    # A submission could otherwise have any of the organiser's files copied for it.
    if source.submitted or not source.args or not is_model_bot(source.path):
        return source, None
    if any(map(_KEY.search, source.args)):
        raise refusal(
            "its options hold a key, or a `url` with a password or a query",
            hint="Options are public. Put the key in OPENAI_API_KEY, and name it in `secrets`.",
        )
    if "--prompt" not in source.args[:-1]:
        return source, None
    args = list(source.args)
    place = max(place for place, word in enumerate(args[:-1]) if word == "--prompt") + 1
    prompt, args[place] = Path(args[place]), PROMPT_FILE
    if not prompt.is_file():
        raise refusal("its `prompt` names no file", prompt.name, "Give a template file's path.")
    return source._replace(args=tuple(args)), prompt
