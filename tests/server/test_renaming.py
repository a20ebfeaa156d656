"""These tests rename and remove entrants, and look for what is left of their names."""

import io
import json
import re
from time import time
from urllib.parse import unquote, urljoin

import pytest

from arena.server.ladder import Ladder
from arena.server.names import NameTaken, check_name
from arena.server.publisher import Publisher
from arena.server.teams import found_team
from arena.server.web.app import make_app
from arena.store.reader import Store
from tests.server.browsing import fits, follow, open_page, poll_until
from tests.server.site import Site
from tests.server.test_cups import moment
from tests.server.test_pages import Visitor
from tests.support import needs_sandbox, script, wait_until


def public_texts(get):
    """Return all that a stranger can reach from the front page and the API, by address."""
    games = json.loads(get("/api/games"))["games"]
    waiting = ["/index.html", "/api/standings", "/api/games"]
    waiting += [f"/{route}/{game['id']}" for game in games for route in ("replays", "api/games")]
    texts = {}
    while waiting:
        if (path := waiting.pop()) not in texts:
            texts[path] = get(path)
            links = re.findall(r'(?:href|src)="([^"#?:]+\.(?:html|svg))[#?"]', texts[path])
            waiting += [urljoin(path, link) for link in links]
    return texts


def places_of(name, texts):
    return [path for path, text in texts.items() if name in unquote(path + text).casefold()]


@pytest.fixture
def ladder(scripted):
    scripted.write("entries/anirac/Rudeword.py", "if turn == 3 and seat: fail('crash')")
    scripted.write("entries/anirac/Bob.py", "")
    divisions = [{"name": "Open"}, {"name": "Final", "format": "knockout", "from": {"Open": 3}}]
    keys = {"submissions": "entries", "signup": "open", "max_entrants": 2, "divisions": divisions}
    scripted.play(scripted.plain_bots(1), game="anirac", rounds=1, **keys)
    ladder = Ladder(scripted.folder / "league.yaml", scripted.folder / "out")
    with Store(ladder.out) as store:
        ladder.publisher = Publisher(ladder, store)
        ladder.publisher.publish_if_changed()
        yield ladder


def test_an_old_name_leaves_frozen_results_and_all_else_stays(ladder, scripted):
    rude, boss = Visitor(ladder, "Rudeword"), Visitor(ladder, "Boss", is_organiser=True)
    with ladder.database.transaction() as connection:
        found_team(connection, rude.account.id, "Rudeword")
    scripted.arena("freeze", "out")
    public = make_app(ladder).test_client()

    def published():
        ladder.publisher.publish_if_changed()
        ladder.publisher.catch_up(1000)
        return public_texts(lambda path: public.get(path).text)

    before = published()
    assert len(places_of("rudeword", before)) > 20
    status, page = boss.post(f"/organiser/entrants/{rude.account.id}/rename", name=" Polite  one ")
    assert status == 200 and ">Polite one</h1>" in page
    after = published()
    assert not places_of("rudeword", after) and len(after) == len(before)
    for path in ("/api/standings", "/api/games"):
        assert json.loads(after[path]) == json.loads(before[path].replace("Rudeword", "Polite one"))
    assert not list(ladder.published.rglob("*rudeword*"))
    assert public.get("/api/games?bot=Rudeword").json["games"] == []
    assert public.get("/api/games?bot=Polite+one").json["games"]
    for text in (rude.read("/me"), boss.read("/organiser"), boss.read("/organiser/grades.csv")):
        assert "Polite one" in text and "Rudeword" not in text
    assert ladder.database.query("SELECT name FROM members") == [("Polite one",)]
    assert "Polite one" in boss.read("/organiser?find=rude")

    ladder.accounts.remove(rude.account)
    assert not places_of("rudeword", published())
    for name in ("rudeword", "Polite 0ne"):
        with pytest.raises(NameTaken):
            check_name(ladder, name)


def test_only_an_organiser_renames_and_only_to_a_free_name(ladder):
    rude, bob = Visitor(ladder, "Rudeword"), Visitor(ladder, "Bob")
    revoked, boss = (Visitor(ladder, "Boss", is_organiser=True) for _ in range(2))
    path = f"/organiser/entrants/{rude.account.id}/rename"
    assert [who.post(path, name="New")[0] for who in (rude, bob, revoked)] == [403, 403, 401]
    assert boss.client.post(path, data={"name": "New"}).status_code == 400
    bob.post("/leave")
    assert bob.post(path, name="New")[0] == 401
    names = ("B0B", "bot0", "Boss", "", "<b>", "x" * 41)
    assert [boss.post(path, name=name)[0] for name in names] == [409] * 3 + [400] * 3
    assert boss.post(f"/organiser/entrants/{boss.account.id}/rename", name="New")[0] == 404
    assert ladder.new_names() == {}
    for name, new_names in (("New", {"Rudeword": "New"}), ("Rudeword", {})):
        assert boss.post(path, name=name)[0] == 200 and ladder.new_names() == new_names


