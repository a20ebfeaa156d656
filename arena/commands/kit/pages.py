"""This module chooses the pages of the manual that a kit holds."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

_LINK_TO_FILE = re.compile(r"!?\[([^\[\]]*)\]\(([\w-]+\.(?:md|png)|\.\./[^)#\s]*)(?:#[^)\s]*)?\)")


def pages_for(first: Sequence[str], manual: Mapping[str, Path]) -> dict[str, bytes]:
    """Return the `first` pages and those that they link to. Any other link becomes plain text."""
    texts = {name: manual[name].read_text("utf-8") for name in first if name in manual}
    linked = {link[2] for text in texts.values() for link in _LINK_TO_FILE.finditer(text)}
    texts |= {name: manual[name].read_text("utf-8") for name in linked & manual.keys()}
    return {
        name: _LINK_TO_FILE.sub(lambda link: link[0 if link[2] in texts else 1], text).encode()
        for name, text in texts.items()
    }
