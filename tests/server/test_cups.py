"""A ladder plays a cup once, with the entries of its time, and then leaves it alone."""

import io
import re
import shutil
import sqlite3
from contextlib import closing, nullcontext
from datetime import UTC, datetime
from time import time
from unittest.mock import Mock, patch

import pytest

from arena.commands.check import CheckResult
from arena.commands.freeze import write_frozen
from arena.commands.import_class import import_class
from arena.commands.run import dry_run
from arena.commands.submit import submit
from arena.common.observer import Observer
from arena.records.bots import BotSource
from arena.report.feedback import feedback_pages
from arena.results.grades import grades_of
from arena.results.standings import LeagueResults
from arena.runner.runner import Runner
from arena.server.ladder import Ladder
from arena.server.main_loop import MainLoop
from arena.server.publisher import Publisher
from arena.server.verdicts import check
from arena.server.web.app import make_app
from arena.store.reader import Store
from tests.scripted import ScriptedPool
from tests.server.site import Site
from tests.support import script, wait_until

HOUR = 3600
AT = int(time()) - HOUR
OPEN = {"name": "Open"}


def moment(seconds):
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%d %H:%M:%S +00:00")


def cup(at=AT, **keys):
    return {"name": "Cup", "format": "knockout", "at": moment(at)} | keys


class ScriptedLadder:
    """This is a ladder's runner and checker, which take their steps when a test says so."""

    def __init__(self, space):
        self.space, self.out = space, space.folder / "out"
        self.site = Site(space, sandbox=False, divisions=[OPEN])
        self.configure = self.site.configure
        self.ladder = Ladder(space.folder / "league.yaml", self.out)
        self.checked_in = []  # The divisions of every check so far.
        self.terminal = Mock(Observer)
        self.runner = Runner(self.out, ScriptedPool(1, space.folder), Observer())
        self.store = self.runner.store
        self.restart()

    def restart(self):
        self.loop = MainLoop(self.ladder, self.runner, Mock(), None, self.terminal, Mock())

    def settle(self):
        """Play until nothing is left to do."""
        for _ in range(200):
            self.loop._step()
            watch, trials = self.loop._watch, self.loop._trials
            is_read = watch._state() == watch._last_state and watch._read_again_at == float("inf")
            if is_read and not trials.are_awaited:
                return
        pytest.fail("the ladder does not settle")

    def queue(self, name, text, began):
        accounts = self.ladder.accounts
        if name not in [account.name for account in accounts.all()]:
            accounts.invite([name], is_organiser=False)
        account = next(account for account in accounts.all() if account.name == name)
        contents = io.BytesIO(f"# {text}".encode())
        return self.ladder.uploads.add(account, "bot.py", contents, None, 50, began)

    def check(self, upload):
        """Check an upload, and return its version."""
        check(self.ladder, upload)
        upload = self.ladder.uploads.with_id(upload.id)
        assert upload.status == "accepted", upload.reason
        return upload.versions

    def upload(self, name, text, began=None):
        return self.check(self.queue(name, text, began))

    def division(self, name="Cup"):
        return next(one for one in self.store.manifest().divisions if one.name == name)

    def versions(self, division="Cup"):
        return {bot.name: bot.version for bot in self.division(division).playing}

    def games(self, division="Cup"):
        return [game for game in self.space.export() if game["division"] == division]

    def page(self):
        """Return the text of the standings page."""
        with Store(self.out) as store:
            Publisher(self.ladder, store).publish_edition()
        html = (self.ladder.published / "pages/index.html").read_text()
        return " ".join(re.sub("<.*?>", "", html).split())

    @property
    def warnings(self):
        return "\n".join(call.args[0] for call in self.terminal.warn.call_args_list)


@pytest.fixture
def ladder(scripted, monkeypatch, trusted_games):
    def open_pool(hosting, out, copies, *_):
        return ScriptedPool(2, copies.folder)

    def examine_all(bot, all_terms, *_):
        ladder.checked_in += [terms.division for terms in all_terms]
        return [CheckResult(terms=terms, problem=None) for terms in all_terms]

    monkeypatch.setattr("arena.server.main_loop.open_pool", open_pool)
    monkeypatch.setattr("arena.commands.submit.open_starter", lambda *_: nullcontext())
    monkeypatch.setattr("arena.commands.submit.examine_all", examine_all)
    # A hash of each entry's code takes a process, and only the grades need it.
    monkeypatch.setattr("arena.runner.code_hashes._limited_hash", lambda _: "")
    monkeypatch.setattr("arena.report.division.DivisionReport.pages", lambda *_: {})
    ladder = ScriptedLadder(scripted)
    with closing(ladder.runner):
        yield ladder
        ladder.loop._trials.close()


