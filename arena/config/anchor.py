"""An anchor fixes one bot's rating. A league file, a flag and `arena.rate` can each name one."""

from math import nan
from typing import NamedTuple

from arena.common.fields import Fields, parse_name
from arena.common.text import shorten
from arena.records.manifest import USUAL_ELO

_LARGEST_ELO = 100_000


class Anchor(NamedTuple):
    name: str | None = None  # None leaves the mean rating at USUAL_ELO.
    elo: float = USUAL_ELO


def parse_elo(text: str) -> float:
    """Return the rating that an anchor is to have. Raise ValueError if the text is none."""
    try:
        elo = float(text)
    except ValueError:
        elo = nan
    if not abs(elo) <= _LARGEST_ELO:
        raise ValueError(f"expected a rating within ±{_LARGEST_ELO:,}, not {shorten(text, 40)!r}")
    return elo


def read_anchor(fields: Fields) -> Anchor:
    """Return a division's `anchor`, which is either a name or `{NAME: ELO}`."""
    node = fields.nodes.get("anchor")
    if not (node and isinstance(node.value, dict)):
        return Anchor(fields.get("anchor", parse_name, None))
    if len(node.value) != 1:
        fields.complain("anchor", "name one bot with its rating, as in {reference: 2800}")
        return Anchor()
    anchors = fields.pairs("anchor", lambda name, elo: Anchor(parse_name(name), parse_elo(elo)))
    return anchors[0] if anchors else Anchor()
