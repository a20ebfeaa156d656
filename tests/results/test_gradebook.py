"""A gradebook is the roster's own file, in which only the marks' cells have changed."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.common.errors import ArenaError
from arena.records.manifest import RosterFile
from arena.results.gradebook import Gradebook
from tests.results.test_marks import a_class, run_grades

pytestmark = pytest.mark.usefixtures("trusted_games")

MOODLE = (
    '\ufeffIdentifier,"Full name","ID number",Grade,"Maximum Grade","Last modified (grade)",PS\r\n'
    '"Participant 11","Ann Lee",007,{},50.00,-,"two\r\nlines, ""quoted"""\r\n'
    '"Participant 12","Zoe\u0308 Ray",008,{},50.00,-,=1+1\r\n'
    '"Participant 13", "Cy, Jr",009,{},50.00,-,  -\r\n'
)
CANVAS = (
    "Student;ID;SIS Login ID;Section;Essay (7);Bot (8);Current Score\n"
    ";;;;Manual Posting;;\n"
    "    Points Possible;;;;10,00;100,00;(read only)\n"
    "Lee, Ann;11;ann;A;007;{};70,5\n"
    "Ray, Bob;12;bob;A;EX;EX;\n"
    "Yu, Cy;13;cy;A{}\n"
    f"Student, Test;99;{'ab' * 20};A;;;"
)


def test_moodles_worksheet_comes_back_as_it_came_but_for_its_grades(scripted):
    entries = {"Ann Lee": "", "Zoë Ray": "fail('crash')"}
    a_class(scripted, MOODLE.format("", '"12.00"', ""), entries, mark="200 / 3 * (faults == 0) - 1")
    done = run_grades(out := scripted.play().out, "--format", "moodle")
    assert done.stdout_bytes == MOODLE.format("65.67", "-1", "0").encode()
    assert "It would skip these: Ann Lee and Zoë Ray" in done.stderr
    assert "is not one" not in done.stderr

    # A newer export is used at once. Once it is lost, the one that the run read is.
    scripted.write("class.csv", MOODLE.format("", "", "").replace("=1+1", "new"))
    assert ",-1,50.00,-,new" in run_grades(out, "--format", "moodle").stdout
    scripted.write("class.csv", "")
    again = run_grades(out, "--format", "moodle")
    assert again.stdout_bytes == done.stdout_bytes and "as the last run read it" in again.stderr


def test_canvass_export_keeps_its_other_rows_and_needs_a_column_and_a_division(scripted):
    roster, entries = CANVAS.format("", ""), {"Lee, Ann": "", "Stranger": ""}
    a_class(scripted, roster, entries, divisions=[{"name": "One"}, {"name": "Two"}])
    with pytest.raises(ArenaError, match="have no marks"):
        run_grades(scripted.play().out, "--format", "canvas")
    mark = "87.5 * (division == 'Two')"
    a_class(scripted, roster, {}, divisions=[{"name": "One"}, {"name": "Two"}], mark=mark)
    out = scripted.play().out
    done = run_grades(out, "--format", "canvas", "--division", "Two", "--column", "bot")
    assert done.stdout == CANVAS.format("87.5", ";;0")
    assert "no row in class.csv: Stranger" in done.stderr and "stay so: Ray, Bob" in done.stderr
    assert "Points Possible" not in done.stderr
    done = run_grades(out, "--format", "canvas", "--division", "Two", "--column", "essay")
    assert "above the column's Points Possible: Lee, Ann\n" in done.stderr
    for words, message in {
        ("--column", "Bot"): "name --division 'One' or 'Two'",
        ("--division", "Too"): "did you mean 'Two'",
        ("--division", "One"): r"class.csv:1: name the column .* 'Essay \(7\)' and 'Bot \(8\)'",
        ("--division", "One", "--column", "Bot (9)"): r"did you mean 'Bot \(8\)'",
        ("--division", "One", "--column", "ID"): "says who each person is",
    }.items():
        with pytest.raises(ArenaError, match=message):
            run_grades(out, "--format", "canvas", *words)
    assert run_grades(out, "--column", "Bot").exit_code == 2


@given(
    st.lists(st.lists(st.text('a0 ,;"\r\n=', max_size=4), min_size=3, max_size=3), max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_only_the_cells_of_those_with_a_mark_change(rows, delimiter, quoting):
    text = io.StringIO(newline="")
    writer = csv.writer(text, delimiter=delimiter, quoting=quoting)
    writer.writerow(headings := ["a", "Grade", "b"])
    people = []
    for number, row in enumerate(rows):
        people.append((len(text.getvalue().splitlines()) + 1, f"person {number}", ""))
        writer.writerow(row)
    roster = RosterFile("class.csv", text.getvalue(), delimiter, 1, tuple(people))
    filled = Gradebook(roster, "moodle", None).with_marks({row[1:]: 7.5 for row in people[::2]})
    for row in rows[::2]:
        row[1] = "7.5"
    assert list(csv.reader(io.StringIO(filled, newline=""), delimiter=delimiter)) == [
        headings,
        *rows,
    ]
