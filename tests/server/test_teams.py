"""These tests build a team, change it, and check that no ended link comes back."""

import io
from concurrent.futures import ThreadPoolExecutor

import pytest

from arena.server import rates
from arena.server.accounts import new_token
from arena.server.ladder import Ladder
from arena.server.teams import TeamError, Teams
from tests.released.a8398ff.kept import expected_of, unpack
from tests.server.signups import Contest, token_in

ANN, BOB, CAT = (f"/team/members/{id}" for id in (1, 2, 3))


@pytest.fixture
def contest(scripted):
    return Contest(scripted, uploads_a_day=2)


@pytest.fixture
def owls(contest):
    """Return Ann and Bob, who are the team Owls, which has room for one more."""
    ann, bob = contest.visitor(), contest.visitor()
    ann.sign_up("Owls", member="Ann Ames")
    bob.join(ann.invitation, "Bob <i>")
    return ann, bob


def status_of(contest, invitation):
    return contest.visitor().client.get(f"/join?token={invitation}").status_code


def test_an_invitation_brings_in_people_until_the_team_is_full(contest, owls, monkeypatch):
    ann, bob = owls
    invitation = ann.invitation
    accounts = contest.ladder.folder / "accounts.db"
    before = accounts.read_bytes()
    preview = contest.visitor().read(f"/join?token={invitation}")
    assert "Join Owls" in preview and "Ames" not in preview and accounts.read_bytes() == before
    assert "Join Owls" in contest.visitor().post("/join", link=f"/join#token={invitation}").text
    assert not contest.works(invitation) and ann.token != bob.token
    assert "already in this team" in bob.read(f"/join?token={invitation}")
    rival = contest.visitor(contest.api("Rival").json["token"])
    assert rival.post("/team/join", invitation=invitation, member="Spy").status_code == 409
    assert status_of(contest, invitation.replace("team-1-", "team-2-")) == 403

    bob.post("/team/invitation")
    assert status_of(contest, invitation) == 403
    invitation, cat, dan = ann.invitation, contest.visitor(), contest.visitor()
    form = cat.form(f"/join?token={invitation}", "/team/join")
    late_form = dan.form(f"/join?token={invitation}", "/team/join")
    assert cat.post("/team/join", form, member="Cat", csrf_token="").status_code == 400
    for name, status in {"ann  ames": 409, " ": 400, "x" * 41: 400, "a\0": 400}.items():
        assert cat.post("/team/join", form, member=name).status_code == status
    with monkeypatch.context() as patch:
        patch.setattr(rates, "JOINS", rates.JOINS._replace(each=1))
        contest.visitor().join(rival.invitation, "Eve")
        assert cat.post("/team/join", form, member="Cat").status_code == 429
    tokens = [token_in(cat.post("/team/join", form, member="Cat").text) for _ in range(2)]
    assert tokens == [cat.token] * 2 and contest.works(cat.token)
    assert "is full" in dan.post("/team/join", late_form, member="Dan").text
    assert ann.invitation is None and status_of(contest, invitation) == 403


def test_only_one_of_many_gets_the_last_place(contest, owls):
    invitation, teams = owls[0].invitation, Teams(contest.ladder.database)
    [account] = contest.ladder.accounts.all()
    with ThreadPoolExecutor(5) as pool:
        tries = [
            pool.submit(teams.join, account, invitation, name, new_token(), 3) for name in "CDEFG"
        ]
    assert sum(isinstance(attempt.exception(), TeamError) for attempt in tries) == 4
    assert len(teams.members(account)) == 3


