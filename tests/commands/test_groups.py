"""Partners share one entry, whichever way it is handed in, and whatever becomes of the roster."""

import os
import random

import pytest

from arena.commands.import_class import import_class
from arena.commands.submit import submit
from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.config.league import read_league
from arena.handins.owners import owners_of
from arena.handins.sites.hand_ins import Author, HandIn
from arena.records.bots import BotId, BotSource
from arena.records.manifest import Division, Entrant, Manifest
from arena.results.visibility import Visibility
from arena.runner.people import people_of
from tests.support import script

PAIRS = "name,id,team\nAnn Lee,1,Owls\nBob Ray,2,owls\nCy Fox,3,1\nDi Orr,4,1\nEd Poe,5,\n"
DAY = 24 * 3600


class Course:
    """This is a class whose entries are imported and shared out, but never played."""

    def __init__(self, space, people=PAIRS, **keys):
        self.space, self.previous, self.downloads = space, None, 0
        self.file = space.folder / "league.yaml"
        space.write("class.csv", people)
        usual = {"submissions": "entries", "roster": "class.csv", "groups": True}
        space.league([space.bot("house")], **usual | keys)

    def take(self, files):
        """Import files that are a day apart, in order. Each bot ends with its text as a comment."""
        self.downloads += 1
        folder = self.space.folder / f"download{self.downloads}"
        for day, (name, text) in enumerate(files.items(), 10_000):
            self.space.write(folder / name, f"{script()}# {text}" if ".py" in name else text)
            os.utime(folder / name, (day * DAY, day * DAY))
        entries = import_class(folder, self.file, None).entries
        return {entry.name: "\n".join([entry.detail, *entry.notes]) for entry in entries}

    def entries(self):
        files = self.space.folder.glob("entries/*/**/*.py")
        folder = self.space.folder / "entries/anirac"
        return {
            file.relative_to(folder).parts[0]: file.read_text().rpartition("# ")[2]
            for file in files
        }

    def people(self):
        league = read_league(self.file, playable=False)
        [config] = league.divisions
        entrants = tuple(Entrant(BotId(bot.name, "v", None), "") for bot in config.bots)
        division = Division(config.terms, "", "round-robin", 1, 1, None, entrants)
        people = people_of(league, [division], "secret", self.previous)
        self.previous = Manifest(
            "", "", False, False, False, (division,), anonymous=league.anonymous, people=people
        )
        return {person.name: person for person in people}

    def bots(self):
        return {name: next(iter(person.bots), None) for name, person in self.people().items()}


def moodle(name, id):
    return f"{name}_{id}_assignsubmission_file/bot.py"


def test_the_later_partner_counts_and_somebody_in_no_group_has_their_own_entry(space):
    course = Course(space, anonymous=True)
    files = {"Bob Ray/bot.py": "b", "Ann Lee/bot.py": "a", "1/bot.py": "c", "Ed Poe/bot.py": "e"}
    said = course.take(files | {"Di Orr/report.pdf": ""})
    assert course.entries() == {"Owls": "a", "Group 1": "c", "Ed Poe": "e"}
    assert "not used: the hand-in of Bob Ray. That of Ann Lee counts" in said["Owls"]
    assert "Di Orr" in said["Group 1"] and "in no group" in said["Ed Poe"]
    people = list(course.people().values())
    assert [(person.group, person.bots) for person in people] == [
        *[("Owls", ("Owls",))] * 2,
        *[("1", ("Group 1",))] * 2,
        ("", ("Ed Poe",)),
    ]
    shown = Visibility(course.previous)
    assert all(shown.name(person.bots[0]) == person.alias for person in people)
    assert len({person.alias for person in people}) == 3


def test_without_groups_the_column_is_only_carried(space):
    course = Course(space, groups=False)
    said = course.take({"Ann Lee/bot.py": "a", "Bob Ray/bot.py": "b", moodle("Owls", 77): "o"})
    assert "`groups: true`" in said["Owls"]
    ann = course.people()["Ann Lee"]
    assert (ann.group, ann.bots, ann.columns) == ("", ("Ann Lee",), (("team", "Owls"),))


def test_importing_again_after_any_change_of_groups_is_like_a_first_import(space):
    names = ["Ann Lee", "Bob Ray", "Cy Fox", "Di Orr", "Ed Poe"]
    files = {f"{name}/bot.py": name for name in names[:4]}
    course, rng = Course(space), random.Random(1)
    for _ in range(12):
        groups = {name: rng.choice(["", "A", "B", "7", "house"]) for name in names}
        space.write("class.csv", "name,group\n" + "\n".join(map(",".join, groups.items())))
        course.take(files)
        entries, bots = course.entries(), course.bots()
        assert list(bots) == names and entries.keys() == set(bots.values()) - {None}
        for name in names:
            partners = [
                one for one in names[:4] if one == name or "" != groups[one] == groups[name]
            ]
            assert entries.get(bots[name]) == (partners[-1] if partners else None)


