"""These tests check who may do what, all on one ladder."""

import io
import json
import os
import re
import zipfile
from urllib.parse import urljoin

import pytest

from tests.server.site import Site
from tests.support import Workspace, needs_sandbox, script, wait_until, zipped

pytestmark = needs_sandbox
SECRET = "<script>whisper()</script>"
LOUD = script(go=f"print({SECRET!r}, flush=True); print('info ' + {SECRET!r}, flush=True)")
# This bot crashes in its 251st game. It passes its check, which has fewer.
FRAGILE = script(
    line=f"""
    games += word == "game"
    if games > 250: raise OSError({SECRET!r})
    """,
    start="games = 0",
)
NAMES = ("Ann Example", "Zoë O'Test")


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    with Workspace(tmp_path_factory.mktemp("ladder")) as space:
        site = Site(space, anonymous=True, rounds=130, upload_size="100KB", uploads_a_day=12)
        site.invite(*NAMES, "Revoked", "Spare", "Eager")
        site.tokens["old"] = site.tokens["Revoked"]
        site.invite("revoked")
        site.invite("Boss", "--organiser")
        site.start()
        # The fragile bot plays alone with the house bots first. The order of games depends on the
        # machine's speed, so every crash could otherwise come against the other entrant.
        site.enter(NAMES[1], zipped({"top\\bot.py": FRAGILE, "__MACOSX/._bot.py": "x"}), "z.zip")
        site.wait_for_games(3 * 260)
        site.anns_upload = site.upload(NAMES[0], LOUD, "ann_private.py")
        assert site.verdict(NAMES[0], site.anns_upload)["status"] == "accepted"
        site.wait_for_games(6 * 260)
        site.wait_for_pages()
        # This plot is first written only when there are enough games, and pages link to it.
        wait_until(lambda: list(space.folder.glob("out/ladder/published/pages/**/settling.svg")))
        yield site
        assert "Traceback" not in site.log


def all_games(site, path="/api/games"):
    games = []
    while path:
        answer = site.ask(path.removeprefix(site.url)).json
        games, path = games + answer["games"], answer["next"]
    return games


def test_the_api_gives_what_the_commands_print_under_aliases(league):
    real = json.loads(league.space.arena("standings", "out", "--format", "json").stdout)
    shown = league.ask("/api/standings").json
    assert [list(row) for row in shown] == [list(row) for row in real]
    assert [row["elo"] for row in shown] == [row["elo"] for row in real]
    games = all_games(league)
    assert sorted((game["id"], game["moves"]) for game in games) == sorted(
        (game["id"], game["moves"]) for game in league.space.export()
    )
    assert all_games(league, "/api/games?bot=bot0") == [
        game for game in games if "bot0" in game["bots"]
    ]
    assert all_games(league, "/api/games?bot=Ann+Example") == []
    assert not re.search("Example|Test|whisper", json.dumps([shown, games]))


def test_no_public_page_has_a_name_a_file_or_any_output(league):
    seen, waiting = set(), ["/index.html", "/rules"]
    while waiting:
        if (path := waiting.pop()) in seen or path == "/me":
            continue
        seen.add(path)
        answer = league.ask(path)
        assert answer.status == 200, path
        assert not re.search(
            f"Ann Ex|O.{{1,6}}Test|whisper|ann_private|{league.space.folder}", answer.text
        ), path
        if path.endswith((".html", "rules")):
            links = re.findall(r'(?:href|src)="([^"#?:]+)[#?"]', answer.text)
            waiting += [urljoin(path, link) for link in links]
    assert len(seen) > 20
    league.space.arena("report", "out")
    assert not any(
        b"whisper" in file.read_bytes()
        for file in (league.space.folder / "out/report").rglob("*.*")
    )


@pytest.mark.parametrize("who", [None, "old", "nonsense", *NAMES, "Boss"])
def test_logs_and_submissions_are_for_their_owner_and_organisers(league, who):
    for owner in NAMES:
        game = next(
            game
            for game in league.space.export()
            if set(game["bots"]) & set(NAMES) == {owner} and (owner == NAMES[0] or game["fault"])
        )
        seat = game["bots"].index(owner)
        house_seat = 1 - seat
        answer = league.ask(f"/api/games/{game['id']}", who)
        may = who in (owner, "Boss")
        assert (SECRET in (answer.json["logs"][seat] or "")) == may
        assert ("whisper" in answer.text) == may
        assert (answer.json["logs"][house_seat] is None) == (who != "Boss")
        cookie = league.cookie(who)[0] if who in (*NAMES, "Boss") else ""
        assert ("whisper" in league.ask(f"/replays/{game['id']}", Cookie=cookie).text) == may
    status = league.ask(f"/api/submissions/{league.anns_upload.json['id']}", who).status
    assert status == (200 if who in (NAMES[0], "Boss") else 404)


def test_an_owner_reads_their_fault_as_text(league):
    text = league.ask("/me", Cookie=league.cookie(NAMES[1])[0]).text
    assert "&lt;script&gt;whisper" in text and SECRET not in text


