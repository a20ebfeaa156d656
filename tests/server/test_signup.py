"""These tests sign up, on the page and through the API, and run into the rates."""

import re
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from arena.records.history import Finality
from arena.server import rates
from arena.server.accounts import new_token
from arena.server.names import NameTaken
from arena.server.rates import Meter, Rate, source_of
from arena.server.signup import SignUpClosed, sign_up
from tests.server.signups import Contest, token_in


@pytest.fixture
def contest(scripted):
    return Contest(scripted)


def test_the_api_and_each_cause_of_a_refusal(contest, monkeypatch):
    contest.configure(signup={"code": "Blue Otter"}, max_entrants=2)
    contest.organiser()  # An organiser takes no place.
    made = contest.api("  李 明 ", code=" blueOTTER\n")
    token = made.json["token"]
    link = f"http://localhost/join?token={token}"
    assert (made.status_code, made.json) == (201, {"name": "李 明", "token": token, "link": link})
    assert contest.works(token) and "Set-Cookie" not in made.headers

    for code in (None, "", "blue", "blue otters", 7, "\ud800"):
        assert contest.api("Old", code=code).status_code == 403  # It learns nothing of the name.
    for name, status in {"李明": 409, "0ld": 409, "bot0": 409, "a/b": 400, "": 400, 7: 400}.items():
        assert contest.api(name, code="blue otter").status_code == status
    for body in ("", "[]", "{", "[" * 4000, '{"name": "A", "code": []}', " " * 5000 + "{}"):
        answer = contest.app.test_client().post(
            "/api/signup", data=body, mimetype="application/json"
        )
        assert answer.status_code == 400 and "name" in answer.json["error"]

    def refusal():
        answer = contest.api("Late", code="blue otter")
        assert answer.status_code == contest.visitor().client.get("/signup").status_code == 403
        return answer.json["error"]

    def links_to_sign_up():
        return ['href="/signup"' in contest.visitor().read(path) for path in ("/join", "/me")]

    assert links_to_sign_up() == [True, True] and 'signup">Sign up' in contest.visitor().read("/")
    assert "signup" not in contest.visitor(token).read("/join")
    assert contest.api("Second", code="blue otter").status_code == 201
    assert "at most 2 entrants" in refusal()
    assert "is full" in contest.visitor().read("/signup")
    assert contest.visitor(token).client.get("/signup").location == "/me"
    contest.configure(max_entrants=None, closes="2001-01-01 12:00")
    assert "has closed" in refusal() and links_to_sign_up() == [False, False]
    contest.configure(closes=None, signup=None)
    assert "takes no sign-ups" in refusal() and links_to_sign_up() == [False, False]
    contest.configure(signup="open")
    monkeypatch.setattr(Finality, "is_frozen", True)
    assert "has closed" in refusal()
    assert contest.names() == ["Boss", "Second", "李 明"] and contest.works(token)


def test_a_second_click_or_a_reload_shows_the_same_link(contest):
    ann, twin = contest.visitor(), contest.visitor()
    form = ann.form("/signup", "/signup") | {"name": "Owls", "member": "Ann <i>"}
    cookie = ann.client.get_cookie(contest.app.config["SESSION_COOKIE_NAME"])
    twin.client.set_cookie(cookie.key, cookie.value)  # The first answer never reaches this one.
    assert ann.post("/signup", form, csrf_token="").status_code == 400
    assert ann.post("/signup", form, form_key="1").status_code == 400
    refused = ann.post("/signup", form, name="Old")
    assert refused.status_code == 409 and 'value="Ann &lt;i&gt;"' in refused.text

    pages = [visitor.post("/signup", form).text for visitor in (ann, ann, twin)]
    token = ann.token
    assert [token_in(page) for page in pages] == [token] * 3 and "Save this link" in pages[0]
    assert ann.post("/signup", form, form_key="0" * 32, name="Other").status_code == 409
    assert ann.token == token and contest.names() == ["Owls"]
    assert token.encode() not in (contest.ladder.folder / "accounts.db").read_bytes()

    contest.ladder.accounts.remove(contest.ladder.accounts.with_token(token))
    assert ann.post("/signup", form, name="Again").status_code == 409 and contest.names() == []
    for visitor in (ann, contest.visitor()):
        assert visitor.client.get("/me/link").status_code == 401


