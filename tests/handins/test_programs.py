"""These tests play zips, notebooks and plain folders as bots."""

import stat
import zipfile

import pytest

from arena.handins.archives import Allowance, BadArchive, unpack
from tests.support import BOTS, RANDOM, needs, notebook, script, zipped

PLAIN, HELPED = script(), script(start="import helper")
FOLDERS = {
    "usual": {"bot.py": HELPED, "helper.py": "", "test_bot.py": ""},
    "agent": {"my_agent.py": HELPED, "helper.py": "", "report.pdf": ""},
    "shouted": {"Bot.PY": PLAIN},
    "text": {"bot.py.txt": HELPED, "helper.py.txt": ""},
    "shadow": {"random.py": PLAIN},
    "nested": {"work/final/bot.py": PLAIN, "figures/a.png": ""},
    "zipped": {
        "it.zip": zipped(
            {
                "top\\bot.py": PLAIN,
                "__MACOSX/top/._bot.py": "",
                "top/env/pyvenv.cfg": "",
                "top/env/x.py": "",
            }
        )
    },
    "notebook": {
        "My bot.ipynb": notebook("%pip install x\nimport helper", "%%bash\nls", PLAIN),
        "helper.py": "",
    },
}


def test_each_form_plays_when_it_is_named_exactly_and_a_glob_matches_as_it_did(space):
    for folder, files in FOLDERS.items():
        for name, contents in files.items():
            space.write(f"in/{folder}/{name}", contents)
    bots = [f"in/{folder}" for folder in FOLDERS]
    bots += ["in/zipped/it.zip", space.write("alone.ipynb", notebook(PLAIN))]
    played = space.play(bots, against=[RANDOM], rounds=1)
    assert [(row.bot, row.problem) for row in played.rows if row.problem or not row.games] == []
    assert "OK" in space.arena("check", "alone.ipynb", "--game", "anirac").stdout
    by_glob = space.play(["in/*", RANDOM, space.bot("plain")], rounds=1)
    assert "neither a main.py" in by_glob.row("usual").status


@needs("cc", "javac")
def test_compiled_programs_are_built_with_their_parts(space):
    space.arena("new", "c/player.c")
    space.write("c/part.c", "int part(void) { return 1; }")
    space.write("java/Bot.java", (BOTS / "java_bot/Bot.java").read_text())
    assert [row.problem for row in space.play(["c", "java"], rounds=1).rows] == ["", ""]


def test_a_zip_is_the_same_version_as_its_folder(scripted):
    scripted.write("a/mine/main.py", "")
    scripted.play(["a/mine", scripted.bot("other")])
    again = scripted.play([scripted.write("mine.zip", zipped({"top/main.py": ""})), "other.py"])
    assert again.said[0].endswith("nothing to play")


def link():
    """Return a member of a zip that is a symbolic link."""
    member = zipfile.ZipInfo("bot.py")
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (zipped({"a/../../out.py": ""}), "leads out"),
        (zipped({"..\\out.py": ""}), "leads out"),
        (zipped({"/out.py": ""}), "leads out"),
        (zipped({link(): "../out.py"}), "holds a link"),
        (zipped({"big": bytes(2**21)}), "limit of 1 MB"),
        (zipped({str(n): "" for n in range(11)}), "or 10 files"),
        (zipped({"a": "", "a/b": ""}), "cannot be unpacked"),
        (zipped({"bot.py": PLAIN})[:-30], "not a zip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_archive_is_refused_and_writes_nothing_outside(tmp_path, contents, cause):
    (tmp_path / "it.zip").write_bytes(contents)
    with pytest.raises(BadArchive, match=cause):
        unpack(tmp_path / "it.zip", tmp_path / "place", Allowance(2**20, 10))
    assert {path.name for path in tmp_path.iterdir()} <= {"it.zip", "place"}
