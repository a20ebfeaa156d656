"""The release's ladders are served as they were, and every route goes on working."""

import html
import io
import re
import zipfile

import pytest

from tests.released.a8398ff.kept import (
    assert_prints,
    assert_reads,
    assert_same,
    expected_of,
    run_all,
    unpack,
)
from tests.released.a8398ff.ladder_client import Served
from tests.support import needs_sandbox, wait_until

pytest.importorskip("flask", reason="needs the serve extra")
pytestmark = needs_sandbox


def serve(space, name):
    """The ladder is served in another time zone than the release's."""
    space.env |= {"TZ": "EAST-9", "no_proxy": "*"}
    return Served(space, name), expected_of(name)


def assert_same_api(ladder, expected):
    for who, answers in expected["api"].items():
        visitor = ladder.visitor(expected["tokens"].get(who))
        for path, released in answers.items():
            assert_same(visitor.ask(path).json, released, f"{path} for {who or 'anybody'}")


def signed_in(ladder, expected, name):
    visitor = ladder.visitor(expected["tokens"][name])
    page = visitor.sign_in()
    assert (page.status, name in page.text) == (200, True)
    return visitor


def test_an_open_ladder_has_its_people_uploads_and_games_and_nothing_left_to_play(space):
    unpack(space, "ladder")
    stored = space.stored("ladder/out")
    ladder, expected = serve(space, "ladder")
    assert_same_api(ladder, expected)

    people = {name: signed_in(ladder, expected, name) for name in expected["tokens"]}
    for token in expected["ended tokens"].values():
        assert ladder.visitor(token).sign_in().status == 401
    own_page = html.unescape(people["Sample Script"].open("/me").text)
    facts = ["first.py", "second.py", "broken.py", "not written yet"]
    assert [one for one in facts + expected["ratings of versions"] if one not in own_page] == []
    assert "3001" in people["Sample Late"].open("/me").text

    organiser = people["Sample Organiser"]
    assert "Sample Leaver" not in organiser.open("/organiser").text
    assert people["Sample Zip"].open("/organiser").status == 403
    grades = organiser.open("/organiser/grades.csv").text
    assert_prints("grades --format excel", grades, expected["grades.csv"])
    with zipfile.ZipFile(io.BytesIO(organiser.open("/organiser/bots.zip").body)) as bots:
        assert set(bots.namelist()) >= set(expected["bots.zip"])

    # The first upload's games are still stored, so going back to it plays none either.
    assert people["Sample Script"].send("/me/uploads/1/again").status == 200
    assert people["Sample Script"].verdict(6)["status"] == "accepted"
    latest = {game["id"] for game in expected["api"][""]["/api/games"]["games"]}
    wait_until(lambda: {one["id"] for one in organiser.ask("/api/games").json["games"]} - latest)
    organiser.wait_for_games(len(latest))
    assert ladder.stop() == 130
    assert space.stored("ladder/out") == stored


def test_an_open_ladder_goes_on_through_every_route(space):
    unpack(space, "ladder")
    ladder, expected = serve(space, "ladder")
    anybody, organiser = ladder.visitor(), signed_in(ladder, expected, "Sample Organiser")
    late, bot = signed_in(ladder, expected, "Sample Late"), (space.folder / "bots/plain.py")
    game = expected["reading"]["export out"][0]["id"]
    pages = ["/", "/index.html", "/rules", "/starters/0/bot.py", "/starters/0/bot.js"]
    pages += ["/starters/0/bot.c", f"/replays/{game}"]
    pages += re.findall(r'href="/?(report/[^"#]*)', anybody.ask("/").text)
    assert {anybody.ask(f"/{path.lstrip('/')}").status for path in pages} == {200}

    refusals = [
        anybody.upload("bot.py", b""),
        late.ask("/api/submissions", {"game": "anirac"}),
        organiser.upload("bot.py", b""),
        late.upload("bot.py", b"#" * (2**20 + 1)),
        late.ask("/api/submissions/1"),
        anybody.ask("/api/games/nothing"),
    ]
    assert [one.status for one in refusals] == [401, 400, 403, 413, 404, 404]
    assert all(isinstance(one.json["error"], str) for one in refusals)

    answer = late.upload("bot.py", bot.read_bytes(), game="anirac")
    assert (answer.status, answer.json["id"]) == (202, 6)
    assert answer.json["status"] in ("queued", "checking")
    assert late.verdict(6)["status"] == "accepted"
    assert late.send("/me/uploads", file=("bad.py", b"1 / 0")).status == 200
    assert "ZeroDivisionError" in late.verdict(7)["reason"]
    space.env["ARENA_TOKEN"] = expected["tokens"]["Sample Zip"]
    (said,) = run_all(space, "ladder", [f"submit ../bots/plain.py --to {ladder.url} --game anirac"])
    assert "accepted" in said

    league = space.folder / "ladder/league.yaml"
    changed = league.read_text().replace("rounds: 2", "rounds: 9").replace("day: 20", "day: 2")
    (space.folder / space.write("draft.yaml", changed)).replace(league)
    anybody.wait_for_games(108)
    first = anybody.ask("/api/games").json
    second = anybody.ask(first["next"].removeprefix(ladder.url)).json
    assert (len(first["games"]), len(second["games"]), second["next"]) == (100, 8, None)
    assert late.upload("bot.py", b"").status == 429

    invited = organiser.send("/organiser/invitations", names="Sample New").text
    newcomer = ladder.visitor(re.search(r"/join\?token=([\w-]+)", invited)[1])
    assert "Sample New" in newcomer.sign_in().text
    assert (newcomer.send("/leave").status, newcomer.open("/me").status) == (200, 401)
    entrant = f"/organiser/entrants/{expected['accounts']['Sample Late']}"
    assert "3002" in organiser.send(f"{entrant}/closes", closes="3002-06-15T12:00").text
    assert organiser.send(f"{entrant}/remove").status == 200
    assert late.sign_in().status == 401
    ladder.stop()


def test_a_closed_ladder_keeps_its_final_standings(space):
    unpack(space, "closed_ladder")
    stored = space.stored("closed_ladder/out")
    ladder, expected = serve(space, "closed_ladder")
    assert "Final standings" in ladder.visitor().ask("/").text
    assert_same_api(ladder, expected)
    assert signed_in(ladder, expected, "Sample One").upload("bot.py", b"").status == 403
    ladder.stop()
    assert space.stored("closed_ladder/out") == stored
    assert_reads(space, "closed_ladder", expected["reading"])
