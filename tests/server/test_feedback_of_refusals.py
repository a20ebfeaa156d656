"""Feedback on a ladder tells an entrant why their upload did not play."""

from arena.report.feedback import write_feedback
from arena.server.ladder import Ladder
from arena.store.reader import Store
from tests.server.test_pages import CRASH, add_upload


def test_feedback_gives_the_reason_for_a_refused_upload(scripted):
    scripted.write("class.csv", "name\nAnn\n")
    scripted.play(scripted.plain_bots(2), submissions="entries", roster="class.csv", rounds=1)
    ladder = Ladder(scripted.folder / "league.yaml", scripted.folder / "out")
    add_upload(ladder, "Ann", "refused", CRASH)
    with Store(ladder.out) as store:
        (page,) = write_feedback(store, scripted.folder / "pages")
    text = page.read_text()
    assert "ZeroDivisionError" in text and "Put this right" in text
    assert "No bot was handed in" not in text