def submit_as(ladder, name, text):
    source = BotSource(name=name, path=ladder.space.folder / ladder.space.bot("own", f"# {text}"))
    return submit(source, ladder.ladder.file, name, None, Observer()).versions[0]


def test_a_cup_has_the_entries_of_its_time_whatever_is_entered_first(ladder):
    expected = {"Ann": ladder.upload("Ann", "in time", AT - 9), "Sub": submit_as(ladder, "Sub", 1)}
    ladder.upload("Bob", "old", AT - 9)
    ladder.configure(divisions=[OPEN, cup()])
    in_time = ladder.queue("Bob", "just in time", AT - 1)
    later = {
        "Sub": submit_as(ladder, "Sub", 2),
        "Ann": ladder.upload("Ann", "too late", AT + 1),
        "Cat": ladder.upload("Cat", "too late", AT + 1),
    }
    ladder.settle()
    assert ladder.division().waits_for and ladder.games("Open")
    assert "This cup is about to be played" in ladder.page()
    expected["Bob"] = ladder.check(in_time)
    ladder.settle()
    assert ladder.versions().items() >= expected.items() and "Cat" not in ladder.versions()
    assert ladder.versions("Open").items() >= later.items()
    assert re.search("was played, with the entries .* is the winner of Cup", ladder.page())


def test_an_import_while_the_server_is_down_is_too_late_for_a_cup(ladder):
    in_time = submit_as(ladder, "Ann", "in time")
    ladder.configure(divisions=[OPEN, cup()])
    ladder.space.bot("download/Ann/bot", "# too late")
    import_class(ladder.space.folder / "download", ladder.ladder.file, None)
    ladder.settle()
    assert ladder.versions()["Ann"] == in_time != ladder.versions("Open")["Ann"]


def test_a_time_that_is_written_afterwards_takes_back_later_uploads(ladder):
    in_time = ladder.upload("Ann", "in time", AT - 9)
    ladder.upload("Ann", "too late")
    ladder.upload("Bob", "too late")
    ladder.configure(divisions=[OPEN, cup()])
    ladder.settle()
    assert ladder.versions()["Ann"] == in_time and "Bob" not in ladder.versions()


@pytest.mark.parametrize("source", [{}, {"format": "adaptive", "games": 12}])
def test_seeds_come_from_the_games_of_the_cups_own_entries(ladder, source):
    ladder.site.bots = [{"path": bot, "qualifies": False} for bot in ladder.site.bots]
    ladder.configure(divisions=[OPEN | source, cup(**{"from": {"Open": 2}})])
    then = {name: ladder.upload(name, name, AT - 1) for name in ("Ann", "Bob")}
    ladder.upload("Cat", "It loses every game.\nfail('crash')", AT - 1)
    for name in ("Ann", "Cat"):
        ladder.upload(name, f"later {name}")
    ladder.settle()
    assert ladder.versions() == then and ladder.games()
    played = {bot for t in ladder.store.tables(ladder.division("Open").context) for bot in t.bots}
    assert played >= set(ladder.division().playing)
    assert "stop counting" not in ladder.warnings


def test_going_back_in_an_adaptive_division_is_no_loss_to_tell_of(ladder):
    ladder.configure(divisions=[OPEN | {"format": "adaptive", "games": 12}])
    for name, text in (("Bob", "only"), ("Ann", "first"), ("Ann", "second"), ("Ann", "first")):
        ladder.upload(name, text)
        ladder.settle()
    assert "stop counting" not in ladder.warnings


