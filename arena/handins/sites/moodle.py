"""Moodle names a folder, or starts a file's name, with `NAME_NUMBER_assignsubmission_KIND`.

For a group, NAME and NUMBER are the group's. Older versions give each member a copy instead, whose
NAME is `GROUP-MEMBER`. Nothing in the download says which of these it is.
"""

import re
from pathlib import Path

from arena.handins.sites.hand_ins import HandIn, Part

NAME = re.compile(
    r"(?P<person>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?P<kind>[a-z]+)_?(?P<file_name>.*)"
)


def add(hand_in: HandIn, path: Path, name: re.Match[str]) -> None:
    """Add a file or folder to a hand-in, given how its name matched `NAME`."""
    if name["kind"] == "file":
        hand_in.parts.append(Part(path=path, name=name["file_name"]))
    elif name["kind"] == "onlinetext":
        hand_in.leave_out(path, "online text")
    else:
        hand_in.leave_out(path, f"Moodle's `{name['kind']}`")
