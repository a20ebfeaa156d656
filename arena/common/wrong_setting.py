"""A model bot that cannot start says so in words that arena knows, so that it loses no game."""

import sys
from typing import NoReturn

WRONG_SETTING = "cannot use the model: "


def give_up(reason: object) -> NoReturn:
    """End a model bot before its `ready`, with a reason on one line."""
    sys.exit(WRONG_SETTING + " ".join(str(reason).split())[:500])