def test_groups_that_change_without_an_import_are_shared_out_and_listed(space):
    course = Course(space, groups=False)
    course.take({"Ann Lee/bot.py": "a", "Cy Fox/bot.py": "c", "Di Orr/bot.py": "d"})
    course = Course(space)
    people = course.people()
    assert people["Bob Ray"].bots == ("Ann Lee",) and not people["Bob Ray"].problems
    assert "entries Cy Fox and Di Orr, and Di Orr counts" in people["Di Orr"].problems[0][1]
    course.take({moodle("Owls", 8): "o"})
    assert course.bots()["Bob Ray"] == "Owls" and "Ann Lee" not in course.entries()
    space.write("class.csv", PAIRS.replace("Owls", "Larks").replace("owls", "Larks"))
    for _ in range(2):
        bob = course.people()["Bob Ray"]
        assert bob.bots == ("Owls",) and "its group is no longer" in bob.problems[0][1]


def test_submit_takes_a_members_name_and_an_import_keeps_what_it_entered(space):
    course = Course(space, sandbox=False)
    course.take({"Ann Lee/bot.py": "a"})
    source = BotSource("bot", space.folder / space.write("bot.py", f"{script()}# b"))
    assert submit(source, course.file, "bob ray", None, Observer()).name == "Owls"
    with pytest.raises(ArenaError, match="'Group 1' or 'Ann Lee'"):
        submit(source, course.file, "1", None, Observer())
    space.write("class.csv", PAIRS.replace("1,Owls", "1,"))
    course.take({"Ann Lee/bot.py": "a"})
    assert course.entries() == {"Owls.py": "b", "Ann Lee": "a"}
    assert course.bots()["Bob Ray"] == "Owls"


def test_a_worksheet_gives_the_groups_the_order_and_the_lateness(space):
    late = "Submitted for grading - 3 mins 31 secs late - Released"
    worksheet = f"""Identifier,Full name,Status,Group,Last modified (submission)
Participant 11,Ann Lee,{late},A_1,"Friday, 12 June 2026, 5:03 PM"
Participant 12,Bob Ray,Submitted for grading -  - ,A_1,"Friday, 12 June 2026, 11:14 AM"
Participant 13,Cy Fox,No submission - Assignment is overdue by: 2 days,Default group,-
Participant 14,Di Orr,Submitted for grading,Default group,-
"""
    course = Course(space, worksheet)
    course.take({moodle("Ann Lee", 11): "a", moodle("Bob Ray", 12): "b", moodle("Di Orr", 14): "d"})
    assert course.entries() == {"A_1": "a", "Di Orr": "d"}
    people = course.people().values()
    assert [bool(person.late) for person in people] == [True, True, False, False]
    assert [receipt.user for one in people for receipt in one.receipts] == ["11", "12", "14"]
    space.write("class.csv", worksheet.replace(late, "Submitted for grading - Extension granted"))
    assert not any(person.late for person in course.people().values())
    course.take({moodle("A 1", 14): "group"})
    assert course.entries() == {"A_1": "group", "Di Orr": "d"}


def test_canvas_says_who_is_later_and_who_was_late(space):
    course = Course(space, PAIRS.replace("name,id", "Student,ID"))
    course.take(
        {"leeann_LATE_1_91_bot.py": "a", "raybob_2_90_bot.py": "b", "group1_4_80_bot.py": "d"}
    )
    assert course.entries() == {"Owls": "a", "Group 1": "d"}
    people = course.people()
    assert [name for name in people if people[name].late] == ["Ann Lee", "Bob Ray"]
    assert people["Bob Ray"].receipts == (("anirac", "Canvas", "2", "90"),)
    course.take({"1_95_bot.py": "anonymous"})  # This is the person 1, and not the group 1.
    assert course.entries() == {"Owls": "anonymous", "Group 1": "d"}
    course.take({"leeann_LATE_1_96_bot.py": "a"})
    course.take({"owls_2_99_notes.pdf": ""})  # The late bot still plays.
    assert course.people()["Bob Ray"].late == ("anirac",)


def test_an_older_moodle_names_the_groups_that_the_roster_lacks(space):
    course = Course(space, "name\nAnn Lee\nBob Ray\nCy Fox\n")
    names = ["Red-Ann Lee", "Red-Bob Ray", "Default Group-Cy Fox"]
    course.take({moodle(name, number): name[0] for number, name in enumerate(names)})
    assert course.bots() == {"Ann Lee": "Red", "Bob Ray": "Red", "Cy Fox": "Cy Fox"}
    course.take({"Bob Ray/bot.py": "mended"})
    assert course.entries() == {"Red": "mended", "Cy Fox": "D"}


def gradescope(*submissions):
    files, metadata = {}, ""
    for number, names in enumerate(submissions, 1):
        files[f"submission_{number}/bot.py"] = str(number)
        metadata += f"submission_{number}:\n  :submitters:\n"
        for name in names:
            metadata += f"  - :name: {name}\n    :sid: ''\n    :email: {name[0]}@example.org\n"
        metadata += f"  :created_at: 2026-06-0{number} 10:00:00.000000000 Z\n"
    return files | {"submission_metadata.yml": metadata}


