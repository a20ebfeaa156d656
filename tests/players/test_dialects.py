"""A dialect's stored form is a stored format, and may not change."""

import pytest

from arena.players.arena_protocol import ArenaDialect
from arena.players.gtp import GtpDialect
from arena.players.protocols import driver_for
from arena.players.uci import UciDialect
from tests.scripted import ONE_SECOND, ScriptedPlayer

HASH = "setoption name Hash value 1"


@pytest.mark.parametrize(
    ("dialect", "stored"),
    [
        (ArenaDialect(), []),
        (ArenaDialect(skips_view=True), ["view"]),
        (ArenaDialect(skips_legal=True, skips_view=True, syncs=True), ["legal", "view", "sync"]),
        (UciDialect(), ["uci", ""]),
        (UciDialect(search_limits=" nodes 5", setoption_lines=(HASH,)), ["uci", " nodes 5", HASH]),
        (GtpDialect(), ["gtp"]),
        (GtpDialect(optional_commands=("komi", "quit")), ["gtp", "komi", "quit"]),
    ],
)
def test_a_dialect_is_stored_as_strings_and_read_back(dialect, stored):
    assert list(dialect.to_stored()) == stored
    read_back = driver_for(stored, ONE_SECOND, ScriptedPlayer()).dialect
    assert (type(read_back), list(read_back.to_stored())) == (type(dialect), stored)


def test_a_ready_line_may_be_in_any_case_and_hold_unknown_words():
    dialect = ArenaDialect.from_ready("name=x SKIP=legal,go sync=game")
    assert dialect.to_stored() == ["legal", "sync"]
