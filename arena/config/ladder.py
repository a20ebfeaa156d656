"""This module reads the league keys that only a ladder uses: who may enter, and what they send."""

import os
from pathlib import Path
from typing import NamedTuple

from arena.common.fields import Fields
from arena.common.text import shorten
from arena.config import ranges
from arena.config.bot_paths import checked_path
from arena.config.units import parse_disk_limit, parse_moment, parse_size

LADDER_KEYS = (
    *("closes", "upload_size", "uploads_a_day", "disk_limit"),
    *("signup", "max_entrants", "team_size", "about"),
)
_DISK_LIMIT_WITH_SIGNUP = 20 * 2**30
_LONGEST_CODE = 100
LARGEST_ABOUT = 100 * 2**10  # In bytes.


class UploadRules(NamedTuple):
    """These are a ladder's limits on what its entrants upload."""

    closes: float | None = None  # The deadline, in seconds since 1970.
    size: int = 20 * 2**20  # The largest upload, in bytes.
    a_day: int = 50  # The most uploads by one entrant in a day.
    disk_limit: int | None = None  # The most bytes that all uploads may take together.


class SignUpRules(NamedTuple):
    """These rules say who may make an account of their own on a ladder."""

    code: str = ""  # What a newcomer must know. Without one, anybody may sign up.
    max_entrants: int = 1000
    team_size: int = 1  # The most people who may share an entry.


def read_upload_rules(top: Fields) -> UploadRules:
    """Return the limits on uploads. A league that strangers can join always has a disk limit."""
    defaults = UploadRules()
    usual_disk_limit = _DISK_LIMIT_WITH_SIGNUP if "signup" in top.nodes else None
    rules = UploadRules(
        closes=top.get("closes", parse_moment, defaults.closes),
        size=top.get("upload_size", parse_size, defaults.size),
        a_day=top.get("uploads_a_day", ranges.POSITIVE.parse, defaults.a_day),
        disk_limit=top.get("disk_limit", parse_disk_limit, usual_disk_limit),
    )
    if rules.disk_limit is not None and rules.disk_limit < rules.size:
        top.complain("disk_limit", "it has no room for one upload; raise it or lower `upload_size`")
    return rules


def read_signup_rules(top: Fields) -> SignUpRules | None:
    """Return the rules for signing up, or None if only the organisers make accounts.

    The other keys are checked even without `signup`, so that deleting that line closes the door.
    """
    defaults = SignUpRules()
    rules = SignUpRules(
        code=_read_code(top),
        max_entrants=top.get("max_entrants", ranges.ENTRANTS.parse, defaults.max_entrants),
        team_size=top.get("team_size", ranges.TEAM_SIZE.parse, defaults.team_size),
    )
    if "signup" not in top.nodes:
        return None
    if "submissions" not in top.nodes and "submissions" not in top.misspelt:
        top.complain("signup", "entrants need a folder for their bots; add `submissions: entries`")
    return rules


def _read_code(top: Fields) -> str:
    """Return the code in `signup`, or "" if the league needs none."""
    if "signup" not in top.nodes or not isinstance(top.nodes["signup"].value, dict):
        return top.get("signup", _parse_open, "")
    fields = top.section("signup", ("code",))
    fields.require("code", "the word that lets people in; or write `signup: open`")
    return fields.get("code", _parse_code, "")


def _parse_open(text: str) -> str:
    if text.strip().lower() != "open":
        raise ValueError(
            f"expected open or {{code: TEXT}}, not {shorten(text, 40)!r};"
            " to take no sign-ups, leave this key out"
        )
    return ""


def _parse_code(text: str) -> str:
    if not 0 < len(code := text.strip()) <= _LONGEST_CODE:
        raise ValueError(f"a code needs 1 to {_LONGEST_CODE} characters")
    return code


def parse_about(text: str, folder: Path) -> Path:
    """Return the path of the Markdown file that the rules page shows."""
    path = checked_path(text, folder)
    # The page is public, so a slip must not put the league file or the roster there.
    if path.suffix.lower() != ".md":
        raise ValueError(f"name a Markdown file, as in about.md, not {shorten(text, 40)!r}")
    if not os.path.isfile(path):
        raise ValueError(f"there is no file {shorten(text, 80)!r}")
    if path.stat().st_size > LARGEST_ABOUT:
        raise ValueError(f"{path.name} is larger than {LARGEST_ABOUT >> 10} KB; shorten it")
    return path
