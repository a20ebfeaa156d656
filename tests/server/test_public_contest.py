"""These tests cover what a public contest's entrants type, press and read."""

import html
import re

from arena.commands.submit import _SAFE_NAME
from arena.report.feedback import feedback_pages
from arena.results.grades import grades_of
from arena.results.refused_uploads import people_with_refusals
from arena.results.standings import LeagueResults
from arena.server.names import stored_name
from tests.server.signups import Contest, token_in
from tests.server.test_cups import AT, HOUR, OPEN, cup, ladder, moment  # noqa: F401
from tests.server.test_rules_page import words_of

STORED = {
    "jabber.ru": "jabber ru",
    "Wile E.": "Wile E",
    "The Cat is #1!!": "The Cat is 1",
    '#_"Q": a*b?': "Q a b",
    "Old.py": "Old py",
    "Neil - ?": "Neil",
    "Nul": "Nul_",
    "com1.": "com1_",
    "O'Hara-2": "O'Hara-2",
}


def test_a_name_with_punctuation_is_shown_as_typed_and_stored_plainly(scripted):
    contest = Contest(scripted)
    for typed, stored in STORED.items():
        answer = contest.api(typed).json
        assert answer["name"] == typed and stored_name(typed) == stored
        assert contest.ladder.accounts.with_token(answer["token"]).name == stored
        assert f">{typed}</h1>" in contest.visitor(answer["token"]).read("/me")
        assert contest.api(stored).status_code == 409 and _SAFE_NAME.fullmatch(stored)
    boss = contest.organiser()
    for typed, refused in {"a/b": "/", "Hi 🤟": "🤟", "+1": "+"}.items():
        assert repr(refused) in contest.api(typed).json["error"]
        page = boss.post("/organiser/entrants/1/rename", name=typed).text
        assert repr(refused) in html.unescape(page)
    assert ">Nakachan+3</h1>" in boss.post("/organiser/entrants/1/rename", name="Nakachan+3").text


def test_no_single_click_locks_out_an_entrant_who_signed_up(scripted):
    contest = Contest(scripted, team_size=1)
    token, boss = contest.api("Wile E.").json["token"], contest.organiser()
    page = contest.visitor(token).read("/me")
    assert re.search('Sign out</summary>.*only way back.*"/me/link".*"/leave"', page, re.DOTALL)
    for name in ("wile e.", "WILE E"):
        answer = boss.post("/organiser/invitations", names=f"Guest\n{name}")
        assert answer.status_code == 400 and "/organiser/entrants/1." in answer.text
    assert contest.works(token) and "Guest" not in contest.names()
    boss.post(
        "/organiser/invitations", boss.form("/organiser/entrants/1", "/organiser/invitations")
    )
    assert not contest.works(token)

    first, second = (
        token_in(boss.post("/organiser/invitations", names="Guest").text) for _ in "12"
    )
    assert not contest.works(first) and "only way back" not in contest.visitor(second).read("/me")


def test_a_removal_is_told_truly_and_the_final_then_leads_the_front_page(ladder):  # noqa: F811
    for name in ("Ann", "Bob", "Cat", "Dan", "Eve"):
        ladder.upload(name, name, AT - 9)
    final = {"name": "Final", "format": "knockout", "from": {"Open": 8}}
    divisions = [OPEN, cup(format="swiss", pairings=1), final]
    ladder.configure(divisions=divisions, signup="open", rounds=1, closes=moment(AT + 99 * HOUR))
    ladder.settle()
    assert "OpenCupFinal" in ladder.page()

    ladder.ladder.accounts.remove(ladder.ladder.accounts.with_id(1))
    for name in ("Ann", "Bob"):
        ladder.ladder.withdraw(name)
    ladder.settle()
    columns, rows = grades_of(LeagueResults(ladder.store))
    division, problem = map(columns.index, ("division", "problem"))
    assert {(row[0], row[division]): row[problem] for row in rows if row[problem]} == {
        ("Ann", "Open"): "not entered: an organiser removed them from the ladder",
        ("Bob", "Open"): "not entered: their bot was taken out after it played in a cup",
    }
    ann = [person for person in people_with_refusals(ladder.store) if person.name == "Ann"]
    (page,) = feedback_pages(ladder.store, ann)
    assert page.count("removed them") == 1 and "No bot was handed in" not in page

    ladder.configure(closes=moment(AT + 1))
    ladder.settle()
    assert "Scroll sideways for the later matches" in ladder.page()
    pages = ladder.ladder.published / "pages"
    front = (pages / "index.html").read_text()
    assert re.findall(r'<h2><a href="report/.*?>(\w+)<', front) == ["Final", "Open", "Cup"]
    [banner] = re.findall('class="champion"><strong>.*', front)
    assert "is the champion</strong>" in banner and "The win stands, but" in banner
    assert set(re.findall(r'>(\w+)</a><span class="tag">house bot', front)) == {"bot0", "bot1"}
    settings = words_of((pages / "report/settings.html").read_text())
    assert settings.count("rank_by") == 1 and "ranking by match points" in settings
