"""A class, from the download to grades and feedback."""

import csv
import io
import json
import re

import pytest

from arena.commands.import_class import import_class
from arena.common.errors import ArenaError
from tests.support import BOTS, Workspace, notebook, script, zipped

ROSTER = """name,id,alias,Group
Zoë O'Example,007,Owl,A
"Sample, 样本",102,,A
Twin Test,103,,B
Twin Test,104,,B
Crash Test,105,,=1+1
Broken Test,106,,
Paper Test,107,,
Double Test,108,,
Absent Test,109,,
"""
PRIVATE = r"o.?example|sample,|样本|u6837|(twin|crash|broken|paper|double|absent).test|nickname"
LOUD = script(go="print('info nickname of Zoë', flush=True); print('nickname', flush=True)")


def moodle(name, id, file):
    return f"{name}_{id}_assignsubmission_file_/{file}"


DOWNLOAD = {
    moodle("Zoë OExample", 9001, "nickname.py"): LOUD,
    moodle("样本 Sample", 9002, "bot.zip"): zipped({"top/bot.py": script()}),
    moodle("Twin Test", 103, "Bot.PY"): script() + "\n",
    moodle("Twin Test", 104, "work.ipynb"): notebook(script()),
    moodle("Crash Test", 9005, "nickname.py"): script(
        go="if turn == 2: raise OSError('nickname of Crash')"
    ),
    moodle("Broken Test", 9006, "bot.yaml"): "command: [nickname]",
    moodle("Paper Test", 9007, "essay.pdf"): "",
    moodle("Double Test", 9008, "one.py"): script(),
    moodle("Double Test", 9008, "two.py"): script(),
    "Paper Test_9007_assignsubmission_onlinetext/onlinetext.html": "",
    "notes.txt": "",
}
KEYS = {"submissions": "entries", "roster": "class.csv", "anonymous": True, "deals": "common"}


def set_up(space, roster=ROSTER, **keys):
    space.write("class.csv", roster)
    against = [
        {"path": space.bot("reference"), "label": "Easy"},
        space.bot("first", go="move = legal[0]"),
    ]
    space.league(None, **KEYS | {"against": against} | keys)


def take(space, files):
    download = space.folder / space.write("download.zip", zipped(files))
    imported = import_class(download, space.folder / "league.yaml", None)
    return {entry.name: entry for entry in imported.entries}


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    with Workspace(tmp_path_factory.mktemp("class")) as space:
        set_up(space, rounds=4)
        space.said = space.arena(
            "import", space.write("d.zip", zipped(DOWNLOAD)), "--to", "league.yaml"
        ).stdout
        space.arena("run", "league.yaml", "--out", "out", status=1)
        space.arena("feedback", "out", "pages")
        space.grades = {
            row["id"]: row
            for row in json.loads(space.arena("grades", "out", "--format", "json").stdout)
        }
        yield space


def test_import_accounts_for_every_person_and_every_file(league):
    entered, others = league.said.split("Not entered (3):")
    assert "Entered for anirac (6)" in entered and "Twin Test (104): work.ipynb (new)" in entered
    for words in (
        "only essay.pdf",
        "one.py and two.py",
        "Absent Test: nothing",
        "onlinetext",
        "notes.txt",
    ):
        assert words in others


def test_grades_have_a_row_for_each_person_and_equal_bots_get_equal_scores(league):
    grades = league.grades
    assert list(grades["007"]) == [
        *"name id alias division rank elo score games faults problem".split(),
        "vs reference",
        "vs first",
        "Group",
        *"group late mark same_as".split(),
    ]
    equal = [grades[id] for id in ("007", "102", "103", "104")]
    assert (
        len({(row["rank"], row["score"], row["vs reference"], row["vs first"]) for row in equal})
        == 1
    )
    assert {(row["games"], row["problem"]) for row in equal} == {(16, "")} and len(grades) == 9
    for id, words in {
        "105": "crash in",
        "106": "left out",
        "107": "essay.pdf",
        "108": "several",
        "109": "no bot",
    }.items():
        assert words in grades[id]["problem"]