def test_uploads_say_who_sent_them_and_share_one_limit(contest, owls):
    ann, bob = owls
    assert ann.upload().status_code == 200
    sent = bob.client.post(
        "/api/submissions",
        data={"file": (io.BytesIO(), "bot.py")},
        headers={"Authorization": f"Bearer {bob.token}"},
    )
    assert (sent.status_code, bob.upload().status_code) == (202, 429)
    bob.post(f"{BOB}/remove")
    for page in (ann.client.get("/me"), contest.organiser().client.get("/organiser/entrants/1")):
        assert "by Ann Ames" in page.text and "by Bob &lt;i&gt;" in page.text
    rival = contest.visitor(contest.api("Rival").json["token"])
    for path in ("/", "/me", "/api/standings", "/organiser/entrants/1"):
        assert "Ames" not in rival.read(path)


def test_only_the_team_and_the_organisers_manage_it(contest, owls):
    ann, bob = owls
    cat = contest.visitor()
    cat.join(ann.invitation, "Cat")
    ann.post(f"{CAT}/remove")
    rival = contest.visitor(contest.api("Rival").json["token"])
    token, invitation = bob.token, ann.invitation
    for action in (f"{BOB}/link", f"{BOB}/remove", "/team/invitation"):
        for visitor in (contest.visitor(), cat):
            assert visitor.post(action, is_own="yes", form_key="0" * 32).status_code == 401
        assert ann.post(action, {}).status_code == 400
        assert ann.client.get(action).status_code == 405
        assert rival.post(action).status_code == (200 if "invitation" in action else 404)
    assert contest.works(token) and ann.invitation == invitation

    boss = contest.organiser()
    assert boss.post("/team/invitation").status_code == 403
    new = token_in(boss.post(f"{BOB}/link").text)
    assert contest.works(new) and not contest.works(token)
    boss.post(f"{BOB}/remove")
    assert not contest.works(new)
    for visitor in (ann, boss):
        assert "keeps its last member" in visitor.post(f"{ANN}/remove").text
    assert contest.works(ann.token)


def test_a_lost_link_is_replaced_once_for_each_form(contest, owls, monkeypatch):
    ann, bob = owls
    lost, invitation = bob.token, ann.invitation
    form = ann.form("/me", f"{BOB}/link")
    new, again = (token_in(ann.post(f"{BOB}/link", form).text) for _ in range(2))
    assert new == again and contest.works(new) and not contest.works(lost)
    assert status_of(contest, invitation) == 403

    bob, second_click = contest.visitor(new), contest.visitor()
    own_form = bob.form("/me", f"{BOB}/link")
    cookie = bob.client.get_cookie(contest.app.config["SESSION_COOKIE_NAME"])
    second_click.client.set_cookie(cookie.key, cookie.value)
    shown = [token_in(one.post(f"{BOB}/link", own_form).text) for one in (bob, second_click)]
    assert shown == [bob.token] * 2 and contest.works(bob.token)
    assert ann.post(f"{BOB}/link", form).status_code == 409 and not contest.works(new)

    monkeypatch.setattr(rates, "NEW_LINKS", rates.NEW_LINKS._replace(each=1))
    assert [one.post(f"{ANN}/link").status_code for one in (ann, bob)] == [200, 429]


def test_a_removed_member_knows_no_way_back_in(contest, owls):
    ann, bob = owls
    invitation, cat = bob.invitation, contest.visitor()
    form = cat.form(f"/join?token={invitation}", "/team/join") | {"member": "Cat"}
    cat.post("/team/join", form)
    known = [cat.token, *(token_in(cat.post(f"{one}/link").text) for one in (ANN, BOB))]
    ann = contest.visitor(known[1])
    assert "Cat made your link" in ann.post(f"{CAT}/remove").text
    ann.post(f"{ANN}/link")
    assert "needs a new link" in ann.post(f"{CAT}/remove").text
    assert not any(map(contest.works, known)) and status_of(contest, invitation) == 403
    assert cat.post("/team/join", form).status_code == 403
    assert ann.post(f"{ANN}/remove").status_code == 409  # Bob could not sign in.

    bobs = token_in(ann.post(f"{BOB}/link").text)
    anns, invitation = ann.token, ann.invitation
    ann.post(f"{ANN}/remove")
    assert contest.works(bobs) and not contest.works(anns) and status_of(contest, invitation) == 403


