"""The pages in a feedback zip have the names by which Moodle and Canvas find their owners."""

import re
import zipfile

import pytest
from click.testing import CliRunner

from arena.cli import teacher
from arena.commands.import_class import import_class
from arena.common.errors import ArenaError
from tests.results.test_marks import a_class, grades
from tests.support import script, zipped

pytestmark = pytest.mark.usefixtures("trusted_games")


def pages_for(site, out, name="feedback.zip"):
    """Return each page's owner by its name in the zip, and what the command warned of."""
    words = [str(out), str(out.parent / name), "--for", site]
    done = CliRunner().invoke(teacher.feedback, words, catch_exceptions=False)
    with zipfile.ZipFile(out.parent / name) as archive:
        pages = {name: archive.read(name).decode() for name in archive.namelist()}
    assert not any("87.65" in page for page in pages.values())
    owners = {name: re.search("Feedback for (.*)</h1>", page)[1] for name, page in pages.items()}
    return owners, done.stderr


def imported(space, roster, files):
    league = a_class(space, roster, {}, groups=True, rounds=1, mark="87.65 - 10 * late")
    import_class(space.folder / space.write("download.zip", zipped(files)), league, None)
    return space.play().out


def test_moodle_finds_each_partner_by_their_own_number(space):
    roster = "Identifier,Full name,Group\nParticipant 11,Ann_9_Lee,Red\n"
    roster += "Participant 12,Bob Ray,Red\nTeilnehmer/in14,Di Orr,Red\n"
    files = {
        "Bob Ray_12_assignsubmission_file/bot.py": script(),
        "Cy Yu_13_assignsubmission_file/bot.py": script(),
    }
    space.write("entries/anirac/Guest.py", script())
    owners, warnings = pages_for("moodle", out := imported(space, roster, files))
    assert owners == {
        "Ann-9-Lee_11_assignsubmission_file_feedback.html": "Ann_9_Lee",
        "Bob Ray_12_assignsubmission_file_feedback.html": "Bob Ray",
        "Cy Yu_13_assignsubmission_file_feedback.html": "Cy Yu",
        "Di Orr_14_assignsubmission_file_feedback.html": "Di Orr",
        "Guest.html": "Guest",
    }
    assert warnings.endswith("send them yourself:\n  Guest\n")
    assert pages_for("moodle", out)[0] == owners  # Its own zip may be replaced.
    for site, name, message in (
        ("moodle", "download.zip", "exists, and is not arena's"),
        ("moodle", "pages", "writes a zip"),
        ("moodle", "out/report/feedback.zip", "the report is for publishing"),
        ("canvas", "feedback.zip", "nobody's number in Canvas"),
    ):
        with pytest.raises(ArenaError, match=message):
            pages_for(site, out, name)


def test_canvas_needs_the_number_of_a_file_that_was_handed_in(space):
    # These ids are the university's. Canvas knows the group Red, but not Blue.
    roster = 'name,id,Section,group\n"Lee, Ann",501,A,Red\n"Ray, Bob",502,A,Red\n'
    roster += "Anon,503,A,Blue\nPartner,504,A,Blue\nAbsent_2,505,A,\n"
    files = {"red_LATE_12_900_bot.py": script(), "anon_13_901_bot.py": "# Mine\n" + script()}
    owners, warnings = pages_for("canvas", out := imported(space, roster, files))
    assert owners == {
        "leeann_12_900_feedback.html": "Lee, Ann",
        "raybob_12_900_feedback.html": "Ray, Bob",
        "student_13_901_feedback.html": "Anon",
        "Partner 504.html": "Partner",
        "Absent-2 505.html": "Absent_2",
    }
    assert warnings.endswith("send them yourself:\n  Partner\n  Absent_2\n")
    assert [(row["group"], row["late"], row["mark"], row["same_as"]) for row in grades(out)] == [
        *[("Red", True, 77.65, "Blue")] * 2,
        *[("Blue", False, 87.65, "Red")] * 2,
        ("", False, 0, ""),
    ]
