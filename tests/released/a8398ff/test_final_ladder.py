"""A ladder that became final under the release is frozen as it stands."""

import pytest

from tests.released.a8398ff.kept import unpack
from tests.released.a8398ff.test_ladders import assert_same_api, serve, signed_in
from tests.support import needs_sandbox, wait_until

pytest.importorskip("flask", reason="needs the serve extra")
pytestmark = needs_sandbox


def test_edits_change_nothing_and_an_extension_plays_on_the_stored_deals(space):
    unpack(space, "closed_ladder")
    stored, games = space.stored("closed_ladder/out"), space.export("closed_ladder/out")
    league = space.folder / "closed_ladder/league.yaml"
    league.write_text(league.read_text().replace("size: 3", "size: 4").replace("2020", "2999"))
    ladder, expected = serve(space, "closed_ladder")
    organiser = signed_in(ladder, expected, "Sample Organiser")
    entrant = signed_in(ladder, expected, "Sample One")
    wait_until(lambda: "<code>rules</code> changed" in organiser.open("/organiser").text)
    assert "Final standings" in ladder.visitor().ask("/").text
    assert "size=3" in ladder.visitor().ask("/rules").text
    assert_same_api(ladder, expected)
    assert entrant.upload("bot.py", b"").status == 403
    assert space.stored("closed_ladder/out") == stored

    organiser.send("/organiser/entrants/1/closes", closes="2999-06-15T12:00")
    bot = (space.folder / "bots/plain.py").read_bytes() + b"# Late\n"
    assert entrant.verdict(entrant.upload("bot.py", bot).json["id"])["status"] == "accepted"
    organiser.send("/organiser/entrants/1/closes", closes="")
    wait_until(lambda: "are final" in organiser.open("/organiser").text)
    ladder.stop()

    def deals(games):
        return {game["deal"] for game in games if game["division"] == "Open"}

    assert space.stored("closed_ladder/out") > stored
    assert deals(space.export("closed_ladder/out")) == deals(games)