def test_excel_gets_a_mark_ids_as_they_are_and_no_formula(league):
    text = league.arena("grades", "out", "--format", "excel").stdout
    assert text.startswith("\ufeffname,id,") and "\nZoë O'Example,007,Owl," in text
    assert list(csv.DictReader(io.StringIO(text)))[4]["Group"] == "'=1+1"
    for command in ("standings", "export"):
        assert (
            league.arena(command, "out", "--format", "excel").stdout
            == "\ufeff" + league.arena(command, "out", "--format", "csv").stdout
        )
    assert "Problems:" in league.arena("grades", "out").stdout


def test_no_name_is_anywhere_in_an_anonymous_report(league):
    league.arena(
        "replay",
        "out",
        next(game["id"] for game in league.export() if game["fault"]),
        "--html",
        "out/report/one.html",
    )
    for file in (league.folder / "out/index.html", *(league.folder / "out/report").rglob("*.*")):
        assert not re.search(PRIVATE, file.name + file.read_text(), re.IGNORECASE), file
    page = (league.folder / "out/index.html").read_text()
    assert all(name in page for name in ("Owl", "Easy", league.grades["105"]["alias"]))


def test_feedback_has_a_persons_own_output_and_nobody_elses_name(league):
    pages = {path.name.split()[0]: path.read_text() for path in (league.folder / "pages").iterdir()}
    assert len(list((league.folder / "pages").iterdir())) == 9
    assert "nickname of Crash" in pages["Crash"] and "nickname.py" in pages["Crash"]
    assert "Zoë" not in pages["Crash"] and "nickname of Zo" in pages["Zoë"]
    assert "essay.pdf" in pages["Paper"] and "No bot was handed in" in pages["Absent"]
    assert "nickname, which is not installed" in pages["Broken"] and "nickname" not in pages["Twin"]


@pytest.mark.parametrize("width", [360, 1100])
def test_a_feedback_page_works_alone_in_a_browser(league, tab, width):
    tab.set_viewport_size({"width": width, "height": 700})
    tab.goto(next((league.folder / "pages").glob("Crash*")).as_uri())
    tab.get_by_role("link", name="Replay").first.click()
    tab.locator("#status", has_text="after a fault by Crash Test").wait_for()
    tab.keyboard.press("Home")
    assert (
        "The start" in tab.inner_text("#status")
        and tab.evaluate("document.documentElement.scrollWidth") <= width
    )


def test_in_a_round_robin_feedback_hides_classmates(scripted):
    loud = [
        scripted.bot(name, go=f"info = 'from {name}'") for name in ("amber-person", "other-person")
    ]
    scripted.play(loud, rounds=6)
    scripted.arena("feedback", "out", "pages")
    page = (scripted.folder / "pages/amber-person.html").read_text()
    assert "from amber-person" in page and "other-person" not in page
    scripted.write("pages/other-person.html", "mine")
    assert "is not arena's" in scripted.arena("feedback", "out", "pages", status=2).stderr


def test_canvas_files_make_one_entrant_and_the_later_file_wins(space):
    set_up(space, 'Student,ID\n    Points Possible,\n"Example, Zoë",105\n"Sample, Sam",7\n')
    entries = take(
        space,
        {
            "submissions/examplezoe_105_9005_bot-1.py": "1 / 0",
            "submissions/examplezoe_105_9006_helper.py": "",
            "submissions/examplezoe_LATE_105_9100_bot.py": script(start="import helper"),
            "submissions/samplesam_555_text.html": "",
            "submissions/stranger_9_9007_agent.py": script(),
        },
    )
    assert {name: entry.status for name, entry in entries.items()} == {
        "Example, Zoë": "new",
        "Sample, Sam": "",
        "stranger": "new",
    }
    assert "bot-1.py: a later file" in entries["Example, Zoë"].notes[1]
    assert entries["stranger"].notes == ["not on the roster"]
    assert space.play().row("Example, Zoë").problem == ""