def test_a_removal_frees_a_place_and_leaves_nothing_to_inherit(ladder):
    client = make_app(ladder).test_client()

    def sign_up(name):
        return client.post("/api/signup", json={"name": name})

    Visitor(ladder, "Bob")
    leaver = ladder.accounts.with_token(sign_up("Leaver").json["token"])
    ladder.uploads.add(leaver, "bot.py", io.BytesIO(), None, 1)
    (entry := ladder.league.submissions / "anirac/Leaver.py").touch()
    assert sign_up("Leaver 2").status_code == 403
    Visitor(ladder, "Boss", is_organiser=True).post(f"/organiser/entrants/{leaver.id}/remove")
    assert {sign_up(name).status_code for name in ("Leaver", "LEAVER", "Lea ver")} == {409}
    newcomer = ladder.accounts.with_token(sign_up("Leaver 2").json["token"])
    assert not entry.exists() and ladder.uploads.for_entry(newcomer, "") == []


def test_the_organisers_page_has_a_hundred_of_a_thousand_entrants(ladder):
    ladder.accounts.invite([f"Entrant {number:03}" for number in range(1000)], is_organiser=False)
    boss = Visitor(ladder, "Boss", is_organiser=True)

    def numbers(query):
        return list(map(int, re.findall(r">Entrant (\d+)<", boss.read(f"/organiser?{query}"))))

    assert numbers("page=x") == list(range(100))
    assert numbers("page=99") == list(range(900, 1000))
    assert numbers("find=ANT+12") == list(range(120, 130))


@needs_sandbox
def test_an_organiser_renames_removes_and_is_warned_of_the_disk_on_a_phone(space, browser):
    limits = {"upload_size": "50KB", "disk_limit": "100KB"}
    site = Site(space, space.plain_bots(1), rounds=1, signup="open", max_entrants=1, **limits)
    site.invite("Boss", "--organiser")
    site.invite("Rudeword")
    site.start()
    large = script() + "#" * 45_000
    site.enter("Rudeword", large, "Rudeword.py")
    cup = {"name": "Cup", "format": "knockout", "at": moment(time() + 1)}
    site.configure(divisions=[{"name": "Open"}, cup])
    site.wait_for_text("This cup was played")
    games = space.stored()
    trouble = []
    boss = open_page(browser, trouble)
    boss.goto(site.link("Boss"))
    assert "since it is full. Places taken: 1 of 1" in boss.inner_text("#conditions")
    site.enter("Rudeword", large, "Rudeword.py")
    poll_until(boss, "#conditions", "The room for uploads is nearly used up")
    assert site.upload("Rudeword", large).status == 507 and fits(boss)

    follow(boss.get_by_role("link", name="Rudeword"))
    boss.get_by_text("Rename this entrant").click()
    boss.get_by_label("New name").fill("Polite")
    assert fits(boss)
    follow(boss.get_by_role("button", name="Rename"))
    assert boss.inner_text("h1") == "Polite"
    site.wait_for_text("Polite")
    wait_until(lambda: not places_of("rudeword", public_texts(lambda path: site.ask(path).text)))
    assert site.rows()["Polite"]["games"] and space.stored() == games

    boss.get_by_text("Remove this entrant").click()
    follow(boss.get_by_role("button", name="Remove"))
    conditions = boss.inner_text("#conditions")
    assert "Sign-up is open. Places taken: 0 of 1" in conditions and "used up" not in conditions
    wait_until(lambda: [row["bot"] for row in site.ask("/api/standings").json].count("Polite") == 1)
    assert "Rudeword" not in site.ask("/").text  # The cup keeps the bot, under its new name.
    site.invite("Newcomer")
    assert site.upload("Newcomer", large).status == 202
    assert trouble == [] and "Traceback" not in site.log
    boss.close()


def test_every_earlier_name_stays_taken_but_its_owner_can_have_it_back(ladder, scripted):
    scripted.write("class.csv", "name\nJo B. Ames\n")
    ladder.file.write_text(ladder.file.read_text() + "\nroster: class.csv\n")
    jo, boss = Visitor(ladder, "Jo B. Ames"), Visitor(ladder, "Boss", is_organiser=True)
    for name in ("Second", "Third", "Second", "Jo B. Ames"):
        assert boss.post(f"/organiser/entrants/{jo.account.id}/rename", name=name)[0] == 200
    assert ladder.new_names() == {}
    for name in ("Second", "Third"):
        with pytest.raises(NameTaken):
            check_name(ladder, name)


def test_inviting_a_new_name_reaches_its_entrant_even_after_a_removal(ladder):
    rude, boss = Visitor(ladder, "Rudeword"), Visitor(ladder, "Boss", is_organiser=True)
    boss.post(f"/organiser/entrants/{rude.account.id}/rename", name="Zo\u00eb Lee")
    boss.post("/organiser/invitations", names="zoe\u0308  lee")
    assert [account.name for account in ladder.accounts.all()] == ["Boss", "Rudeword"]
    boss.post(f"/organiser/entrants/{rude.account.id}/remove")
    assert "had been removed" in boss.post("/organiser/invitations", names="Zo\u00eb Lee")[1]
    assert [account.name for account in ladder.accounts.all()] == ["Boss", "Rudeword"]


def test_nobody_takes_the_name_and_so_the_logs_of_a_bot_that_has_left(ladder):
    (ladder.league.submissions / "anirac/Rudeword.py").unlink()
    answer = make_app(ladder).test_client().post("/api/signup", json={"name": "Rudeword"})
    assert answer.status_code == 409
