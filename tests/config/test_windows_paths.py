"""A league file that was written on Windows is read, or gets a message that names the cause."""

import pytest

from arena.common.errors import ArenaError
from arena.config.bot_paths import stray_submissions
from arena.config.league import read_league

SLASHES = "write paths with /"
ESCAPE = "within double quotes, YAML takes \\ for the start of an escape"


def league_with(space, line):
    space.bot("bots/new")
    key = line.partition(":")[0]
    keys = {"game": "game: anirac", "bots": "bots: [bots/new.py]", key: line}
    return space.folder / space.write("league.yaml", "\n".join(keys.values()))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (r"bots: [bots\new.py]", SLASHES),
        (r"bots: [bots\*.py]", SLASHES),
        (r"bots: [{command: .\engine.exe}]", SLASHES),
        (r"bots: [{path: bots/new.py, mounts: [data\nets]}]", SLASHES),
        ("bots: [C:/bots/new.py]", "only Windows has drives"),
        (r"game: games\mine.py", SLASHES),
        (r"book: books\a.txt", SLASHES),
        (r"roster: class\a.csv", SLASHES),
        (r"python: .venv\Scripts\python.exe", SLASHES),
        (r'bots: ["bots\new.py"]', ESCAPE),
        (r'bots: ["bots\mine.py"]', ESCAPE),
        (r'bots: ["C:\Users\bot.py"]', ESCAPE),
        (r'book: "books\a.txt"', ESCAPE),
    ],
)
def test_a_backslash_is_named_as_the_cause(space, line, cause):
    with pytest.raises(ArenaError) as error:
        read_league(league_with(space, line), playable=False)
    assert cause in str(error.value)


def test_submissions_need_not_exist_so_a_backslash_there_gets_a_warning(space):
    league = read_league(league_with(space, r"submissions: class\entries"), playable=False)
    [warning] = stray_submissions(league.submissions, {"anirac"})
    assert SLASHES in warning


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_notepads_and_powershells_files_are_read(space, encoding):
    file = league_with(space, "name: Łódź")
    file.write_text(file.read_text(), encoding, newline="\r\n")
    assert read_league(file, playable=False).name == "Łódź"