def test_importing_again_plays_only_what_changed_and_an_alias_or_a_label_plays_nothing(scripted):
    set_up(scripted, "name\nA Test\nB Test\n")
    take(scripted, {"A Test/main.py": "", "B Test/main.py": ""})
    assert scripted.play().said == ["anirac: 16 games to play"]
    again = take(scripted, {"A Test/main.py": "", "B Test/main.py": "\n"})
    assert [entry.status for entry in again.values()] == ["unchanged", "changed"]
    assert scripted.play().said[-1] == (
        "anirac: reusing 8 stored games, 8 games to play (changed: B Test)"
    )
    aliases = [json.loads(scripted.arena("grades", "out", "--format", "json").stdout)[1]["alias"]]
    scripted.write("class.csv", "name,alias\nA Test,Owl\nB Test,\n")
    scripted.write(
        "league.yaml", (scripted.folder / "league.yaml").read_text().replace("Easy", "Gentle")
    )
    assert (
        "their earlier entry stays"
        in take(scripted, {"A Test.pdf": "", "B Test/main.py": "\n"})["A Test"].notes
    )
    assert scripted.play().said[0].endswith("nothing to play")
    first, second = json.loads(scripted.arena("grades", "out", "--format", "json").stdout)
    assert [first["alias"], second["alias"]] == [
        "Owl",
        *aliases,
    ] and "an earlier bot played" in first["problem"]


@pytest.mark.parametrize(
    ("roster", "download", "cause"),
    [
        ("name,id\nA,1\nB,1\n", {"A/main.py": "new"}, "class.csv:3"),
        ("name\nA\n", {"A/main.py": "new", "../x": ""}, "download.zip holds a path"),
        ("name\nA\n", {"notes.txt": ""}, "nobody's work: notes.txt"),
    ],
)
def test_a_bad_roster_or_download_changes_no_entry(scripted, roster, download, cause):
    set_up(scripted, "name\nA\n")
    take(scripted, {"A/main.py": "old"})
    scripted.write("class.csv", roster)
    with pytest.raises(ArenaError, match=cause):
        take(scripted, download)
    assert (scripted.folder / "entries/anirac/A/main.py").read_text() == "old"


def test_submit_takes_any_persons_name_and_tells_namesakes_apart(space):
    set_up(space)
    words = (
        "submit",
        space.write("bot.zip", zipped({"bot.py": script()})),
        "--to",
        "league.yaml",
        "--name",
    )
    assert "'Twin Test (103)' or" in space.arena(*words, "Twin Test", status=2).stderr
    for name in ("104", "Sample, 样本", "Zoë O'Example"):
        space.arena(*words, name)
    assert {row.bot for row in space.play().rows if row.games} >= {
        "Twin Test (104)",
        "Sample, 样本",
        "Zoë O'Example",
    }


@pytest.mark.parametrize("players", [2, 3])
def test_with_common_deals_no_process_meets_a_hidden_deal_twice(space, players):
    once = "if word == 'game': assert rest[3] not in seen; seen.add(rest[3])"
    bots = [space.bot(name, start="seen = set()", line=once) for name in ("a", "b", "one", "two")]
    played = space.play(
        bots[:2], against=bots[2:], game="prime-rummy", deals="common", players=players
    )
    assert [row.problem for row in played.rows] == [""] * 4 and len(played.games) == 8 * players
    assert (
        len({game["setup"] for game in played.games})
        == len({game["deal"] for game in played.games})
        == 2
    )
    assert {frozenset(game["bots"]) for game in played.games} == {
        frozenset((a, b)) for a in "ab" for b in ("one", "two")
    }