def test_sqlite_settles_a_race_for_a_name_or_for_the_last_place(contest):
    def attempt(name):
        try:
            return sign_up(contest.ladder, name, "", new_token())
        except (NameTaken, SignUpClosed):
            return None

    contest.configure(max_entrants=3)
    with ThreadPoolExecutor(6) as pool:
        assert sum(map(bool, pool.map(attempt, ["Polo", "P0lo", "Po1o", "PoIo", "Pólo"]))) == 1
        assert sum(map(bool, pool.map(attempt, "ABCDEF"))) == 2


def test_rates_hold_back_an_address_but_no_valid_link(contest, monkeypatch):
    monkeypatch.setattr(rates, "SIGN_UPS", rates.SIGN_UPS._replace(each=2, overall=4))
    monkeypatch.setattr(rates, "REFUSED_NAMES", rates.REFUSED_NAMES._replace(each=1))
    addresses = ["2001:db8::1", "2001:db8::2:1", "2001:db8:0:f::", "2001:db8:1::1", "127.0.0.1"]
    answers = [contest.api(*pair) for pair in zip("ABCDEF", [*addresses, "10.0.0.1"], strict=True)]
    assert [answer.status_code for answer in answers] == [201, 201, 429, 201, 201, 429]
    assert "Your address has had 2 sign-ups in 60 minutes" in answers[2].json["error"]
    assert "This site has had 4 sign-ups" in answers[5].json["error"]
    page = contest.visitor().sign_up("G")
    for answer in (answers[2], page):
        assert answer.status_code == 429 and 0 < int(answer.headers["Retry-After"]) <= 3600

    monkeypatch.setattr(rates, "SIGN_UPS", rates.SIGN_UPS._replace(each=99, overall=99))
    assert [contest.api("a", "10.0.0.3").status_code for _ in range(2)] == [409, 429]
    contest.configure(signup={"code": "right"})
    assert {contest.api("H", code="wrong").status_code for _ in range(100)} == {403}
    assert contest.api("H", code="right").status_code == 429
    assert contest.api("H", "10.0.0.2", code="right").status_code == 201

    stranger, token = contest.visitor().client, answers[0].json["token"]
    assert {stranger.get("/join?token=wrong").status_code for _ in range(100)} == {303}
    for answer in (
        stranger.get("/join?token=wrong"),
        stranger.get("/join?token=team-1-wrong"),
        stranger.post("/api/submissions", headers={"Authorization": "Bearer wrong"}),
    ):
        assert answer.status_code == 429 and "Retry-After" in answer.headers
    assert contest.visitor().join(contest.visitor(token).invitation, "Bob").status_code == 200
    without_file = stranger.post("/api/submissions", headers={"Authorization": f"Bearer {token}"})
    assert without_file.status_code == 400
    contest.configure(signup=None)
    assert stranger.get("/join?token=wrong").status_code == 303


def test_a_meter_forgets_old_events_and_stays_small():
    meter = Meter(Rate("tries", minutes=1, each=2, overall=50))
    meter.count("a", 0)
    meter.count("a", 10)
    assert (meter.wait("a", 20).seconds, meter.wait("b", 20), meter.wait("a", 60)) == (
        40,
        None,
        None,
    )
    tracemalloc.start()
    for number in range(10_000):
        meter.wait(str(number), 61)
        meter.count(str(number), 61)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 100_000 and meter.wait("new", 62).is_overall
    assert source_of("::ffff:10.0.0.1") == "10.0.0.1" and source_of("x" * 999) == "unknown"


def test_the_guide_states_every_rate():
    guide = (Path(__file__).parents[2] / "docs/ladder-signup.md").read_text()
    for rate in (value for value in vars(rates).values() if isinstance(value, Rate)):
        row = (
            rf"\| {rate.events}.* \| {rate.minutes} minutes \| {rate.each}\b.* \| {rate.overall:,} "
        )
        assert re.search(row, guide), rate
