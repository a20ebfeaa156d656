import pytest

from arena.common.errors import ArenaError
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
