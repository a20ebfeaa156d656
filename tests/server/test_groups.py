"""On a ladder, partners have a link each, and one entry."""

import csv
import html
import io

from tests.server.site import Site
from tests.support import script, wait_until

ROSTER = "name,group\nAnn,Owls\nBob,Owls\nCy,\nDi,Larks\nEd,Larks\n"


def test_partners_share_an_entry_its_limit_and_its_logs_until_they_part(space):
    space.write("class.csv", ROSTER)
    keys = {"roster": "class.csv", "groups": True, "uploads_a_day": 2, "sandbox": False}
    site = Site(space, bots=space.plain_bots(1), rounds=1, **keys)
    site.invite()
    site.invite("Boss", "--organiser")
    assert len(set(site.tokens.values())) == 6
    site.start()

    def page(who):
        return html.unescape(site.ask("/me", Cookie=site.cookie(who)[0]).text)

    def post(who, path):
        cookie, csrf = site.cookie(who)
        return site.ask(path, form={"csrf_token": csrf}, Cookie=cookie).status

    def entry():
        return (space.folder / "entries/anirac/Owls/bot.py").read_text()

    def game_of_anns_upload():
        ids = [game["id"] for game in site.ask("/api/games").json["games"]]
        return next((id for id in ids if "by Ann" in site.ask(f"/api/games/{id}", "Ann").text), "")

    def grades():
        text = site.ask("/organiser/grades.csv", Cookie=site.cookie("Boss")[0]).text
        return {row["name"]: row for row in csv.DictReader(io.StringIO(text.lstrip("\ufeff")))}

    anns, bobs = (script(go=f"print('by {who}', flush=True)") for who in ("Ann", "Bob"))
    first, second = site.upload("Ann", anns), site.upload("Bob", bobs)
    assert site.verdict("Bob", first)["status"] == site.verdict("Ann", second)["status"]
    assert entry() == bobs and site.ask("/api/submissions/1", "Cy").status == 404
    over = site.upload("Ann", anns)
    assert over.status == 429 and "Your group has made 2" in over.text
    assert site.verdict("Ed", site.upload("Di", "no program", "notes.txt"))["status"] == "refused"

    assert (post("Cy", "/me/uploads/1/again"), post("Bob", "/me/uploads/1/again")) == (404, 303)
    wait_until(lambda: entry() == anns and "Playing now" in page("Bob"))
    assert "by Ann" in page("Bob") and "Ann and Bob" in page("Ann")
    game = wait_until(game_of_anns_upload)  # Until then, the standings may be those of Bob's.
    wait_until(lambda: grades()["Ann"]["games"] == "2")
    site.wait_for_games(2)
    assert site.rows().keys() == {"Owls", "bot0"}
    logs = {who: site.ask(f"/api/games/{game}", who).json["logs"] for who in ("Ann", "Bob", "Cy")}
    assert logs["Ann"] == logs["Bob"] != logs["Cy"] == [None, None]
    rows = grades()
    assert list(rows) == ["Ann", "Bob", "Cy", "Di", "Ed"]
    assert rows["Ann"]["rank"] == rows["Bob"]["rank"] != "" and "refused" in rows["Ed"]["problem"]

    # Somebody who changes groups takes no code along.
    space.write("class.csv", ROSTER.replace("Ann,Owls", "Ann,Larks").replace("Cy,", "Cy,Owls"))
    assert site.ask("/api/submissions/1", "Di").status == 404
    assert post("Ann", "/me/uploads/1/again") == 404 and "by Ann" in page("Cy")

    site.organise("entrants/2/remove")
    assert (space.folder / "entries/anirac/Owls").exists()
    site.organise("entrants/3/remove")
    assert not (space.folder / "entries/anirac/Owls").exists()