@pytest.mark.parametrize("roster", ["name\nAnn\nBob\nCy\n", "name\n"])
def test_a_downloads_own_groups_last_until_another_has_other_ones(space, roster):
    course = Course(space, roster, groups=False)
    course.take(gradescope(["Ann", "Bob"], ["Cy"]))
    assert course.bots() == {"Ann": "Ann + Bob", "Bob": "Ann + Bob", "Cy": "Cy"}
    with pytest.raises(ArenaError, match="has Bob in two groups"):
        course.take(gradescope(["Ann", "Bob"], ["Cy", "Bob"]))
    assert course.entries() == {"Ann + Bob": "1", "Cy": "2"}
    course.take(gradescope(["Ann"], ["Cy", "Bob"]))
    assert course.entries() == {"Ann": "1", "Bob + Cy": "2"}
    assert course.bots() == {"Ann": "Ann", "Bob": "Bob + Cy", "Cy": "Bob + Cy"}


def test_a_group_that_is_named_like_a_person_is_never_guessed(space):
    course = Course(space, PAIRS.replace("Owls", "Ed Poe").replace("owls", "Ed Poe"))
    assert "could be from the group" in course.take({moodle("Ed Poe", 70): "?"})["Ed Poe (70)"]
    assert not course.bots()["Ed Poe"] and not course.bots()["Ann Lee"]
    course.take({moodle("Ed Poe", 70): "group", moodle("1", 71): "1"})
    course.take({"Ed Poe/bot.py": "own"})
    assert course.entries() == {"Ed Poe (group)": "group", "Group 1": "1", "Ed Poe": "own"}
    assert course.bots()["Ann Lee"] == "Ed Poe (group)"


def test_authors_are_matched_only_where_nothing_contradicts_it(space):
    roster = """OrgDefinedId,Username,Last Name,First Name,Email
#01,#alee,Lee,Ann,Ann@example.org
#02,#sam1,Sam,Sam,
#03,#sam2,Sam,Sam,
#04,#cfox,Fox,Cy,
#05,#dorr,Orr,Di,
"""
    cases = {
        Author("Ann Lee", id="01"): "01",
        Author("Annie", email="ann@EXAMPLE.org"): "01",
        Author(login="SAM2"): "03",
        Author("Sam Sam", id="02"): "02",
        Author("Di Orr", email="other@example.org"): "05",
        Author("Sam Sam"): None,
        Author("Cy Fox", id="01"): None,
        Author("Cy Fox", id="99"): None,
        Author(id="01", login="cfox"): None,
    }
    hand_ins = [HandIn("", "", "Gradescope", authors=[author]) for author in cases]
    owners = owners_of(hand_ins, read_league(Course(space, roster).file, playable=False).roster)
    assert [owner.person and owner.person.id for owner in owners] == list(cases.values())
    assert all("not matched" in owner.note for owner in owners if not owner.person)


def test_an_authors_namesake_who_is_not_on_the_roster_never_plays_for_them(space):
    course = Course(space, "name,email\nAnn,A@example.org\nBob,\n", groups=False)
    files = gradescope(["Ann"], ["Bob"], ["Ann"], ["Bob"])
    head, mark, tail = files["submission_metadata.yml"].partition("submission_3")
    files["submission_metadata.yml"] = head + mark + tail.replace("@", "2@")
    said = course.take(files)
    assert "another author also fits Ann" in said["Ann (A2@example.org)"]
    assert course.entries()["Ann"] == "1" and len(course.entries()) == 4
    assert (course.bots()["Ann"], course.bots()["Bob"]) == ("Ann", None)


def test_the_league_names_the_rosters_columns(space):
    columns = {"path": "class.csv", "name": ["Vorname", "Nachname"], "id": "Nr.", "group": "Paar"}
    roster = "Liste\nNachname;Vorname;Nr.;Paar;Group\nLee;Ann;007;A;Monday\n"
    course = Course(space, roster, roster=columns, groups=None)
    [ann] = course.people().values()
    assert (ann.name, ann.id, ann.group, ann.columns[-1]) == (
        *("Ann Lee", "007", "A"),
        ("Group", "Monday"),
    )
    for keys, cause in (
        ({"roster": columns | {"group": "Par"}}, r"class.csv:2: .*did you mean 'Paar'"),
        ({"roster": columns | {"name": "Nachnam"}}, r"class.csv:2: .*did you mean 'Nachname'"),
        ({"roster": {"name": "Vorname"}}, r"league.yaml:\d+: `path` is missing"),
        ({"roster": columns, "groups": False}, r"league.yaml:\d+: groups: it is false"),
    ):
        with pytest.raises(ArenaError, match=cause):
            Course(space, roster, **keys).people()
