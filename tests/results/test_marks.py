"""A league's `mark`: what it may say, when a mistake is told, and what the grades then hold."""

import json

import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from arena.cli import teacher
from arena.commands.freeze import set_frozen
from arena.commands.run import dry_run
from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.config.league import read_league
from arena.results.marks import marks_of
from arena.store.writer import Writer

pytestmark = pytest.mark.usefixtures("trusted_games")

ROWS = [
    {"name": "Ann", "faults": 0, "vs runner": 0.3333, "late": False, "essay": "7,5", "ok": "yes"},
    {"name": "Bob", "faults": 2, "vs runner": 1.0, "late": True, "essay": "-", "ok": "No"},
]


def run_grades(out, *words):
    return CliRunner().invoke(teacher.grades, [str(out), *words], catch_exceptions=False)


def grades(out, *words):
    return json.loads(run_grades(out, "--format", "json", *words).stdout)


def a_class(space, roster, entries, **keys):
    space.write("class.csv", roster)
    for name, code in entries.items():
        space.write(f"entries/anirac/{name}.py", code)
    usual = {"submissions": "entries", "roster": "class.csv", "format": "gauntlet"}
    space.league(None, against=[space.bot("runner")], **usual | keys)
    return space.folder / "league.yaml"


@pytest.mark.parametrize(
    ("expression", "marks"),
    [
        ("40 * (faults == 0) + 60 * `vs runner` - 10 * late", [60, 50]),
        ("(faults == 0) + (`vs runner` > 0) - late", [2, 0]),  # Truths add up as numbers do.
        ("faults == 0 & ~late | name == 'a|b&`'", [1, 0]),
        ("(120 * `vs runner`\n - 50).clip(0, upper=65)", [0, 65]),
        ("100 * `vs runner` / `vs runner`.max()", [33.33, 100]),
        ("`vs runner`.where(not late, 0.5).round(1)", [0.3, 0.5]),
        ("10 * (name not in ['Ann', 'Cy']) + (0 < faults < 2)", [0, 10]),
        ("essay.fillna(1) + ok + sqrt(faults * 2)", [8.5, 3]),
        ("faults.mask(faults.between(1, 2), 7 // 2 + 7 % 4) + (-faults).abs()", [0, 8]),
        ("faults.mean() + faults.median() + faults.min() + faults.std()", [3.41, 3.41]),
        ("abs(-1) + ceil(0.1) + floor(1.9) + log(exp(faults)) + log10(+100)", [5, 7]),
        ("1.005", [1.01, 1.01]),
        ("essay > 5", [1, "`essay` is empty"]),
        ("2 / faults", ["`mark` comes to inf, as after a division by zero", 1]),
        ("9 ** 9 ** 9 ** 9", ["`mark` comes to inf, as after a division by zero"] * 2),
    ],
)
def test_expressions(expression, marks):
    assert marks_of(expression, ROWS) == marks


def _joined(parts):
    pairs = st.tuples(parts, st.sampled_from("+-*"), parts).map(" ".join)
    return pairs | pairs.map("({})".format) | pairs.map("(a * ({} > b))".format)


@given(st.recursive(st.sampled_from(["a", "b", "`c d`", "2", "0.5"]), _joined, max_leaves=5))
def test_a_mark_is_what_pandas_makes_of_the_whole_expression(expression):
    rows = [{"a": 1.0, "b": -2.0, "c d": 0.5}, {"a": 3.0, "b": 4.0, "c d": 0.0}]
    expected = pd.DataFrame(rows).eval(f"0 * a + {expression}", engine="python").tolist()
    assert marks_of(expression, rows) == pytest.approx(expected, abs=0.0051)


@given(st.lists(st.sampled_from([*"()[]`'.,*-~&<=@:1 ", "late", ".clip", " in ", "é", "\0"])))
def test_any_text_is_a_mark_or_a_plain_error(parts):
    try:
        marks = marks_of("".join(parts), ROWS)
    except ArenaError as error:
        assert "cannot be used" in str(error)
    else:
        assert all(isinstance(mark, str) or abs(mark) < 1e9 for mark in marks)


