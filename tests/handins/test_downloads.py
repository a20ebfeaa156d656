"""Course sites' downloads: whose each hand-in is, and what its files are called."""

import json
import shutil

import pytest

from tests.commands.test_class import moodle, set_up, take

UUID = "3f2b8c1e-9a4d-4e7b-8c21-5d6e7f801234"
NUMBERED = "name,id\nAnn Lee,1\nBob Ray,2\nCat Fox,3\n"
TWINS = "name,id\nSam Poe,1\nSam Poe,2\nCat Fox,3\n"
GRADEBOOK = (
    "Student,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,\n"
    '"Lee, Ann",1,2,ann,A\n"Ray, Bob",3,4,bob,A\n'
)


def grades(space):
    space.play()
    rows = json.loads(space.arena("grades", "out", "--format", "json").stdout)
    return {row["name"]: row for row in rows}


def from_moodle(*hand_ins):
    return [moodle(name, number, "main.py") for name, number in hand_ins]


@pytest.mark.parametrize(
    ("roster", "files", "owners"),
    [
        (NUMBERED, from_moodle(("Pair A", 1), ("Pair B", 2)), set()),
        (NUMBERED, from_moodle(("1", 7), ("2", 8)), set()),
        (NUMBERED, from_moodle(("Participant", 1)), set()),
        (NUMBERED, from_moodle(("Ann Lee", 1), ("Pair B", 2)), {"1"}),
        (NUMBERED, from_moodle(("Ann Lee", 7), ("Ann Lee", 8)), set()),
        (NUMBERED, from_moodle(("Ann Lee", 1), ("Bob Ray", 2), ("Kit Fox", 3)), {"1", "2", "3"}),
        (NUMBERED, ["paira_1_90_main.py", "anon_ab12c_91_main.py"], set()),
        (NUMBERED, ["2/main.py"], {"2"}),
        (TWINS, from_moodle(("Sam Poe", 2), ("Cat Fox", 9)), {"3"}),
        (TWINS, from_moodle(("Sam Poe", 2), ("Sam Poe", 8)), set()),
        (TWINS, ["Sam Poe (2)/main.py"], {"2"}),
        ("name,id\nAnn Lee,Participant 1\n", from_moodle(("Pair A", 1)), set()),
        ("name,id\nAnn Lee,Participant 1\n", from_moodle(("Participant", 1)), {"Participant 1"}),
        (GRADEBOOK, ["paira_1_90_main.py", "pairb_4_91_main.py"], {"1"}),
        (GRADEBOOK, from_moodle(("Pair A", 1)), set()),
    ],
)
def test_a_number_matches_a_person_only_where_it_is_known_to_be_their_id(
    scripted, roster, files, owners
):
    set_up(scripted, roster)
    entries = take(scripted, dict.fromkeys(files, ""))
    rows = grades(scripted).values()
    on_roster = [row for row in rows if row["id"] and f",{row['id']}" in roster.replace(",4,", "")]
    assert {row["id"] for row in on_roster if row["games"]} == owners
    assert sum(bool(row["games"]) for row in rows) == len(files)
    noted = [entry for entry in entries.values() if entry.status and entry.notes]
    assert len(noted) >= len(files) - len(owners)


@pytest.mark.parametrize("has_run", [True, False])
def test_somebody_taken_off_the_roster_keeps_their_id_and_is_named(scripted, has_run):
    rest = "name,id,alias\nSam Poe,50002,\n"
    set_up(scripted, f"{rest}Sam Poe,50001,\nAnn Lee,a1,Owl\nBob Ray,b2,\n")
    files = from_moodle(("Ann Lee", 71), ("Bob Ray", 72), ("Sam Poe", 50001))
    take(scripted, dict.fromkeys(files, ""))
    before = {row["id"]: row["alias"] for row in grades(scripted).values()} if has_run else {}
    scripted.write("class.csv", rest)
    for _ in range(2):
        scripted.play()
        rows = json.loads(scripted.arena("grades", "out", "--format", "json").stdout)
        assert {row["id"]: bool(row["games"]) for row in rows} == {
            "50002": False,
            "50001": True,
            "a1": True,
            "b2": True,
        }
        assert all(row["alias"] == before.get(row["id"], row["alias"]) for row in rows)
        assert all("no longer on the roster" in row["problem"] for row in rows if row["games"])


@pytest.mark.parametrize(
    ("file", "form"),
    [
        ("Ann Lee_7_assignsubmission_onlinetext/onlinetext.html", "online text"),
        ("leeann_1_text.html", "online text"),
        ("leeann_1_link.html", "a link"),
    ],
)
def test_a_hand_in_that_is_not_a_file_is_called_what_it_is(scripted, file, form):
    set_up(scripted, NUMBERED)
    detail = take(scripted, {file: "print(1)"})["Ann Lee"].detail
    assert detail == f"it is {form}, which arena does not read. Hand in the bot as a file."


