import pytest

from arena.common.errors import ArenaError
from arena.config.roster_columns import NamedColumns
from arena.config.roster_file import read_roster

PEOPLE = [("Zoë Example", "007"), ("李 样本", "12")]


def read(tmp_path, text):
    (tmp_path / "class.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_roster(tmp_path / "class.csv")


@pytest.mark.parametrize(
    "text",
    [
        "name,id\nZoë Example,007\n李 样本,12\n",
        "\ufeffName ;ID\r\nZoe\u0308  Example; 007\r\n;\r\n\r\n李 样本;12",
        "Course list, winter\n\nsep=,\nid\tname\n007\tZoë Example\n12\t李 样本\n",
        'First name,Surname,"ID number",Group\nZoë,Example,"=""007""",a\n李,样本,12,\n',
        "name,id,points\nZoë Example,007,1\n李 样本,12,2\nTotal,,3\n",
        "id,name,points\n007,Zoë Example,1\n12,李 样本,2\nTotal,,3\n",
        "Student,ID,Bot\n,,Manual\n  Points Possible,,10\nZoë Example,007,\n李 样本,12,\n",
    ],
)
def test_a_roster_as_people_save_it(tmp_path, text):
    assert [person[:2] for person in read(tmp_path, text).people] == PEOPLE


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("who,id\nA,1\n", ":1: no row of headings"),
        ("name,id\nA,1\nB,1\n", ":3: the id '1' is also on line 2"),
        ("name\nA\n\na\n", ":4: the name 'a' is also on line 2; give each an id"),
        ("name,alias\nA,x\nB,X\n", ":3: the alias"),
        ("name,id\nExample, Zoe,1\n", ":2: .*in quotes"),
        ('name,id\n"A,1\nB,2\n', ":2: .*not closed"),
        ("name,id\n,5\n", ":2: .*has no name"),
        ("name,id\nA,1.23E+11\n", ":2: .*rounded the id"),
        ("name\nA\nZoë\n".encode("cp1252"), ":3: .*CSV UTF-8"),
        ("name\n" + "x" * 5_000_000, " is over the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_roster_is_an_error_by_line(tmp_path, text, cause):
    with pytest.raises(ArenaError, match=f"class.csv{cause}"):
        read(tmp_path, text)


@pytest.mark.parametrize(
    ("name", "id", "found"),
    [
        ("oexamplezoe", "999", "1"),
        ("Zoë OExample", "2", "1"),
        ("samplesam", "3", "3"),
        ("Sam Sample (2)", "", "2"),
        ("Sam Sample", "999", None),
        ("A New Name", "2", "2"),
        ("3", "", "3"),
    ],
)
def test_a_person_is_found_as_sites_spell_them(tmp_path, name, id, found):
    roster = read(tmp_path, 'name,id\n"O\'Example, Zoë",1\nSam Sample,2\nSam Sample,3\n')
    assert getattr(roster.find(name, id), "id", None) == found


def groups_in(tmp_path, text):
    (tmp_path / "class.csv").write_text(text)
    roster = read_roster(tmp_path / "class.csv", NamedColumns(has_groups=True))
    return [person.group for person in roster.people]


def test_a_group_is_its_text_in_any_case_and_words_for_none_make_no_group(tmp_path):
    cells = ["Group 1", "group  1", "10", "1 1", "11", "🦉", "A, B", "-", "N/A", "Default group"]
    cells += ["NA", "solo", "Individual", "TBD"]
    rows = "".join(f'P{number},"{cell}"\n' for number, cell in enumerate(cells))
    assert groups_in(tmp_path, f"name,Team\n{rows}") == ["Group 1"] * 2 + cells[2:7] + [""] * 7


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,group\nA,x\nB,x\nA,y\n", ":4: A is in two groups: 'y' here, and 'x' on line 2"),
        ("name,id,group\nA,1,x\nA,1,y\n", ":3: A is in two groups"),
        ('name,group\nA,x\nB,"y, x"\n', ":3: B is in two groups"),
        ('name,group\nA,"Member of more than one group, so unable"\n', ":2: A is in two groups"),
        ("name,group\nA,1\nB,01\n", ":3: the group '01' may be the same as '1' on line 2"),
        ("name,group\nA,1.0\nB,\uff11\n", ":3: the group '\uff11' may be the same as '1' "),
        ("name,group\nA,Team 1\nB,Team1\n", ":3: the group 'Team1' may be the same"),
        ("name,group,team\nA,1,2\n", ":1: the groups could be in the column 'group' or 'team'"),
    ],
)
def test_a_doubt_about_groups_is_an_error_by_line(tmp_path, text, cause):
    with pytest.raises(ArenaError, match=f"class.csv{cause}"):
        groups_in(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "id", "handle"),
    [
        ("Name,SID,Email\nAnn Lee,007,a@example.org\n", "007", "A@example.org"),
        ("Last Name,First Name,Username,Student ID\nLee,Ann,alee,007\n", "007", "alee"),
        ("OrgDefinedId,Username,Last Name,First Name\n#007,#alee,Lee,Ann\n", "007", "alee"),
        ("identifier,github_username,github_id,name\nAnn Lee,ALee,5,\n", "Ann Lee", "alee"),
    ],
)
def test_the_rosters_of_course_sites_work_as_they_are(tmp_path, text, id, handle):
    assert read(tmp_path, text).find(handle)[:2] == ("Ann Lee", id)
