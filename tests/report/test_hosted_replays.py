"""A hosted game's replay is what it showed and attached, and its own page runs in a sandbox."""

import json
import sys

import pytest

from arena.commands.replay import narrate
from arena.common.errors import ArenaError
from arena.games.hooks import Hooks, ViewerPage
from arena.report import replay_files
from arena.report.feedback import write_feedback
from arena.report.replay_page import write_replay
from arena.report.site import write_report
from arena.results.public_store import PublicStore
from arena.results.standings import LeagueResults
from arena.results.visibility import Visibility
from arena.store.reader import Store
from tests.report.hosted import CONTAINED, GAME, PROBE
from tests.scripted import ScriptedWorkspace


def play(space, other="hello", game=GAME, file="chat.py", **keys):
    bots = [space.bot("probe", f"move = {PROBE!r}"), space.bot("other", f"move = {other!r}")]
    space.write(file, game)
    return space.play(bots, game=file.removesuffix("game.py"), rounds=1, **keys)


def replay_page(played):
    with Store(played.out) as store:
        return next(write_report(LeagueResults(store)).parent.glob("report/*/replay.html"))


def single_page(played):
    with Store(played.out) as store:
        write_replay(store, store.find_game(played.games[0]["id"]), played.out / "one.html")
    return played.out / "one.html"


def feedback_page(played):
    with Store(played.out) as store:
        return write_feedback(store, played.out / "feedback")[0]


@pytest.fixture(scope="module")
def chat(tmp_path_factory):
    return play(ScriptedWorkspace(tmp_path_factory.mktemp("chat")))


@pytest.mark.parametrize("write", [replay_page, single_page, feedback_page])
def test_a_bots_script_runs_only_in_the_frame_and_a_file_downloads_whole(tab, chat, write):
    tab.goto(write(chat).as_uri())
    assert tab.frame_locator("iframe").locator("#probe").inner_text() == CONTAINED
    assert tab.locator("#probe").count() == 0
    with tab.expect_download() as download:
        tab.get_by_text("Download chat.html").click()
    assert download.value.suggested_filename == "chat.html.txt"
    assert PROBE in download.value.path().read_text()
    for file in filter(lambda file: file.suffix in (".html", ".svg"), chat.out.rglob("*")):
        assert "<p id=probe>" not in file.read_text()


def test_text_and_drawings_mix_and_each_position_has_an_address(tab, chat):
    tab.goto(single_page(chat).as_uri())
    assert tab.inner_text("#text") == "Nobody has spoken."
    tab.click("#next")
    assert tab.is_visible("#picture") and not tab.is_visible("#text")
    assert tab.locator("#moves [aria-current]").count() == 2
    tab.click("#next")
    address = tab.evaluate("currentAddress()")
    tab.goto("about:blank")
    tab.goto(single_page(chat).as_uri() + address)
    assert tab.inner_text("#text") == "Both have spoken." and not tab.is_visible("#picture")


def test_a_game_with_no_moves_and_no_positions_has_a_replay(tab, scripted, trusted_games):
    silent = GAME[: GAME.index("        host.show")] + "        return Outcome.win(0, 2, 'told')"
    tab.goto(single_page(play(scripted, game=silent)).as_uri())
    assert "won (told)" in tab.inner_text("#result")
    assert not any(map(tab.is_visible, ("#controls", "#text", "#picture", "#own-page", "#notes")))


def test_an_engines_viewer_is_in_a_report_once_and_files_stop_at_the_limit(tab, chat, monkeypatch):
    def viewer_page(hooks, files):
        start = "<p id=said></p><script>said.textContent = "
        return ViewerPage(start, f"{len(json.loads(files['chat.json']))}", "</script>")

    monkeypatch.setattr(Hooks, "viewer_page", viewer_page)
    monkeypatch.setattr(replay_files, "MAX_ATTACHED", 150_000)
    tab.goto(replay_page(chat).as_uri())
    assert tab.frame_locator("iframe").locator("#said").inner_text() == "2"
    tab.select_option("#page-choice", "chat.html")
    tab.frame_locator("iframe").get_by_role("heading", name="Chat").wait_for()
    tab.click("#siblings a")
    tab.get_by_text("no room here").wait_for()
    assert tab.locator("iframe").count() == 0 and tab.locator("#moves li").count() == 2


