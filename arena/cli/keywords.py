"""Python's keyword arguments are turned into a command's flags, and click then checks them."""

from collections.abc import Mapping
from typing import Any

import click

from arena.common.errors import ArenaError
from arena.common.text import parse_switch, unknown
from arena.config.mapping import as_text, plain


def parse_call(
    command: click.Command, arguments: Mapping[str, object], keywords: Mapping[str, object]
) -> dict[str, Any]:
    """Return the parameters that `command` would get, or raise ArenaError for a mistake.

    `arguments` are its positional ones, in order. A keyword that is None counts as not given.
    """
    options = _options_by_keyword(command)
    flags: list[str] = []
    positional: list[str] = []
    for keyword in keywords:
        if keyword not in options:
            raise ArenaError(unknown("keyword", keyword, options))
    for name, value in {**arguments, **keywords}.items():
        try:
            if name in arguments:
                positional.append(as_text(value))
            elif value is not None:
                flags += _as_flags(options[name], plain(value))
        except ValueError as error:
            raise ArenaError(f"{name}: {error}") from None
    try:
        return command.make_context(command.name, [*flags, "--", *positional]).params
    except click.UsageError as error:
        option = error.param if isinstance(error, click.BadParameter) else None
        culprit = next((keyword for keyword in keywords if options[keyword] is option), None)
        message = f"{culprit}: {error.message}" if culprit else error.format_message()
        raise ArenaError(message) from None


def _options_by_keyword(command: click.Command) -> dict[str, click.Option]:
    """Return a command's options by keyword. One that can be repeated has a plural too."""
    options = {}
    for option in command.params:
        if isinstance(option, click.Option) and "--json" not in option.opts:
            keyword = _flag_of(option).removeprefix("--").replace("-", "_")
            options[keyword] = option
            if option.multiple:
                options[f"{keyword}s"] = option
    return options


def _flag_of(option: click.Option) -> str:
    return max(option.opts, key=len)


def _as_flags(option: click.Option, value: object) -> list[str]:
    """Return the words that give an option this value. Raise ValueError if none can."""
    flag = _flag_of(option)
    if option.is_flag:
        return [flag] if parse_switch(as_text(value)) else option.secondary_opts[:1]
    if option.multiple and isinstance(value, Mapping):
        texts = [f"{key}={as_text(item)}" for key, item in value.items() if item is not None]
    elif option.multiple and isinstance(value, list):
        texts = list(map(as_text, value))
    elif isinstance(option.type, click.types.IntParamType):
        texts = [as_text(value).removesuffix(".0")]  # In Python, 1e4 is a float.
    else:
        texts = [as_text(value)]
    return [word for text in texts for word in (flag, text)]