PRIVATE_PAGES = [
    "/organiser",
    "/organiser/entrants/1",
    "/organiser/bots.zip",
    "/organiser/grades.csv",
]
FORMS = ["/organiser/invitations", "/organiser/entrants/1/remove", "/organiser/entrants/1/closes"]


def test_every_private_route_refuses_all_others(league):
    stale = league.cookie("Revoked")
    league.invite("Revoked")
    for (cookie, csrf), refusal in ((("", ""), 401), (stale, 401), (league.cookie("Spare"), 403)):
        for path in PRIVATE_PAGES:
            assert league.ask(path, Cookie=cookie).status == refusal
        for path in FORMS:
            status = league.ask(path, form={"csrf_token": csrf, "names": "X"}, Cookie=cookie).status
            assert status == (refusal if csrf else 400)
        again = league.ask("/me/uploads/1/again", form={"csrf_token": csrf}, Cookie=cookie)
        assert again.status in (400, 401, 404)
    assert league.ask("/me", Cookie=stale[0]).status == 401
    for who in (None, "old", "nonsense"):
        answer = league.upload(who, script())
        assert (answer.status, list(answer.json)) == (401, ["error"])
    assert league.upload("Boss", script()).status == 403


def test_a_form_from_another_site_is_refused(league):
    cookie, _ = league.cookie("Boss")
    for form in ({}, {"csrf_token": league.cookie("Spare")[1]}):
        assert {league.ask(path, form=form, Cookie=cookie).status for path in FORMS} == {400}
    assert league.ask("/api/submissions", form={}, Cookie=league.cookie("Spare")[0]).status == 401
    foreign = {"Cookie": cookie, "Sec-Fetch-Site": "cross-site"}
    answer = league.ask(f"/join?token={league.tokens['Spare']}", **foreign)
    assert "Set-Cookie" not in answer.headers


def test_a_token_is_kept_nowhere(league):
    answer = league.ask(f"/join?token={league.tokens['Spare']}", **{"X-Forwarded-Proto": "https"})
    assert answer.headers["Location"] == "/me"
    assert re.search("Secure; HttpOnly;.*SameSite=Lax", answer.headers["Set-Cookie"])
    kept = (league.space.folder / "out/ladder/accounts.db").read_bytes() + league.log.encode()
    assert not any(token.encode() in kept for token in league.tokens.values())


@pytest.mark.parametrize(
    "path",
    [
        "/report/../../results.db",
        "/report/%2e%2e/%2e%2e/placings.json",
        "/results.db",
        "/report/%00.html",
        "/ladder/accounts.db",
        "/api/games/x",
        "/api/games/abc-1-1",
        f"/api/submissions/{10**30}",
        "/api/games?after=x",
        "/starters/9/bot.py",
    ],
)
def test_what_is_not_there(league, path):
    assert league.ask(path).status in (400, 404)


def test_uploads_past_each_limit(league):
    for size in (100 * 1024 + 1, 5_000_000):
        answer = league.upload("Eager", b"#" * size)
        assert (answer.status, "100 KB" in answer.json["error"]) == (413, True)
    assert league.upload("Eager", "", game="nim").status == 400
    assert league.ask("/api/submissions", "Eager", {}).status == 400
    answers = [league.upload("Eager", b"#" * (100 * 1024), "a.pdf") for _ in range(13)]
    assert [answer.status for answer in answers] == [202] * 12 + [429]
    assert "holds no program" in league.verdict("Eager", answers[-2])["reason"]


@pytest.mark.parametrize(
    ("name", "contents", "cause"),
    [
        ("a.zip", zipped({"../../../../evil.py": ""}), "zip was refused"),
        ("a.zip", b"not a zip", "zip was refused"),
        ("../../.. /é $x.py", "1/0", "ZeroDivisionError"),
        ("a.py", script(go="move = 'z99'"), "z99"),
    ],
    ids=["escape", "damaged", "crash", "illegal"],
)
def test_a_broken_upload_is_refused_and_the_last_good_bot_plays_on(league, name, contents, cause):
    before = league.rows()
    verdict = league.verdict(NAMES[0], league.upload(NAMES[0], contents, name))
    assert (verdict["status"], cause in verdict["reason"]) == ("refused", True)
    assert league.rows() == before
    # Unlike `rglob`, a walk copes with a temporary folder that the server removes meanwhile.
    assert not any("evil.py" in files for _, _, files in os.walk(league.space.folder))


def test_the_organisers_downloads(league):
    cookie = league.cookie("Boss")[0]
    with zipfile.ZipFile(io.BytesIO(league.ask("/organiser/bots.zip", Cookie=cookie).body)) as bots:
        assert bots.read("anirac/Ann Example/ann_private.py").decode() == LOUD
    grades = league.ask("/organiser/grades.csv", Cookie=cookie).text
    assert re.search(r"Ann Example,.*,780,0,", grades) and re.search("Spare,.*no bot", grades)