@pytest.mark.parametrize(
    ("files", "entered"),
    [
        ({f"bot-{UUID}.py": "import helper", f"helper-{UUID}.py": ""}, "bot.py helper.py"),
        ({f"bot-{UUID}.py": "open('w.txt')", f"w.txt{UUID}": ""}, "bot.py w.txt"),
        ({f"Bot-{UUID}.java": "main()"}, "Bot.java"),
        ({f"bot-{UUID}.py": ""}, f"bot-{UUID}.py"),  # It ran under this name, as this version.
        (
            {"bot.py": "", "weights-1.txt": "", "weights-2.txt": ""},
            "bot.py weights-1.txt weights-2.txt",
        ),
        ({"bot-1.py": "f'w-{n}.txt'", "w-1-1.txt": "", "w-2.txt": ""}, "bot.py w-1.txt w-2.txt"),
        ({"bot-2.py": "open('w-1.txt')", "w-1.txt": ""}, "bot.py w-1.txt"),
        ({"bot-2.py": "open('w.txt')", "w-1.txt": "", "w-2.txt": ""}, "bot.py w.txt"),
        ({"bot.py": "'w.txt', 'w-1.txt'", "w.txt": "", "w-1.txt": ""}, "bot.py w-1.txt w.txt"),
        ({"bot-3.py": "open('w.tar.gz')", "w-3.tar.gz": ""}, "bot.py w.tar.gz"),
        ({"bot-1.js": "require('./part-1')", "part-1.js": ""}, "bot.js part-1.js"),
        ({"Makefile-1": "", "main-1.c": "main()"}, "Makefile main.c"),
    ],
)
def test_canvas_files_get_the_names_that_their_author_gave_them(scripted, files, entered):
    set_up(scripted, GRADEBOOK)
    download = {f"leeann_1_{90 + n}_{name}": files[name] for n, name in enumerate(files)}
    notes = take(scripted, download)["Lee, Ann"].notes
    names = {path.name for path in (scripted.folder / "entries/anirac/Lee, Ann").iterdir()}
    assert names == {*entered.split(), "bot.yaml"}
    assert all(f"{name} is taken as" in " ".join(notes) for name in set(files) - names)


@pytest.mark.parametrize(
    ("row", "file"),
    [
        ('"Student, Test",9,,,A', "studenttest_9_91_bot.py"),
        (f"Testteilnehmer,9,,{'c0ffee01' * 5},A", "testteilnehmer_9_91_bot.py"),
        ("", "studenttest_9_91_bot.py"),
    ],
)
def test_the_test_student_of_canvas_is_no_person(scripted, row, file):
    set_up(scripted, GRADEBOOK + row)
    entries = take(scripted, {"leeann_1_90_main.py": "", file: ""})
    assert set(entries) == set(grades(scripted)) == {"Lee, Ann", "Ray, Bob"}


@pytest.mark.parametrize(
    ("roster", "names", "entered"),
    [
        (NUMBERED, ["Team A-Ann Lee", "Team-2-Bob Ray"], {"Ann Lee", "Bob Ray"}),
        ("name,Groups\nAnn Lee,Team A\n", ["Team A-Ann Lee"], {"Ann Lee"}),
        (NUMBERED, ["Mary-Ann Lee", "Bob Ray"], {"Mary-Ann Lee", "Bob Ray"}),
        (TWINS, ["A-Sam Poe", "A-Cat Fox"], {"A-Sam Poe", "A-Cat Fox"}),
    ],
)
def test_a_folder_named_after_a_group_and_a_member_is_the_members(scripted, roster, names, entered):
    set_up(scripted, roster)
    files = from_moodle(*((name, number) for number, name in enumerate(names, 501)))
    take(scripted, dict.fromkeys(files, ""))
    assert {name for name, row in grades(scripted).items() if row["games"]} == entered


def test_the_entry_of_a_folder_that_was_renamed_is_named_until_it_is_deleted(scripted):
    set_up(scripted, NUMBERED)
    take(scripted, {moodle("Team A", 31, "main.py"): ""})
    renamed = {moodle("Ann Lee", 31, "main.py"): ""}
    [note] = take(scripted, renamed)["Team A"].notes
    assert "still ranked" in note
    shutil.rmtree(note.partition("delete ")[2])
    assert "Team A" not in take(scripted, renamed) and "Team A" not in grades(scripted)


def test_an_absent_person_with_an_earlier_entry_is_not_called_a_stranger(scripted):
    set_up(scripted, NUMBERED)
    take(scripted, {moodle("Ann Lee", 31, "main.py"): ""})
    ann = take(scripted, {moodle("Bob Ray", 32, "main.py"): ""})["Ann Lee"]
    assert ann.detail == "nothing of theirs is in the download"
    assert ann.notes == ["their earlier entry stays"]


def test_the_number_in_a_groups_name_is_not_taken_for_canvass_id(scripted):
    roster = "Student,ID,group\nAnn Lee,1,pair_2\nBob Ray,2,1\nCat Fox,3,1\nDan Poe,4,pair_2\n"
    set_up(scripted, roster, groups=True)
    entries = take(scripted, {"1_3_80_one.py": "", "pair_2_4_81_two.py": ""})
    programs = {name: entries[name].detail for name in entries}
    assert programs == {"Group 1": "one.py", "pair_2": "two.py"}
