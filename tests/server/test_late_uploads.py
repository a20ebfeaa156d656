"""These tests let late uploads into frozen results, and look at what becomes of the others'."""

from io import BytesIO
from itertools import chain, repeat
from zipfile import ZipFile

from arena.common.observer import Observer
from arena.config.units import parse_moment
from arena.server.frozen import Checked
from arena.server.status import StatusBoard
from arena.server.watching import LeagueWatch
from arena.store.reader import Store
from arena.store.writer import Writer
from tests.server.signups import Contest
from tests.server.site import Site
from tests.server.test_final_results import (
    FINAL,
    FUTURE,
    HIGHER,
    PAST,
    closed_site,
    games_by_id,
    without,
)
from tests.support import needs_sandbox, script, wait_until

pytestmark = needs_sandbox


def bids(number):
    return script(go=f"move = {number}")


def wait_until_final(site):
    wait_until(lambda: "are final" in site.overview())


def upload_late(site, account, name, code):
    site.organise(f"entrants/{account}/closes", closes=FUTURE)
    site.enter(name, code)
    site.organise(f"entrants/{account}/closes", closes="")
    wait_until_final(site)


def test_a_swiss_and_an_adaptive_division_keep_the_others_games(space):
    def divisions(games):
        swiss = {"name": "Swiss", "format": "swiss", "pairings": 3, "rounds": 1}
        return [swiss, {"name": "Waves", "format": "adaptive", "games": games}]

    def games_of(name, division):
        games = games_by_id(space).values()
        return sum(name in game["bots"] and game["division"] == division for game in games)

    for number, name in enumerate(["Ann", "Bob", "Cy", "Di", "Ed"], 1):
        space.write(f"entries/higher/{name}.py", bids(number))
    keys = {"game": space.write("higher.py", HIGHER), "anonymous": True}
    site = Site(space, [], closes=FUTURE, divisions=divisions(24), **keys)
    site.invite("Ann", "Flo")
    site.invite("Boss", "--organiser")
    site.start().wait_for_games(60)
    site.configure(divisions=divisions(12), closes=PAST)  # Half of the stored picks stop counting.
    site.wait_for_text(FINAL)
    final = games_by_id(space)
    assert "amended" not in space.arena("grades", "out").stderr

    upload_late(site, 2, "Flo", bids(8))
    assert without("Flo", games_by_id(space)) == final
    assert (games_of("Flo", "Waves"), games_of("Flo", "Swiss")) == (12, 0)

    swiss_games = games_of("Ann", "Swiss")
    others = without("Ann", games_by_id(space))
    upload_late(site, 1, "Ann", bids(9))
    assert without("Ann", games_by_id(space)) == others
    assert (games_of("Ann", "Waves"), games_of("Ann", "Swiss")) == (12, swiss_games)
    seats = 2 * len(games_by_id(space))
    wait_until(lambda: sum(row["games"] for row in site.ask("/api/standings").json) == seats)
    assert "They were amended on" in space.arena("grades", "out").stderr
    assert "Traceback" not in site.log


def test_an_upload_that_is_in_its_check_at_a_freeze_is_played(space):
    gate = space.folder / "gate"
    keys = {"game": space.write("higher.py", HIGHER), "sandbox": False, "startup": "60s"}
    site = Site(space, [space.bot("house")], **keys)
    site.invite("Ann", "Bob", "Cy")
    site.invite("Boss", "--organiser")
    site.start()
    for number, name in enumerate(["Ann", "Bob"], 1):
        site.enter(name, bids(number))
    site.wait_for_games(12)
    before = games_by_id(space)
    waits = f"import os\nwhile not os.path.exists({str(gate)!r}): time.sleep(0.05)"
    answer = site.upload("Ann", script(start=waits, go="move = 9"))
    site.organise("freeze")
    assert "not yet final" in site.overview()
    gate.touch()
    assert site.verdict("Ann", answer)["status"] == "accepted"
    wait_until_final(site)
    after = games_by_id(space)
    assert without("Ann", after) == without("Ann", before)
    assert len(after.keys() - before.keys()) == 8

    # An accepted upload outlasts its entrant, or its entry would block all later ones.
    space.write("house.py", script() + "# An edit")
    site.organise("entrants/2/closes", closes=FUTURE)
    site.enter("Bob", bids(3))
    wait_until(lambda: "must wait" in site.overview())
    site.organise("entrants/2/remove")
    space.bot("house")
    upload_late(site, 3, "Cy", bids(4))
    assert len(games_by_id(space)) == 24


def test_a_stopped_ladder_is_final_once_the_last_extension_has_passed(space, monkeypatch):
    site = Site(space, closes=FUTURE)
    site.invite("Ann")
    site.invite("Boss", "--organiser")
    site.start().wait_for_games(4)
    site.organise("entrants/1/closes", closes="2999-06-01 00:00")
    site.stop()
    space.write("entries/anirac/Imported.py", script())
    assert "`arena serve` brings them up to date" in space.arena("standings", "out").stderr
    said = space.arena("freeze", "out").stderr
    assert "not yet final" in said and "the bot Imported is new" in said
    with Store(space.folder / "out") as store:
        assert not store.finality().is_final
        monkeypatch.setattr("arena.store.reader.time", lambda: parse_moment("2999-06-01 00:01"))
        assert store.finality().is_final


def test_the_finals_games_outlast_a_lost_closes_and_a_broken_file(space):
    keys = {"game": space.write("higher.py", HIGHER), "deals": "common"}
    site = closed_site(space, [space.bot("house")], {"Ann": bids(1)}, **keys)
    final = games_by_id(space)
    del site.keys["closes"]
    site.configure()
    wait_until(lambda: "4 stored games will stop counting" in site.overview())
    site.organise("reopen")
    wait_until(lambda: games_by_id(space).keys().isdisjoint(final))
    site.configure(closes=PAST)
    wait_until_final(site)
    assert games_by_id(space) == final

    space.write("house.py", script() + "# An edit")
    wait_until(lambda: "If the change to house does not affect play" in site.overview())
    site.configure(game="anirac")
    wait_until(lambda: "the division anirac is new" in site.overview())
    bots = site.ask("/organiser/bots.zip", Cookie=site.cookie("Boss")[0]).body
    assert "higher/Ann/bot.py" in ZipFile(BytesIO(bots)).namelist()

    site.stop()
    space.write("league.yaml", "bots: [")
    (space.folder / "higher.py").unlink()
    site.start()
    assert FINAL in site.ask("/").text and set(site.rows()) == {"house", "Ann"}
    assert "not valid YAML" in site.overview() and "are still served" in site.overview()
    assert site.ask("/rules").status == site.ask(f"/replays/{min(final)}").status == 200
    assert site.upload("Ann", bids(2)).status == 403 and "Traceback" not in site.log


def test_a_check_that_ends_while_the_runner_looks_is_seen_at_its_next_look(scripted, monkeypatch):
    ladder = Contest(scripted).ladder
    with Writer(ladder.out) as store:
        store.freeze()
        watch = LeagueWatch(ladder, store, StatusBoard(ladder, Observer()), Observer())
        looks = chain([Checked(last=1, queued=[1])], repeat(Checked(last=1, queued=[])))
        monkeypatch.setattr(Checked, "now", lambda ladder: next(looks))
        assert watch.changed_league() and watch.entered.queued == [1]
        assert watch.changed_league() and watch.entered.queued == []
        assert not watch.changed_league()