@pytest.mark.parametrize("way", ["button", "invite", "promote", "remove"])
def test_what_ends_every_link_of_a_team(scripted, contest, owls, way):
    tokens, invitation, boss = [one.token for one in owls], owls[0].invitation, contest.organiser()
    if way == "button":
        form = boss.form("/organiser/entrants/1", "/organiser/invitations")
        page = boss.post("/organiser/invitations", form).text
        assert "2 earlier links ended" in page
        holder = contest.visitor(token_in(page))
        assert contest.visitor().join(holder.invitation, "Bob").status_code == 200
        assert token_in(boss.post("/organiser/invitations", form).text) == holder.token
    elif way == "remove":
        contest.ladder.accounts.remove(contest.ladder.accounts.with_id(1))
    else:
        flags = ["--organiser"] if way == "promote" else []
        said = scripted.arena("invite", "league.yaml", "owls", "--out", "out", *flags)
        assert "Owls was a team of 2" in said.stderr and contest.works(token_in(said.stdout))
    assert not any(map(contest.works, tokens)) and status_of(contest, invitation) == 403


def test_a_renamed_team_goes_by_its_new_name(contest, owls):
    boss = contest.organiser()
    boss.post("/organiser/entrants/1/rename", name="Larks")
    assert "Join Larks" in contest.visitor().read(f"/join?token={owls[0].invitation}")
    assert [contest.api(name).status_code for name in ("1arks", "Owls")] == [409, 409]
    token = token_in(boss.post("/organiser/invitations", names="larks", replace="1").text)
    assert contest.ladder.accounts.with_token(token).id == 1


def test_when_a_team_cannot_grow(scripted, contest, owls):
    ann, bob = owls
    invitation = ann.invitation
    scripted.write("class.csv", "name,group\nJo,Red\nKim,Red\n")
    contest.configure(roster="class.csv", groups=True)
    [grant] = contest.ladder.accounts.invite(["Jo"], is_organiser=False)
    assert contest.visitor(grant.token).invitation is None and ann.invitation == invitation
    for keys in ({"closes": "2001-01-01 12:00"}, {"closes": None, "signup": None}):
        contest.configure(**keys)
        assert ann.invitation is None and status_of(contest, invitation) == 403
        assert "Ann Ames" in bob.read("/me")


def test_the_released_accounts_keep_their_links_and_can_become_teams(space):
    unpack(space, "ladder")
    file = space.folder / "ladder/league.yaml"
    file.write_text(file.read_text() + "\nsignup: open\nteam_size: 2\n")
    ladder = Ladder(file, file.parent / "out")
    teams, tokens = Teams(ladder.database), expected_of("ladder")["tokens"]
    entrants = [account for account in ladder.accounts.all() if not account.is_organiser]
    for account in entrants:
        teams.join(account, teams.invitation(account.id), "Mate", token := new_token(), 2)
        assert ladder.accounts.with_token(token) == account
        assert [member.name for member in teams.members(account)] == [account.name, "Mate"]
    assert entrants and {
        name: ladder.accounts.with_token(tokens[name]).name for name in tokens
    } == {name: name for name in tokens}


def test_a_team_that_is_founded_after_a_rename_gives_its_founder_the_new_name(contest):
    ann = contest.visitor(contest.ladder.accounts.invite(["Rude"], is_organiser=False)[0].token)
    [account] = contest.ladder.accounts.all()
    contest.organiser().post(f"/organiser/entrants/{account.id}/rename", name="Polite")
    assert contest.visitor().join(ann.invitation, "polite").status_code == 409
    contest.visitor().join(ann.invitation, "Bob")
    members = Teams(contest.ladder.database).members(account)
    assert [member.name for member in members] == ["Polite", "Bob"]