def test_intervals_allow_for_a_deal_that_all_tables_share(scripted):
    bots, against = (
        [scripted.bot(f"same{n}") for n in range(12)],
        [scripted.bot("reference", go="move = random.choice(legal)")],
    )
    widths = []
    for deals in ("table", "common"):
        row = scripted.play(bots, against=against, deals=deals, game="prime-rummy", rounds=40).row(
            "reference"
        )
        widths.append(row.high - row.low)
    assert widths[1] > 2.5 * widths[0]  # Twelve copies of one bot show no more than one does.


def entered(space, roster, files):
    set_up(space, f"name,id\n{roster}")
    return {name: entry.detail for name, entry in take(space, files).items() if entry.status}


def test_moodles_own_numbers_do_not_give_one_persons_bot_to_another(space):
    files = [("Wei Li", 51, "wei.py"), ("Li Wei", 1, "li.py"), ("Zed Guest", 12, "zed.py")]
    found = entered(
        space, "Wei Li,1\nLi Wei,2\nBob Ray,12", {moodle(*file): script() for file in files}
    )
    assert found == {name: file for name, _, file in files}
    space.arena("run", "league.yaml", "--out", "out", status=None)
    rows = json.loads(space.arena("grades", "out", "--format", "json").stdout)
    assert {row["name"]: bool(row["games"]) for row in rows} == {
        "Wei Li": True,
        "Li Wei": True,
        "Bob Ray": False,
        "Zed Guest": True,
    }


@pytest.mark.parametrize(
    ("files", "found"),
    [
        (
            ["Ann_Lee_2026_12_01.py", "Bob_Ray_2026_12_02.py"],
            {"Ann Lee": "01.py", "Bob Ray": "02.py"},
        ),
        (["a2.py", "Bob Ray.pdf"], {"Bob Ray": "a2.py"}),
        (["leeann_105_9005_bot.py", "leeann_LATE_105_9100_final.zip"], {"Ann Lee": "new.py"}),
        (["leeann_105_9001_hw.zip", "leeann_LATE_105_9100_hw2.zip"], {"Ann Lee": "new.py"}),
        (["Ann Lee/agent.py", "Ann Lee/test_agent.py"], {"Ann Lee": "agent.py"}),
        (["Ann Lee/hw/bot.py", "Ann Lee/plot.py"], {"Ann Lee": "bot.py"}),
    ],
)
def test_the_right_program_is_entered_for_the_right_person(space, files, found):
    def contents(name):
        if name.endswith(".zip"):
            return zipped({"new.py" if "LATE" in name else "old.py": script()})
        return "import agent" if "test_" in name or "plot" in name else script()

    assert (
        entered(space, "Ann Lee,a1\nBob Ray,a2", {name: contents(name) for name in files}) == found
    )


def test_a_program_that_does_not_run_is_named(space):
    set_up(space, "name,id\nAnn Lee,105")
    files = {"leeann_105_9006_bot.py": script(), "leeann_105_9200_bot_v2.py": script()}
    assert take(space, files)["Ann Lee"].notes == ["not used: bot_v2.py: bot.py runs instead"]


def test_a_corrected_hand_in_clears_its_problem(space):
    entered(
        space,
        "Ann Lee,a1\nBob Ray,a2",
        {moodle("Ann Lee", 11, "a.pdf"): "", moodle("Bob Ray", 12, "b.pdf"): ""},
    )
    take(space, {moodle("Ann Lee", 77, "bot.ipynb"): notebook("! pip install y", script())})
    space.arena("submit", space.bot("fixed"), "--name", "Bob Ray", "--to", "league.yaml")
    space.arena("run", "league.yaml", "--out", "out")
    rows = json.loads(space.arena("grades", "out", "--format", "json").stdout)
    assert [(row["games"], row["problem"] or "") for row in rows] == [(8, ""), (8, "")]


def test_a_file_that_hides_one_of_pythons_modules_is_named(space):
    for name in ("bot", "random"):
        space.write(f"mine/{name}.py", (BOTS / "random_bot.py").read_text())
    said = space.arena("check", "mine", "--game", "anirac", status=1)
    assert "random.py hides Python's own module" in said.stdout + said.stderr
