"""These tests follow a ladder once its results are final."""

import html
import shutil

from tests.server.site import Site
from tests.support import STONES, needs_sandbox, script, wait_until

pytestmark = needs_sandbox
FUTURE, PAST = "2999-01-01 00:00", "2020-01-01 00:00"
FINAL = "Final standings"
HIGHER = """
from arena.games import Game, Outcome, State

class Higher(Game):
    name = "higher"
    openings = 0

    def start(self, setup):
        return Bids()

class Bids(State):
    first = None

    def legal_moves(self):
        return list("123456789")

    def view(self, seat):
        return {}

    def apply(self, move):
        if self.first:
            self.outcome = Outcome.win(int(move > self.first), 2, "higher")
        self.first, self.seat = move, 1
"""


def games_by_id(space):
    return {game["id"]: game for game in space.export()}


def without(name, games):
    return {id: game for id, game in games.items() if name not in game["bots"]}


def deals_of(games):
    return {game["deal"] for game in games.values()}


def closed_site(space, bots, entries, absent=(), **keys):
    """Serve a ladder until its standings are final. Accounts are numbered in the order given."""
    site = Site(space, bots, closes=FUTURE, **keys)
    site.invite(*entries, *absent)
    site.invite("Boss", "--organiser")
    site.start()
    for name, code in entries.items():
        site.enter(name, code)
    site.configure(closes=PAST)
    site.wait_for_text(FINAL)
    return site


def test_nothing_changes_final_standings_until_they_are_reopened(space):
    game = space.write("stones.py", STONES)
    entries = {"Ann": script(), "Bob": script()}
    site = closed_site(space, [space.bot("house")], entries, game=game, deals="common")
    rows, final, stored = site.rows(), games_by_id(space), space.stored()
    site.stop()
    space.write(game, f"{STONES}# A comment\n")
    refusal = space.arena("serve", "league.yaml", "--out", "out", "--keep", game, status=2)
    assert "are frozen" in refusal.stderr

    site.start().configure(closes=FUTURE)
    site.organise("entrants/2/remove")
    differences = ["stones.py differs", "is later now", "Bob has been removed"]
    wait_until(lambda: all(text in site.overview() and text in site.log for text in differences))
    assert "--undo" in site.log
    assert (site.upload("Ann", script()).status, site.upload("Bob", script()).status) == (403, 401)
    assert (site.rows(), space.stored()) == (rows, stored)
    assert FINAL in site.ask("/").text and "are final" in site.overview()
    assert (space.folder / "entries/stones/Bob").exists()

    # Reopened results keep the final's deals, and are not frozen again by the same close.
    space.write(game, STONES)
    site.configure(closes=PAST)
    assert "reopened" in space.arena("freeze", "out", "--undo").stdout
    site.wait_for_games(4)
    assert games_by_id(space) == without("Bob", final)
    site.configure(rounds=3)
    site.wait_for_games(6)
    site.organise("entrants/1/closes", closes="")
    assert "no longer final" in site.ask("/").text and "no longer final" in site.overview()

    # A later close, even at the same time as the first, has deals that nobody has seen.
    site.configure(closes=FUTURE)
    wait_until(lambda: games_by_id(space).keys().isdisjoint(final))
    site.wait_for_games(6)
    published = deals_of(final) | deals_of(games_by_id(space))
    site.configure(closes=PAST)
    site.wait_for_text(FINAL)
    assert len(deals_of(games_by_id(space)) - published) == 3
    assert "Traceback" not in site.log


