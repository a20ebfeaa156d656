"""A wrong name in `secrets` is a mistake by line, which never quotes what may be a key."""

import pytest

from arena.common.errors import ArenaError
from arena.config.league import read_league

LEAGUE = """\
game: anirac
submissions: entries
bots:
  - path: a.py
    env: {MODEL: small}
    secrets:
      - API_KEY
      - API_KEY=sk-hush
      - MODEL
      - PATH
      - ARENA_GAME
      - {KEY: sk-hush}
  - {path: "entries/anirac/*", secrets: API_KEY}
"""


def test_each_wrong_secret_is_told_with_its_line(scripted):
    scripted.write("a.py", "")
    scripted.write("entries/anirac/ann.py", "")
    with pytest.raises(ArenaError) as caught:
        read_league(scripted.folder / scripted.write("league.yaml", LEAGUE))
    assert [line.partition("league.yaml:")[2] for line in str(caught.value).splitlines()] == [
        "8: secrets: expected only the name of a variable, such as API_KEY, and not its value",
        "9: secrets: MODEL is in `env` too; keep one of the two",
        "10: secrets: arena sets PATH itself; choose another name",
        "11: secrets: arena sets ARENA_GAME itself; choose another name",
        "12: secrets: expected a single value, not a mapping",
        "13: secrets: a submission cannot have any, since its author could read them",
    ]