def test_a_replay_needs_none_of_the_games_code(chat, monkeypatch):
    def load_game(spec):
        raise ArenaError("it is not installed")

    for module in ("hosted_playback", "game_facts", "visibility"):
        monkeypatch.setattr(f"arena.results.{module}.load_game", load_game)
    assert "Both have spoken." in replay_page(chat).with_name("replays-0.js").read_text()


@pytest.mark.parametrize(
    ("keys", "starts_bots", "is_shown"),
    [
        ({"anonymous": True}, False, True),
        ({"other": "rude"}, True, True),
        ({"other": "rude", "publish_logs": False}, False, False),
        ({"anonymous": True}, True, False),
        ({"file": "chat/game.py"}, False, False),
    ],
)
def test_files_are_withheld_if_they_may_hold_what_is_not_published(
    scripted, trusted_games, monkeypatch, keys, starts_bots, is_shown
):
    scripted.write("chat/private/words.txt", "secret")
    played = play(scripted, **keys)
    monkeypatch.setattr(Hooks, "keeps_clocks", starts_bots)
    with Store(played.out) as store:
        public = PublicStore(store)
        attached = public.with_attachments(public.find_game(played.games[0]["id"])).attached
    files = {"chat.html", "chat.json"} if is_shown else set()
    assert (set(attached.packed), not attached.withheld) == ({".positions", *files}, is_shown)


@pytest.mark.parametrize(
    ("own", "is_private", "is_shown"),
    [((), False, False), (["probe"], False, True), (["probe"], True, False)],
)
def test_those_who_played_get_a_referees_files_unless_their_rival_is_unnamed(
    chat, monkeypatch, own, is_private, is_shown
):
    monkeypatch.setattr(Hooks, "keeps_clocks", True)
    with Store(chat.out) as store:
        stored = store.with_attachments(store.find_game(chat.games[0]["id"]))
        visibility = Visibility(store.manifest()._replace(publish_logs=False), private=is_private)
    assert bool(visibility.attached(stored, own).file_names) == is_shown


def test_the_terminal_tells_the_game(chat):
    with Store(chat.out) as store:
        stored = store.with_attachments(store.find_game(chat.games[0]["id"]))
    brief, full = ("\n".join(narrate(stored, every_position=every)) for every in (False, True))
    assert brief.index("Nobody has") < brief.index("   2. Seat 1") < brief.index("Both have")
    assert "chat.html, chat.json" in brief
    assert (PROBE in brief, "A drawing" in brief) == (False, False)
    assert (PROBE in full, "A drawing" in full) == (True, True)


def test_the_command_gives_a_file_and_a_transcript_that_repeats_a_crash(space, trusted_games):
    bots = [space.bot("fine", start="legal = ['hi']"), space.bot("faulty", start="legal = []")]
    attaching = GAME.replace('host.show("Nobody has spoken.")', 'host.attach("raw", b"\\xff\\0")')
    game = space.play(bots, game=space.write("chat.py", attaching), rounds=1).games[0]
    replay, seat = ("replay", "out", game["id"]), game["fault"]["seat"]
    sent = space.arena(*replay, "--transcript", str(seat)).stdout
    assert "IndexError" in space.run(sys.executable, "faulty.py", input=sent, status=1).stderr
    refusal = space.arena(*replay, "--transcript", str(1 - seat), status=2).stderr
    assert f"made a fault, which here is seat {seat}" in refusal
    assert space.arena(*replay, "--file", "raw", encoding="latin-1").stdout == "\xff\0"
    assert "it has raw" in space.arena(*replay, "--file", ".positions", status=2).stderr
