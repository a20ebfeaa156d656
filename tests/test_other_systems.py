"""What lets results move between Windows and other systems, as far as Linux can show it."""

import errno
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from arena.commands.run import default_out
from arena.common import held_files
from arena.common.file_names import flaw_on_windows, flaws_on_windows
from arena.process.files import list_files
from arena.process.staging import stage
from arena.records.bots import BotSource, Harness, HarnessCopy
from arena.records.manifest import Person
from arena.report.feedback import _file_names
from arena.report.pages import file_name
from arena.report.site import _discard, _swap_in
from arena.results.visibility import without_paths
from arena.runner.copies import entrant_of
from arena.runner.inputs import Inputs
from arena.stats.rounds import gather_games
from arena.store.connection import address_of

ODD_NAMES = ["aux", "con.py", "NUL", "nul", "a:b", "a?b", "Bot", "bot", "end.", "é" * 300]


@pytest.mark.parametrize(
    ("text", "public"),
    [
        (r'File "C:\Users\Zoë Łuk\x.py", line 3', 'File "…/x.py", line 3'),
        (r'File "D:\notes\x.py"', 'File "…/x.py"'),
        (r"No such file: 'C:\\Users\\me\\w.bin'", "No such file: '…/w.bin'"),
        (r"at run (c:\my bots\bot.js:3:1) and E:\a\b", "at run (…/bot.js:3:1) and …/b"),
        (r"cannot open \\server\home$\me\x.txt", "cannot open …/x.txt"),
        (r"'\\\\server\\home\\x.txt'", "'…/x.txt'"),
        (r"'X:\nO:\n' 'A:\none\ntwo' b'\\x00\\x01' \\_/ sub\a\b", None),
    ],
)
def test_the_paths_of_windows_lose_their_folders(text, public):
    assert without_paths(text) == (public or text)


def test_a_bots_published_command_has_no_folder_of_windows(space):
    args = (r"C:\Users\me\a.bin", "--net=D:/my nets/b.bin", r"\\server\me\c", r"a:\d")
    bot = stage(BotSource(name="bot", path=space.folder / space.bot("bot"), args=args), space.temp)
    assert entrant_of(bot).runs == r"python ./bot.py '…/a.bin' '--net=…/b.bin' '…/c' 'a:\d'"


def test_pages_have_names_that_windows_allows_and_tells_apart():
    feedback = _file_names(tuple(map(Person, ODD_NAMES)))
    for names in (feedback, list(map(file_name, ODD_NAMES))):
        assert len({name.lower() for name in names}) == len(ODD_NAMES)
        assert [name for name in names if flaw_on_windows(name) or len(name) > 100] == []
    assert {"Bot.html", "a-b.html", "end..html"} < set(feedback)


def test_a_league_named_as_a_device_gets_a_legal_folder_unless_it_has_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert not flaw_on_windows(default_out({"name": "Aux"}).name)
    Path("reports/aux").mkdir(parents=True)
    assert default_out({"name": "Aux"}) == Path("reports/aux")


@pytest.mark.parametrize("names", [["data/aux.txt"], ["a:b"], ["sub\\x"], ["Map", "map"]])
def test_the_paths_that_windows_cannot_hold_are_found(names):
    assert list(flaws_on_windows(["game.py", "data/auxiliary.txt", "empty/", *names])) == names[-1:]


def test_a_bots_files_are_listed_as_in_the_release(space):
    names = ["Z.txt", "a/B", "a/a", "a.txt", "desktop.ini"]
    for name in [*names, "Thumbs.db"]:
        space.write(f"bot/{name}", "")
    assert list(list_files(space.folder / "bot")) == names


def test_a_lone_entry_is_kept_apart_from_a_harnesss_file_in_other_capitals(space):
    space.write("harness/main.py", "")
    space.write("entry/Main.py", "mine")
    folder = space.folder / "harness"
    harness = HarnessCopy(Harness("harness", folder), folder, {"main.py": ""}, ("x",), None, "")
    bot = stage(BotSource(name="bot", path=space.folder / "entry"), space.temp, harness)
    assert bot.fitting.entry == ".entry/Main.py"


def test_inputs_that_windows_noted_are_found_beside_the_moved_results(space):
    space.write("league.yaml", "")
    bots = {r"C:\Class\bots\a.py": 1, r"D:\b.py": 2}
    noted = Inputs(r"c:\class\reports\x", r"C:\Class\league.yaml", None, [], None, bots, {}, {})
    moved = noted.moved_with(space.folder / "reports/x")
    assert moved.league_file == str(space.folder / "league.yaml")
    assert moved.bots == {str(space.folder / "bots/a.py"): 1, r"D:\b.py": 2}


def test_sqlite_opens_a_path_with_any_characters(tmp_path):
    path = tmp_path / "a #1?%41 é\\.db"
    with closing(sqlite3.connect(address_of(path, "rwc"), uri=True)) as database:
        database.execute("CREATE TABLE t (x)")
    assert list(tmp_path.iterdir()) == [path]


def test_deals_of_32_bits_do_not_overflow():
    bots, scores = np.array([[0, 1], [0, 2], [1, 2]]), np.full((3, 2), 0.5)
    rounds, *_ = gather_games(bots, scores, np.array([2**30] * 3, np.int32), 3)
    assert rounds.deal.tolist() == [2**30] * 3


def test_a_file_that_is_held_for_a_moment_is_waited_for(space, monkeypatch):
    draft, target = space.folder / space.write("draft", "new"), space.folder / "target"

    def refuse_once(source, target):
        monkeypatch.undo()
        raise PermissionError(errno.EACCES, "Access is denied", str(source), None, str(target))

    monkeypatch.setattr(os, "replace", refuse_once)
    held_files.replace(draft, target)
    assert target.read_text() == "new"


def test_an_error_keeps_its_words_unless_its_file_is_held(space):
    file = str(space.folder / space.write("grades.csv", ""))
    held = PermissionError(errno.EACCES, "Permission denied", file)
    assert held_files.message_of(held) == f"cannot use {file}: it {held_files.IS_HELD}"
    for error in (OSError(errno.ENOENT, "No such file", file), OSError("odd"), ValueError("x")):
        assert held_files.message_of(error) == str(error)


def test_a_report_that_cannot_be_swapped_in_or_was_cut_short_there_stays_whole(space):
    for name in ("out/report/mine", "out/index.html/x", "out/draft/report/new"):
        space.write(name, "")
    space.write("out/draft/index.html", "")
    out = space.folder / "out"
    with pytest.raises(IsADirectoryError):
        _swap_in(out / "draft", out)
    assert os.listdir(out / "report") == ["mine"]
    (out / "report").rename(out / "draft/old")
    _discard(out / "draft")
    assert os.listdir(out / "report") == ["mine"]
    assert not (out / "draft").exists()