def test_an_extension_changes_nobody_elses_games(space):
    game = space.write("stones.py", STONES)
    keys = {"game": game, "deals": "common", "against": [space.bot("house")], "anonymous": True}
    site = closed_site(space, [], {"Ann": script(), "Bob": script()}, ["Cy"], **keys)
    final, stored, shown = games_by_id(space), space.stored(), set(site.rows())
    page = site.ask("/organiser/entrants/3", Cookie=site.cookie("Boss")[0]).text
    assert "have been public" in html.unescape(page)

    # The late bots play the frozen game, for the frozen number of rounds.
    space.write(game, STONES.replace("win(self.seat", "win(1 / 0"))
    site.configure(rounds=5)
    for account in (2, 3):
        site.organise(f"entrants/{account}/closes", closes=FUTURE)
    site.wait_for_text("Not yet final")
    assert "have been public" in site.overview()
    assert "not yet final" in space.arena("grades", "out").stderr
    assert site.upload("Ann", script()).status == 403
    site.enter("Cy", script())
    site.organise("entrants/3/closes", closes="")
    site.wait_for_games(12)
    assert without("Cy", games_by_id(space)) == final
    (alias,) = set(site.rows()) - shown
    assert alias != "Cy"

    # An upload waits while its opponent is not the frozen one, and outlasts a kill.
    space.write("house.py", script() + "# An edit")
    site.enter("Bob", script() + "# Late")
    site.organise("entrants/2/closes", closes="")
    wait_until(lambda: "of house are no longer those that were frozen" in site.overview())
    assert space.stored() == stored + 4 and "not yet final" in site.overview()
    site.process.kill()
    space.assert_nothing_left()
    space.bot("house")
    site.start().wait_for_text(FINAL)
    late = games_by_id(space)
    assert without("Cy", without("Bob", late)) == without("Bob", final)
    assert (deals_of(late), len(late), space.stored()) == (deals_of(final), 12, stored + 8)
    said = space.arena("grades", "out").stderr
    assert "are final" in said and "out of date" not in said

    site.organise("entrants/3/closes", closes=FUTURE)
    site.organise("entrants/3/remove")
    wait_until(lambda: "are final" in site.overview())
    assert games_by_id(space) == late and "Traceback" not in site.log


def test_a_later_stage_follows_an_extension_only_if_others_qualify(space):
    def bids(number):
        return script(go=f"move = {number}")

    def upload_late(number):
        site.organise("entrants/3/closes", closes=FUTURE)
        wait_until(lambda: "not yet final" in site.overview())
        site.enter("Cy", bids(number))
        site.organise("entrants/3/closes", closes="")
        wait_until(lambda: "are final" in site.overview())
        return games_by_id(space)

    def in_final(games):
        return {id: set(game["bots"]) for id, game in games.items() if game["division"] == "Final"}

    divisions = [
        {"name": "Open"},
        {"name": "Final", "format": "knockout", "from": {"Open": 2}},
        {"name": "Waves", "format": "adaptive", "games": 8},
    ]
    entries = {"Ann": bids(6), "Bob": bids(5), "Cy": bids(1)}
    game = space.write("higher.py", HIGHER)
    site = closed_site(space, [], entries, game=game, divisions=divisions)
    final = games_by_id(space)
    games = upload_late(2)
    assert without("Cy", games) == without("Cy", final)
    assert games.keys() != final.keys() and in_final(games) == in_final(final)
    games = upload_late(9)
    assert list(in_final(games).values()) == [{"Ann", "Cy"}] * 4
    assert without("Cy", games).keys() == without("Cy", final).keys() - in_final(final).keys()
    assert "What differs" not in site.overview()


def test_a_frozen_league_is_served_as_it_is_wherever_it_lies(space):
    loud = space.bot("loud", go="print('a private remark', flush=True)")
    site = Site(space, [loud, space.bot("plain")])
    space.arena("run", "league.yaml", "--out", "first")
    space.arena("freeze", "first")
    shutil.move(space.folder / "first", space.folder / "out")
    final = games_by_id(space)
    site.bots.append(space.bot("extra"))
    site.configure()
    site.invite("Ann")
    site.invite("Boss", "--organiser")
    site.start()
    wait_until(lambda: "the bot extra is new" in site.overview())
    assert (set(site.rows()), space.stored()) == ({"loud", "plain"}, 4)
    assert FINAL in site.ask("/").text and site.upload("Ann", script()).status == 403
    assert "private remark" not in site.ask(f"/replays/{min(final)}").text

    # A ladder can be frozen in the middle of its play, and no game comes in after that.
    site.configure(rounds=1_000_000)
    site.organise("reopen")
    wait_until(lambda: space.stored() > 4)
    assert "is frozen with only" in space.arena("freeze", "out").stderr
    stored = space.stored()
    site.wait_for_text("These results are frozen")
    site.stop()
    assert space.stored() == stored
