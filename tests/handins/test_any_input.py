"""Any roster or download gives a result or a clear error, with work in step with its size."""

import csv
import io
import sys
import tracemalloc
from contextlib import suppress

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from arena.commands.intake import Intake
from arena.common.errors import ArenaError
from arena.config.league import read_league
from arena.config.roster import Roster
from arena.config.roster_file import read_roster
from arena.handins.archives import Allowance, BadArchive, unpack
from arena.handins.downloads import HandIn, sort_download
from arena.handins.fitting import Harnesses
from arena.handins.gathering import Gathered, gather
from arena.handins.notebooks import script_of
from arena.handins.owners import owners_of
from arena.handins.sharing import claims_of
from arena.records.manifest import Person
from tests.commands.test_class import set_up
from tests.support import notebook, zipped


def joined(pieces, most):
    piece = st.sampled_from(pieces) | st.text(st.characters(codec="utf-8"), max_size=2)
    return st.lists(piece, max_size=most).map("".join)


ROSTER_PIECES = [*"name id alias Student ID first last Ann 1 2".split(), *',,;\t""\n\n\r \0']
NAME_PIECES = [
    *"Ann Lee leeann _1 _2 _90_ _LATE - -1 . .py .zip .ipynb .txt .java .rs Cargo.toml".split(),
    *"_assignsubmission_file _assignsubmission_onlinetext _text.html bot src / /".split(),
]
CELL_PIECES = [
    *"% %% ! ? time writefile run cd env x = ( ) : if try display a.py".split(),
    *"\n\n  ",
]
CLASS = Roster([Person("Ann Lee", "1", ids=("1",)), Person("Ann Lee", "2", ids=("2",))])


@pytest.fixture(scope="module")
def new_folder(tmp_path_factory):
    return lambda: tmp_path_factory.mktemp("any")


def roster_of(folder, contents):
    (folder / "class.csv").write_bytes(contents)
    return read_roster(folder / "class.csv")


@given(st.sampled_from(["", "name,id\n"]), joined(ROSTER_PIECES, 30), st.binary(max_size=1))
@example("name\na", "\u0301\u0316" * 1_000_000, b"")
def test_any_roster_gives_people_or_the_line_of_its_mistake(new_folder, headings, text, end):
    try:
        roster = roster_of(new_folder(), (headings + text).encode() + end)
    except ArenaError as error:
        assert str(error).split(":")[1].isdigit()
    else:
        assert all(person in roster.named(person.name) or person.id for person in roster.people)


@given(
    st.lists(st.text("aé李,;\"'-", min_size=1, max_size=6), max_size=5), st.sampled_from(",;\t|")
)
def test_a_roster_that_the_csv_module_wrote_is_read_whole(new_folder, names, delimiter):
    rows = [(name, f"0{number}") for number, name in enumerate(names)]
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows([("name", "id"), *rows])
    people = roster_of(new_folder(), text.getvalue().encode()).people
    assert [(person.name, person.id) for person in people] == rows


@given(
    st.dictionaries(
        joined(NAME_PIECES, 8).filter(lambda name: name.strip("\0") and "\0" not in name),
        st.sampled_from(["", "main()", "[bin]", notebook("x"), zipped({"bot.py": ""})]),
        max_size=5,
    )
)
def test_any_download_gives_each_hand_in_a_bot_or_a_reason(new_folder, files):
    folder = new_folder()
    (folder / "it.zip").write_bytes(zipped(files))
    with suppress(BadArchive):
        unpack(folder / "it.zip", folder / "download", Allowance())
        hand_ins, _ = sort_download(folder / "download", CLASS)
        people = [owner.person for owner in owners_of(hand_ins, CLASS) if owner.person]
        assert len(people) == len(set(people))
        for hand_in in hand_ins:
            bot, problem, _ = gather(hand_in, new_folder())
            assert bool(bot) != bool(problem)


@given(st.dictionaries(st.integers(0, 219), st.integers(0, 255), max_size=4))
def test_a_damaged_zip_is_unpacked_or_refused(new_folder, damage):
    packed = bytearray(zipped({"a/bot.py": "print(1)", "b.txt": "bbbb"}))
    for position, byte in damage.items():
        packed[position % len(packed)] = byte
    folder = new_folder()
    (folder / "it.zip").write_bytes(packed)
    with suppress(BadArchive):
        unpack(folder / "it.zip", folder / "place", Allowance())
    assert {path.name for path in folder.iterdir()} <= {"it.zip", "place"}


@given(st.lists(joined(CELL_PIECES, 10), max_size=3))
def test_any_cells_give_a_script(new_folder, cells):
    (file := new_folder() / "it.ipynb").write_text(notebook(*cells, "last_cell"))
    assert "last_cell" in script_of(file)


def cost_of(work):
    """Return the lines of Python that some work runs, and its most memory. Neither is a time."""
    lines = 0

    def count(*_):
        nonlocal lines
        lines += 1
        return count

    tracemalloc.start()
    sys.settrace(count)
    try:
        work()
        return lines, tracemalloc.get_traced_memory()[1]
    finally:
        sys.settrace(None)
        tracemalloc.stop()


@pytest.mark.parametrize("row", ["P {n},{n},", "Same Name,{n},7"])
def test_work_grows_in_step_with_the_class(scripted, monkeypatch, row):
    monkeypatch.setattr(Intake, "_gather", lambda *_: Gathered(None, "it is empty", []))

    def cost_for(size):
        rows = [row.format(n=1000 + n) for n in range(size)]
        set_up(scripted, "\n".join(["name,id,user id", *rows]))
        hand_ins = [HandIn(*line.split(",")[:2], site="Moodle") for line in rows]

        def work():
            league = read_league(scripted.folder / "league.yaml", playable=False)
            intake = Intake(league, "anirac", {}, Harnesses(), scripted.folder)
            assert len(intake.take_all(claims_of(hand_ins, league, "anirac"))) == size

        return cost_of(work)

    cost_for(1)  # The first call also imports modules.
    small, large = cost_for(50), cost_for(300)
    assert all(more < 8 * less for less, more in zip(small, large, strict=True))
