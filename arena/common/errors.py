"""This module has the errors that are shown to users as messages."""

import os
import sys


class ArenaError(Exception):
    """The user can put this right. The message says what is wrong, and needs no traceback."""


class GameError(ArenaError):
    """A game's own code failed. The message holds its traceback."""


class MachineError(ArenaError):
    """The machine failed to run a bot, or to store one. That is never the bot's fault."""


class HarnessError(MachineError):
    """A harness fails whatever fills its gap. As with the machine, no entry is at fault."""


class Outage(ArenaError):
    """The service of the bot called `bot` stayed down for too long. `reason` is in its words."""

    def __init__(self, bot: str, reason: str, waited: str = "too long") -> None:
        super().__init__(bot, reason, waited)  # Pickle makes an error again from its `args`.
        self.bot = bot
        self.reason = reason
        self._waited = waited

    def __str__(self) -> str:
        return f"{self.bot} stayed unavailable for {self._waited}: {self.reason}"


class DiskError(ArenaError):
    """The results cannot be written, and `cause` says why. A ladder shows only that."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause}; free some space and run the same command again")
        self.cause = cause


def pip_install(*requirements: str) -> str:
    """Return the command that installs packages beside arena, for sh, cmd and PowerShell alike."""
    python = sys.executable
    if not all(letter.isalnum() or letter in "/\\:._-" for letter in python):
        start = len(python) - len(os.path.splitdrive(python)[1]) + 1
        # PowerShell would take a word that starts with a quote for text, and only print it.
        python = f'{python[:start]}"{python[start:]}"'
    return " ".join([python, "-m pip install", *(f'"{name}"' for name in requirements)])


def missing_extra(purpose: str, extra: str, *requirements: str) -> ArenaError:
    """Return the error that says that `purpose` needs an extra, and how to install it."""
    return ArenaError(
        f"{purpose} needs arena's `{extra}` extra. Install it with:\n"
        f"  {pip_install(*requirements)}\n"
        f'or, in arena\'s repository: pip install ".[{extra}]"'
    )