def test_a_source_that_never_finishes_still_seeds_a_cup(ladder, monkeypatch):
    monkeypatch.setattr("arena.server.main_loop._SECONDS_BETWEEN_LOOKS_AT_CUPS", 0)
    monkeypatch.setattr("arena.runner.ladder._SECONDS_BETWEEN_NEWS", 0.02)
    for name in ("Ann", "Bob"):
        ladder.upload(name, name, AT - 1)
    ladder.configure(divisions=[OPEN | {"rounds": 100_000}, cup(**{"from": {"Open": 4}})])

    def is_wanted():
        ladder.loop._do_chores()
        return '"played": "' in (ladder.store.fact("cups") or "")

    ladder.loop._is_wanted = is_wanted
    wait_until(lambda: ladder.loop._step() or is_wanted())
    assert {game["stage"] for game in ladder.games()} == {1, 2}


def test_nothing_changes_a_played_cup(ladder):
    ladder.configure(anonymous=True, deals="common")
    for name in ("Ann", "Bob"):
        ladder.upload(name, name, AT - 1)
    divisions = [OPEN, cup(**{"from": {"Open": 4}})]
    final = {"name": "Final", "format": "knockout", "from": {"Cup": 4}}
    ladder.configure(divisions=[*divisions, final])
    ladder.settle()
    played, games = ladder.division(), ladder.games()
    assert games

    def require_same():
        ladder.settle()
        assert (ladder.division(), ladder.games()) == (played, games)
        assert "Cup:" not in ladder.warnings

    ladder.checked_in.clear()
    newer = ladder.upload("Ann", "newer")
    assert "Cup" not in ladder.checked_in
    ladder.ladder.withdraw("Bob")
    ladder.ladder.accounts.remove(ladder.ladder.accounts.all()[1])
    ladder.space.bot("bot0", "# edited")
    ladder.configure(rules={"size": 5}, time="2s")
    require_same()
    assert "Bob" not in ladder.page()
    ladder.configure(closes=moment(AT))
    require_same()
    assert ladder.store.finality().is_frozen
    assert ladder.versions("Final").keys() == {"Ann", "bot0", "bot1"}
    assert ladder.versions("Final")["Ann"] == newer
    late = ladder.upload("Ann", "late")
    ladder.restart()
    require_same()
    assert ladder.versions("Final")["Ann"] == late
    write_frozen(ladder.store, Observer(), frozen=False)
    require_same()

    ladder.runner.close()
    said = dry_run(ladder.ladder.file, ladder.out, Observer(), redo=["Ann"], keep=[])
    assert "Cup: this cup has been played, and stays as it is" in said
    again = ladder.space.play(redo=["Ann"])
    assert [game for game in again.games if game["division"] == "Cup"] == games


def test_an_accident_with_a_played_cup_can_be_undone(ladder):
    ladder.configure(divisions=[OPEN, cup()])
    ladder.settle()
    games = ladder.games()
    ladder.configure(divisions=[OPEN, cup(AT - HOUR)])
    ladder.settle()
    assert ladder.games() == games and ladder.division().at == AT
    for accident in ([], [cup(name="Other")], [cup(AT + 9 * HOUR)]):
        ladder.configure(divisions=[OPEN, *accident])
        ladder.settle()
        assert not ladder.games()
        ladder.configure(divisions=[OPEN, cup()])
        ladder.settle()
        assert ladder.games() == games
    assert "because `at` changed" in ladder.warnings


def test_a_closed_ladder_waits_for_a_later_cup_but_not_for_an_empty_one(ladder):
    empty = cup(name="Empty", bots=[])
    ladder.configure(divisions=[OPEN, empty, cup(AT + 9 * HOUR)], closes=moment(AT - HOUR))
    ladder.settle()
    assert not ladder.store.finality().is_frozen
    assert "has too few bots to be played" in (page := ladder.page())
    assert "This cup will be played on" in page
    ladder.configure(divisions=[OPEN, empty, cup()])
    ladder.settle()
    assert ladder.store.finality().is_frozen and ladder.games()


def test_only_a_ladder_plays_a_cup_as_a_cup(scripted):
    divisions = [OPEN, cup(AT + 9 * HOUR)]
    assert "Cup" in {
        game["division"]
        for game in scripted.play(scripted.plain_bots(2), divisions=divisions).games
    }
    (scripted.folder / "served/ladder").mkdir(parents=True)
    assert "Cup" not in {game["division"] for game in scripted.play(out="served").games}