def test_a_mistake_is_told_by_its_line_before_any_game(scripted):
    roster = "name,essay,lab,Late,Group\nAnn,7,1\nBob,,EX\n"
    for expression, cause in {
        "100 * scoer": "unknown column 'scoer'; did you mean 'score'?",
        "`vs runer`": "did you mean 'vs runner'?",
        "60 * vs runner": "put a column whose name has blanks in backticks",
        "faults = 0": "compare with ==",
        "mark + 1": "unknown column 'mark'",
        "points": "unknown column 'points'",
        "score + essay": "`essay` is empty for Bob; correct the roster, or say what it counts as",
        "lab.fillna(0)": "`lab` is not a number for Bob",
        "name * 999999999": "`name` is a text",
        "late == 'yes'": "`late` is a number",
        "50 - 10 * late": "could be arena's column, or the roster's `Late`",
        "group == 'A'": "could be arena's column, or the roster's `Group`",
        "score.clip(low=1)": "should end in .clip(lower, upper)",
        "max(score, 0)": "write (A).clip(LOWEST, HIGHEST)",
        "score.to_csv('here')": "unknown method 'to_csv'",
        "score.__class__": "is not something that a mark can have",
        "@pd": "is no expression",
        "1" + "+1" * 200: "over the limit of 100 operations",
        "1" + " " * 1000 + "+1": "over the limit of 1,000 characters",
    }.items():
        file = a_class(scripted, roster, {"Ann": ""}, mark=expression)
        line = [text[:5] for text in file.read_text().splitlines()].index("mark:") + 1
        with pytest.raises(ArenaError) as error:
            read_league(file, playable=False)
        assert str(error.value).startswith(f"{file}:{line}: mark: ") and cause in str(error.value)
    with pytest.raises(ArenaError, match="mark: "):
        dry_run(file, scripted.folder / "out", Observer(), redo=(), keep=())
    with pytest.raises(ArenaError, match="mark: "):
        scripted.play()
    assert not (scripted.folder / "out").exists()


def test_each_division_has_its_own_marks_and_must_fill_the_columns(scripted):
    divisions = [
        {"name": "Test", "against": [scripted.bot("runner")]},
        {"name": "Fun", "bots": [scripted.bot("clown")]},
    ]
    scripted.write("entries/anirac/Ann.py", "")
    scripted.league(None, submissions="entries", divisions=divisions, mark="`vs runner`")
    with pytest.raises(ArenaError, match=r"`vs runner` is empty in Fun.*`vs runner`.fillna\(0\)"):
        scripted.play()
    scripted.league(None, submissions="entries", divisions=divisions, mark="`vs runner`.fillna(7)")
    test, fun = grades(out := scripted.play().out)
    assert test["mark"] == round(test["vs runner"], 2) and fun["mark"] == 7
    assert grades(out, "--division", "Fun") == [fun]


def test_marks_from_a_run_to_frozen_results(scripted):
    roster = "name,essay\nAnn,5\nBob,6\nCy,7\nDee,8\n"
    entries = {"Ann": "", "Bob": "fail('crash')", "Stranger": "x = 1"}
    scripted.write("entries/anirac/Cy/notes.txt", "no program")
    a_class(scripted, roster, entries, mark="40 * (faults == 0) + essay")
    first = scripted.play()
    out = first.out
    rows = {row["name"]: row for row in grades(out)}
    marks = {name: row["mark"] for name, row in rows.items()}
    assert marks == {"Ann": 45, "Bob": 6, "Cy": 0, "Dee": 0, "Stranger": None}
    assert rows["Stranger"]["problem"] == "no mark: `essay` is empty"
    assert list(rows["Ann"])[-6:] == ["vs runner", "essay", "group", "late", "mark", "same_as"]
    table = run_grades(out).stdout.splitlines()
    assert table[0].endswith("vs runner   mark") and table[1].endswith("45.00")

    a_class(scripted, roster, {}, mark="essay.fillna(1)")
    assert "out of date, since `mark` has changed" in run_grades(out).stderr
    again = scripted.play()
    assert again.games == first.games and any("nothing to play" in note for note in again.said)
    assert [row["mark"] for row in grades(out)] == [5, 6, 0, 0, 1]
    assert "out of date" not in run_grades(out).stderr

    set_frozen(out, Observer(), frozen=True)
    a_class(scripted, roster, {}, mark="100")
    assert "  `mark` changed" in scripted.play().said
    assert grades(out)[0]["mark"] == 5 and "--undo" in run_grades(out).stderr


def test_a_bot_with_no_game_yet_has_no_mark_and_a_stored_mark_runs_no_code(scripted):
    a_class(scripted, "name\nAnn\n", {"Ann": ""}, mark="100 * score")
    with Writer(out := scripted.play().out) as store:
        manifest = store.manifest()
        (division,) = manifest.divisions
        unplayed = division._replace(context="none yet")
        store.save_manifest(manifest._replace(divisions=(unplayed,)))
    (ann,) = grades(out)
    assert ann["mark"] is None and ann["problem"] == "no mark: none of the bot's games counts yet"
    with Writer(out) as store:
        store.save_manifest(manifest._replace(mark=f"score.to_csv('{out}/written')"))
    with pytest.raises(ArenaError, match="unknown method 'to_csv'"):
        grades(out)
    assert not (out / "written").exists()


def test_a_rosters_own_column_wins_unless_the_league_sets_it(scripted):
    roster = "name,mark,late,group,same_as\nAnn,B+,2,Red,x\n"
    a_class(scripted, roster, {"Ann": ""})
    (ann,) = grades(out := scripted.play().out)
    own = [("mark", "B+"), ("late", "2"), ("group", "Red"), ("same_as", "x")]
    assert list(ann.items())[-4:] == own
    assert "late" not in run_grades(out).stdout
    a_class(scripted, roster, {}, mark="50 - 10 * late")
    (ann,) = grades(scripted.play().out)
    assert (ann["mark"], ann["mark (roster)"], ann["late"]) == (30, "B+", "2")
