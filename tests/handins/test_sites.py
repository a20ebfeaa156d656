"""Gradescope, GitHub Classroom, Blackboard and Brightspace. The data is made up."""

import os
import random
from datetime import UTC, datetime
from zipfile import ZipInfo

import pytest

from arena.common.errors import ArenaError
from arena.config.roster import Roster
from arena.config.roster_file import read_roster
from arena.handins.archives import Allowance, unpack
from arena.handins.downloads import sort_download
from arena.handins.sites import blackboard, gradescope
from arena.handins.sites.hand_ins import Author
from tests.commands.test_class import set_up, take
from tests.handins.test_downloads import grades
from tests.support import zipped

NAMES = "name,id\nAnn Lee,007\nBob Ray,102\nZoë Fox,103\n"
METADATA = """---
submission_11:
  :submitters:
  - :name: Bob Ray
    :sid: '102'
    :email: bob@example.edu
  - :name: Ann Lee
    :sid: 007
    :email: ann@example.edu
  :created_at: 2030-01-31 23:59:07.500000000 Z
  :score: 0.0
  :status: processed
  :results: !ruby/hash:ActiveSupport::HashWithIndifferentAccess
    tests: &1 []
    leaderboard: *1
    extra_data: !binary |-
      /w==
    output: |+
      submission_99:
      ...

...
submission_12:
  :submitters:
  - :name: "Zo\\xEB Fox"
    :sid:
    :email: zoe@example.edu
  :created_at: 2030-01-31 17:00:00.000000000 -08:00
  :history:
  - :submitters:
    - :name: Former Partner
    :created_at: 2030-01-01 00:00:00.000000000 Z
    :id: 5
"""
EXPORT = {
    "submission_metadata.yml": METADATA,
    "submission_11/main.py": "",
    "submission_12/main.py": "",
}
CLASSROOM = """"identifier","github_username","github_id","name","group_name"
"ann@example.edu","Ann-Lee","1","Ann Lee","Équipe Un!"
"bob@example.edu","lee","2","Bob Ray","Équipe Un!"
"zoe@example.edu","zfox","3","Zoë Fox","lee"
"cat@example.edu","","","Cat Poe"
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode(errors="surrogateescape"))


@pytest.fixture
def sort(tmp_path_factory):
    def sort(files, roster=NAMES, under=""):
        folder = tmp_path_factory.mktemp("site")
        write(folder, {"class.csv": roster} | {f"d/{under}{name}": files[name] for name in files})
        hand_ins, strays = sort_download(folder / "d", read_roster(folder / "class.csv"))
        by_name = {hand_in.name: hand_in for hand_in in hand_ins}
        assert len(by_name) == len(hand_ins)
        return by_name, strays

    return sort


def at(*time):
    return datetime(*time, tzinfo=UTC).timestamp()


def attempt(name, login, time, *files, comment="There are no student comments."):
    stem = f"HW_1 - Bots_{login}_attempt_2030-01-{time}"
    listed = (f"\tOriginal filename: {file}\n\tFilename: {stem}_{file}\n\n" for file in files)
    receipt = (
        f"Name: {name} ({login})\nAssignment: HW_1 - Bots\nDate Submitted: Monday\n"
        f"Current Grade: Needs Grading\n\nSubmission Field:\nNone.\n\nComments:\n{comment}\n\n"
        f"Files:\n{''.join(listed) or 'No files were attached to this submission.'}"
    )
    return {f"{stem}.txt": receipt} | {f"{stem}_{file}": f"# {time}" for file in files}


ANN = attempt("Ann Lee", "a_lee", "09-10-00-00", "main.py", "w.txt")
RECEIPT, ANNS_BOT, _ = ANN


@pytest.mark.parametrize("under", ["", "assignment_1_export/", "again/assignment_1_export/"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_gradescope_gives_authors_and_times(sort, under, newline):
    files = EXPORT | {"submission_metadata.yml": METADATA.replace("\n", newline)}
    hand_ins, strays = sort(files | {"Cat Poe/main.py": ""}, under=under)
    pair, zoe, added = (hand_ins.pop(name) for name in ("Ann Lee & Bob Ray", "Zoë Fox", "Cat Poe"))
    assert pair.authors == [
        Author("Ann Lee", "007", "ann@example.edu"),
        Author("Bob Ray", "102", "bob@example.edu"),
    ]
    assert zoe.authors == [Author("Zoë Fox", "", "zoe@example.edu")]
    assert (pair.time, zoe.time) == (at(2030, 1, 31, 23, 59, 7) + 0.5, at(2030, 2, 1, 1))
    assert [part.path.name for part in pair.parts + zoe.parts] == ["submission_11", "submission_12"]
    assert added.site is None and not hand_ins and not strays


def test_gradescopes_grades_say_which_submission_is_late(sort):
    roster = (
        "Name,SID,Submission ID,Lateness (H:M:S)\n"
        "Ann Lee,007,11,00:00:00\nBob Ray,102,10,00:10:00\nZoë Fox,103,12,01:00:00\nCat Poe,104\n"
    )
    hand_ins, _ = sort(EXPORT, roster)
    assert [name for name in hand_ins if hand_ins[name].parts[0].is_late] == ["Zoë Fox"]


@pytest.mark.parametrize(
    ("metadata", "message"),
    [
        ("", "1: it ends without saying whose submission_11 is"),
        ("<html>Log in</html>", "1: it lists no submissions"),
        (METADATA.partition("submission_12")[0], "22: it ends without saying whose submission_12"),
        (METADATA.partition(" Fox")[0], "25: not valid YAML"),
        (METADATA.partition("    :sid:\n")[0], "23: this submission has no time"),
        (METADATA.replace("23:59", "25:59"), "10: this submission has no time"),
        (METADATA.replace("_12:", "_13:"), "23: the download lacks the folder submission_13"),
        (METADATA.replace("submission_12", "../d"), "23: the download lacks the folder ../d"),
        (METADATA.replace("_12:", "_11:"), "23: 'submission_11' is also on line 2"),
        (METADATA.replace(":submitters", ":users"), "2: this submission has no list"),
        (METADATA.replace("- :name: Bob", "- []\n  - :name: Bob"), "4: this submitter has no"),
        (METADATA.replace("Ann Lee", "Ann L\udce9e"), "7: this is not UTF-8"),
        ("[" * 50, "1: this is nested more than the limit"),
    ],
    ids=range(13),
)
def test_bad_metadata_is_an_error_by_line(sort, metadata, message):
    with pytest.raises(ArenaError, match=f"^submission_metadata.yml:{message}.*nothing was"):
        sort(EXPORT | {"submission_metadata.yml": metadata})


def test_damaged_metadata_is_read_or_refused(tmp_path):
    chance = random.Random(1)
    for _ in range(300):
        cut = chance.randrange(len(METADATA))
        rest = METADATA[cut + chance.choice([0, 1, 20, 2000]) :]
        damage = chance.choice(["", "\n", "*1 ", "&1 ", ": ", "- ", "? ", "{", "\0", "\udcff"])
        write(tmp_path, EXPORT | {"submission_metadata.yml": METADATA[:cut] + damage + rest})
        try:
            reading = gradescope.read(tmp_path, sorted(tmp_path.iterdir()), Roster())
        except ArenaError as error:
            assert str(error).split(":")[1].isdigit()
        else:
            assert len(reading.hand_ins) == 2


@pytest.mark.parametrize(
    ("files", "name", "limit"),
    [
        (EXPORT, gradescope.METADATA, gradescope.MAX_BYTES),
        (ANN, RECEIPT, blackboard.MAX_RECEIPT_BYTES),
    ],
    ids=["gradescope", "blackboard"],
)
def test_a_sites_description_has_a_limit_of_size(tmp_path, files, name, limit):
    write(tmp_path, files)
    os.truncate(tmp_path / name, limit + 1)
    with pytest.raises(ArenaError, match=f"{name}: it is over the limit of"):
        sort_download(tmp_path, Roster())


@pytest.mark.parametrize(
    ("under", "owners"),
    [
        ("hw-1-submissions/", {"hw-1-ann-lee": "Ann-Lee", "hw-1-lee": "lee", "hw-1-zfox-1": ""}),
        ("hw-1-submissions/", {"hw-1-Ann-Lee": "Ann-Lee"}),
        ("hw-1-submissions/", {"hw-1-mary-lee": "", "hw-1-zfox": "zfox"}),
        ("", {"hw-1-ann-lee": "Ann-Lee", "hw-1-zfox": "zfox", "hw-1-mary-lee": ""}),
        ("", {"hw-1-equipe-un": "Ann-Lee lee", "hw-1-lee": "zfox"}),
        ("", {"hw-1-mary-lee": ""}),
        ("", {"Ann Lee": "", "Bob Ray": "", "Zoë Fox": "", "Cat Poe": ""}),
        ("HW 1-01-31-2030-09-00-00/", {"lee": "lee", "zfox": "zfox", "stranger": ""}),
        ("HW 1-01-31-2030-09-00-00/", {"Équipe Un!": "Ann-Lee lee"}),
    ],
)
def test_a_clone_belongs_to_the_login_or_the_team_in_its_name(sort, under, owners):
    files = {f"{clone}/{file}": "" for clone in owners for file in ("main.py", ".git/config")}
    hand_ins, strays = sort(files, CLASSROOM, under)
    assert not strays
    assert owners == {
        hand_in.parts[0].path.name: " ".join(author.login for author in hand_in.authors)
        for hand_in in hand_ins.values()
    }


@pytest.mark.parametrize("roster", ["classroom_roster.csv", "a-submissions/classroom_roster.csv"])
def test_classrooms_roster_may_lie_in_the_download(sort, roster):
    hand_ins, strays = sort({roster: CLASSROOM, "a-submissions/a-equipe-un/main.py": ""})
    [team] = hand_ins.values()
    assert team.group == "Équipe Un!" and not strays
    assert [author.email for author in team.authors] == ["ann@example.edu", "bob@example.edu"]
    with pytest.raises(ArenaError, match=r"classroom_roster.csv:6: .*nothing was entered"):
        sort({roster: CLASSROOM + "a,b,c,d,e,f\n", "a-submissions/a-zfox/main.py": ""})


def test_blackboard_gives_the_latest_attempt_that_has_files(sort):
    claim = "Files:\n\tOriginal filename: main.py\n\tFilename: notes.pdf"
    bob = attempt("Bob (Rob) Ray", "102", "09-11-00-00", "a b.py")
    bobs_receipt, bobs_bot = bob
    files = (
        ANN
        | attempt("Ann Lee", "a_lee", "08-23-00-00", "old.py")
        | attempt("Ann Lee", "a_lee", "10-00-00-00", comment=claim)
        | attempt("Zoë Fox", "zfox", "09-00-00-00")
        | {bobs_receipt: bob[bobs_receipt].replace(bobs_bot, "5f3a.py").replace("\n", "\r\n")}
        | {"5f3a.py": "", "notes.pdf": ""}
    )
    hand_ins, strays = sort(files, under="gradebook_2030_17_HW_2030-02-01-00-00-00/")
    ann, bob, zoe = (hand_ins.pop(name) for name in ("Ann Lee", "Bob (Rob) Ray", "Zoë Fox"))
    assert (ann.authors, ann.time) == ([Author("Ann Lee", login="a_lee")], at(2030, 1, 9, 10))
    assert [part.name for part in ann.parts] == ["main.py", "w.txt"] and len(ann.unused) == 2
    assert [(part.path.name, part.name) for part in bob.parts] == [("5f3a.py", "a b.py")]
    assert not zoe.parts and zoe.other_form == "online text"
    assert not hand_ins and [stray.partition(":")[0] for stray in strays] == ["notes.pdf"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({ANNS_BOT: None}, f"{RECEIPT}:14: the download lacks {ANNS_BOT}"),
        ({RECEIPT: None}, f"{ANNS_BOT}: the download lacks its receipt"),
        ({RECEIPT: ""}, f"{RECEIPT}:1: this line should give the student's name"),
    ],
    ids=range(3),
)
def test_a_blackboard_download_that_is_cut_short_is_an_error(sort, change, message):
    files = ANN | attempt("Bob Ray", "bray", "09-11-00-00", "main.py") | change
    with pytest.raises(ArenaError, match=message):
        sort({name: text for name, text in files.items() if text is not None})


@pytest.mark.parametrize("between", ["/", " - "])
@pytest.mark.parametrize(
    ("earlier", "later", "time"),
    [
        ("Jan 9, 2030 1205 AM", "Jan 9, 2030 105 AM", (1, 9, 1, 5)),
        ("Jan 9, 2030 926 AM", "Jan 9, 2030 1200 PM", (1, 9, 12, 0)),
        ("Jan 31, 2030 1159 PM", "Feb 1, 2030 111\N{NARROW NO-BREAK SPACE}PM", (2, 1, 13, 11)),
        ("9 January 2030 23:59", "10 January, 2030 0001", (1, 10, 0, 1)),
    ],
)
def test_brightspace_gives_the_latest_submission(sort, between, earlier, later, time):
    names = [
        f"71-900 - Ann Lee - {earlier}{between}old.py",
        f"71-900 - Ann Lee - {later}{between}my - bot.py",
        f"72-900 - bray Bob Ray - 9 janvier 2030 1200{between}main.py",
        f"73-900 - Mary Zoë Fox - {later}{between}main.py",
        "index.html",
    ]
    roster = "Username,Last Name,First Name\n#alee,Lee,Ann\n#bray,Ray,Bob\n#zfox,Fox,Zoë\n"
    hand_ins, strays = sort(dict.fromkeys(names, ""), roster)
    ann = hand_ins["Ann Lee"]
    [part], [unused] = ann.parts, ann.unused
    assert later in part.path.name and earlier in unused and ann.time == at(2030, *time)
    assert part.name == ("" if between == "/" else "my - bot.py")
    assert hand_ins["bray Bob Ray"].authors == [Author("Bob Ray", login="bray")]
    assert not hand_ins["Mary Zoë Fox"].authors and not strays


def test_the_latest_submission_is_not_guessed_from_dates_that_cannot_be_read(sort):
    names = (f"71-900 - Ann Lee - 9 {month} 2030 1200/main.py" for month in ("mars", "avril"))
    with pytest.raises(ArenaError, match="avril 2030 1200: arena reads only English dates"):
        sort(dict.fromkeys(names, ""))


@pytest.mark.parametrize(
    "files",
    [
        {"submission_metadata.yml": METADATA},  # The teacher has renamed the folders.
        {"submission_11/main.py": "", "submission_12/main.py": ""},
        {"classroom_roster.csv": CLASSROOM},
        {"hw-1-lee/main.py": "", "hw-1-zfox/main.py": ""},
        {"71-900 - Cat Poe - Jan 9, 2030 105 AM/main.py": "", "index.html": ""},
        {RECEIPT: ANN[RECEIPT]},
    ],
    ids=range(6),
)
def test_a_plain_folder_is_not_taken_for_a_sites(sort, files):
    hand_ins, _ = sort(files | {"Ann Lee/main.py": "", "102.py": ""})
    assert {"Ann Lee", "Bob Ray"} <= set(hand_ins)
    assert {hand_in.site for hand_in in hand_ins.values()} == {None}
    hand_ins, _ = sort(files, under="Ann Lee/")
    assert [(name, hand_ins[name].site) for name in hand_ins] == [("Ann Lee", None)]


def test_a_file_of_data_is_a_hand_in_only_for_a_harness(tmp_path):
    write(tmp_path, {"ann.json": "{}", "bob.py": ""})
    for in_harness, names in ((False, ["bob"]), (True, ["ann", "bob"])):
        hand_ins, _ = sort_download(tmp_path, Roster(), in_harness)
        assert [hand_in.name for hand_in in hand_ins] == names


def test_an_unpacked_file_keeps_its_date_if_that_is_one(tmp_path):
    date = (2020, 1, 31, 23, 59, 8)
    members = [ZipInfo("dated", date), ZipInfo("undated", (1980, 0, 0, 0, 0, 0))]
    (tmp_path / "d.zip").write_bytes(zipped(dict.fromkeys(members, "text")))
    unpack(tmp_path / "d.zip", tmp_path / "d", Allowance())
    assert (tmp_path / "d/dated").stat().st_mtime == datetime(*date).timestamp()
    assert (tmp_path / "d/undated").read_text() == "text"


@pytest.mark.parametrize(
    ("roster", "files", "games"),
    [
        (
            "Name,SID,Email\nAnn Lee,007,\nRob Ray,102,\nZ Fox,,zoe@example.edu\nCat Poe,104,\n",
            EXPORT,
            {"Ann Lee", "Rob Ray", "Z Fox"},
        ),
        (CLASSROOM, {"a-submissions/a-equipe-un/main.py": ""}, {"Ann Lee", "Bob Ray"}),
        ("Name,GitHub Username\nZoë Fox,zf\n", {"a-submissions/a-zf/main.py": ""}, {"Zoë Fox"}),
        (
            "Last Name,First Name,Username\nLee,Annie,a_lee\nLee,Al,alee2\n",
            attempt("Ann Lee", "a_lee", "09-10-00-00", "main.py"),
            {"Annie Lee"},
        ),
        (
            "OrgDefinedId,Last Name,First Name\n#1,Lee,Ann\n#71,Ray,Bob\n",
            {"71-900 - Ann Lee - Jan 9, 2030 105 AM/main.py": "", "index.html": ""},
            {"Ann Lee"},
        ),
    ],
    ids=["gradescope", "classroom", "own roster", "blackboard", "brightspace"],
)
def test_a_sites_download_and_roster_give_its_authors_their_games(scripted, roster, files, games):
    set_up(scripted, roster)
    take(scripted, files)
    assert {name for name, row in grades(scripted).items() if row["games"]} == games