def test_a_cup_goes_on_after_its_server_is_killed(space):
    divisions = [OPEN | {"rounds": 1}, cup(time() + HOUR, rounds=3, **{"from": {"Open": 3}})]
    site = Site(space, sandbox=False, workers=1, time="60s", divisions=divisions)
    site.invite("Ann")
    site.start()
    # The bot stalls in its third game after a start, for as long as the gate exists.
    gate = space.folder / "gate"
    stall = f"""
        games += word == "game"
        while games == 3 and os.path.exists({str(gate)!r}): time.sleep(0.02)
    """
    site.enter("Ann", script(start="games = 0", line=stall), "first.py")
    site.wait_for_games(6)
    site.wait_for_text("This cup will be played on")
    site.stop()
    gate.touch()
    divisions[1]["at"] = moment(time() + 1)
    site.configure(divisions=divisions)
    site.start()

    def stored():
        with closing(sqlite3.connect(space.folder / "out/results.db")) as database:
            return database.execute("SELECT count(*) FROM games").fetchone()[0]

    def drawn():
        with Store(space.folder / "out") as store:
            return store.manifest().divisions[1]

    wait_until(lambda: stored() > 6)
    site.process.kill()
    site.process.wait()
    before, stored_before = drawn(), stored()
    assert not before.waits_for
    gate.unlink()
    site.start()
    site.enter("Ann", script(start="newer = True"), "second.py")
    site.wait_for_text("is the winner of Cup")
    assert drawn() == before
    games = [game["id"] for game in space.export() if game["division"] == "Cup"]
    assert len(set(games)) == len(games) > stored_before - 6
    page = site.ask("/me", Cookie=site.cookie("Ann")[0]).text
    assert re.search(r"This cup has the entries of .*\s*The bot here is <strong>first.py", page)


def test_the_grades_say_that_a_bot_came_too_late_for_a_cup(ladder):
    ladder.upload("Ann", "too late")
    ladder.configure(divisions=[OPEN, cup()])
    ladder.settle()
    columns, rows = grades_of(LeagueResults(ladder.store))
    problems = [row[columns.index("problem")] for row in rows]
    assert problems == ["", "no bot was entered by the time of this cup"]
    (page,) = feedback_pages(ladder.store, ladder.store.manifest().people)
    assert "No bot was entered by the time of this cup. So" in page and "matched" not in page


def test_held_entries_are_released_after_a_kill_that_followed_their_copy(ladder):
    ladder.upload("Ann", "in time", AT - 1)
    ladder.configure(divisions=[OPEN, cup()])
    kill = patch("arena.server.cup_entries.release", side_effect=KeyboardInterrupt)
    with kill, pytest.raises(KeyboardInterrupt):
        ladder.settle()
    ladder.restart()
    ladder.settle()
    assert "Ann" in ladder.versions()
    assert not list(ladder.ladder.league.submissions.glob(".cups/*/"))


def test_a_later_upload_stands_in_for_one_whose_file_is_gone(ladder):
    ladder.check(in_time := ladder.queue("Ann", "in time", AT - 1))
    later = ladder.upload("Ann", "too late")
    shutil.rmtree(ladder.ladder.uploads.path_of(in_time).parent)
    ladder.configure(divisions=[OPEN, cup()])
    ladder.settle()
    assert ladder.versions()["Ann"] == later


def test_a_played_cup_has_no_say_in_the_rules_page_or_the_kit(ladder, monkeypatch):
    monkeypatch.setattr("arena.server.web.rules.software_for", lambda _: None)
    monkeypatch.setattr("arena.commands.kit.wheel.own_files", dict)

    def play(name, words):
        head = "from arena.games.anirac import Anirac\nclass Mine(Anirac):"
        ladder.space.write(f"{name}/game.py", f"{head}\n    {words!r}\n    name = {name!r}\n")
        ladder.configure(game=f"{name}/", divisions=[OPEN, cup()])
        ladder.restart()
        ladder.settle()
        return make_app(ladder.ladder).test_client()

    play("first", "Old words.")
    assert "New words." in play("first", "New words.").get("/rules").text
    client = play("second", "Other words.")
    assert "Old words." not in client.get("/rules").text
    assert client.get("/kit.zip").status_code == 200
