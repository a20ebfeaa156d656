"""Names and logs that come from another system, or must go to one."""

from pathlib import Path

import pytest

from arena.common.file_names import flaw_on_windows, legal_name, meant_name
from arena.config.bot_paths import could_be_bot, default_name
from arena.config.roster import safe_name
from arena.handins.entering import NewEntry, enter
from arena.handins.places import _DISGUISED, _SHIFT
from arena.players.code_lines import entrants_line, harness_line
from arena.records.bots import Fitting
from tests.commands.test_class import set_up, take

FITTING = Fitting(
    "harness", "", ("main.py", "lib/util.py"), "agent.py", False, False, None, True, ()
)
TRACEBACK = """\
Traceback (most recent call last):
  File "main.py", line 4, in <module>
  File "library\\arena\\sdk\\loop.py", line 70, in converse
  File "lib\\util.py", line 9, in ask
  File ".\\mine\\search.py", line 2, in choose
    return random.choice([])
  File "C:\\Program Files\\Python312\\Lib\\random.py", line 347, in choice
  File "\\\\server\\share\\site.py", line 1, in pick
IndexError
""".replace("\n", "\r\n")


@pytest.mark.parametrize(
    ("name", "on_disk"),
    [
        ("Sam Smith Jr.", "Sam Smith Jr%2E"),
        ('Team: "A" 100%?', "Team%3A %22A%22 100%25%3F"),
        ("Con", "%43on"),
        ("aux .tar.gz", "%61ux .tar.gz"),
        ("COM²", "%43OM²"),
        ("Why%3F", "Why%253F"),
        *((name, name) for name in ("Con Smith", "Zoë", "100%", "my%20bot", "%41", "com10")),
    ],
)
def test_only_a_forbidden_name_is_spelt_otherwise_on_disk(name, on_disk):
    assert legal_name(name) == on_disk
    assert not flaw_on_windows(on_disk)
    assert meant_name(on_disk) == name


def test_a_folder_cannot_spell_a_name_that_no_folder_could_have():
    names = ["..%2Fx", ".%2E", "a%0Ab", "a%5Cb"]
    assert list(map(meant_name, names)) == names
    assert len(legal_name(safe_name("?" * 200))) < 200
    assert could_be_bot(Path(safe_name("~$am")))


def test_an_entry_gets_a_legal_folder_in_place_of_a_released_one_and_keeps_its_name(space):
    space.write("submissions/anirac/Sam Jr./main.py", "old")
    space.write("bot/main.py", "new")
    new = NewEntry(space.folder / "bot", "anirac", "Sam Jr.")
    [entry] = enter(space.folder / "submissions", [new])
    assert entry.replaced
    assert default_name(entry.path) == "Sam Jr."
    found = sorted(path.name for path in (space.folder / "submissions").rglob("*"))
    assert found == ["Sam Jr%2E", "anirac", "main.py"]


def test_a_traceback_from_windows_blames_the_right_lines():
    line = entrants_line(TRACEBACK, FITTING)
    assert str(line) == "mine/search.py, line 2, at `return random.choice([])`: IndexError"
    assert harness_line(TRACEBACK, FITTING)[:2] == ("lib/util.py", 9)


def test_a_compilers_own_header_is_not_the_entrants():
    output = "C:\\Program Files\\gcc\\x.h:3:1: error: no\r\n.\\src\\agent.c:7:2: error: bad\r\n"
    assert str(entrants_line(output, FITTING)) == "src/agent.c, line 7: error: bad"


def test_a_name_that_looks_disguised_cannot_lead_out_of_its_hand_in(scripted):
    target = scripted.folder / "stray"
    slash, dot, nul = (chr(_SHIFT + ord(letter)) for letter in "/.\0")
    names = {
        "Ann": _DISGUISED + str(target).replace("/", slash),
        "Bob": f"{_DISGUISED}{target}",
        "Cat": f"{_DISGUISED}.{dot}/stray",
        "Dan": _DISGUISED + nul,
    }
    set_up(scripted, "name\nAnn\nBob\nCat\nDan\n")
    files = [f"{person}/{name}" for person, odd in names.items() for name in ("main.py", odd)]
    entries = take(scripted, dict.fromkeys(files, ""))
    assert not target.exists()
    refused = {name for name, entry in entries.items() if "leads out" in entry.detail}
    assert refused == {"Bob", "Cat"} and entries["Ann"].status == entries["Dan"].status == "new"


def test_an_import_finds_entries_by_their_names_in_any_spelling_on_disk(scripted):
    names = ["Sam Jr.", "Sam Jr%2E", "Ali\u200creza Jr."]
    set_up(scripted, "\n".join(["name", *names]))
    files = {f"{name}/main.py": f"# {number}" for number, name in enumerate(names)}
    take(scripted, files)
    folder = next(scripted.folder.rglob("Sam Jr%2E")).parent
    assert sorted(map(default_name, folder.iterdir())) == sorted(names)
    (folder / "Sam Jr%2E").rename(folder / "Sam Jr.")  # As the release spelt it.
    assert {entry.status for entry in take(scripted, files).values()} == {"unchanged"}
