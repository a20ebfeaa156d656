"""A replay tells a game as its players would, on its page and in the terminal alike."""

import re
from urllib.parse import unquote

import pytest

from arena.commands.replay import narrate
from arena.report.feedback import write_feedback
from arena.report.replay_page import write_replay
from arena.store.reader import Store
from tests.report.conftest import publish

pytestmark = pytest.mark.usefixtures("trusted_games")


def first_game(played, first_bot):
    return next(game for game in played.games if game["bots"][0] == first_bot)


def told(played, first_bot):
    """Return what `arena replay` prints of a game, with single blanks between the words."""
    with Store(played.out) as store:
        stored = store.find_game(first_game(played, first_bot)["id"])
        return " ".join(" ".join(narrate(stored, every_position=False)).split())


def open_page(tab, played, first_bot):
    with Store(played.out) as store:
        stored = store.find_game(first_game(played, first_bot)["id"])
        write_replay(store, stored, page := played.out / "one.html")
    tab.goto(page.as_uri())


def test_noise_is_not_told_as_the_bots_choice(scripted, tab):
    bots = [scripted.bot(name, go="move = 'c'") for name in ("kind", "other")]
    played = scripted.play(bots, game="prisoners-dilemma", rules={"turns": 3, "noise": 1.0})
    truth = "chooses to cooperate, but noise makes it defect"
    text = told(played, "kind")
    assert text.count(truth) == 6 and f"turn 3: {truth}" in text and "defects" not in text
    assert "A draw on points." in text
    open_page(tab, played, "kind")
    assert "Points: 3 for kind (Seat 0), 3 for other (Seat 1)." in tab.inner_text("#result")
    tab.keyboard.press("ArrowRight")
    assert tab.inner_text("#status").count(truth) == 2
    tab.get_by_label("Seen by").select_option(index=1)
    assert f"kind (Seat 0) {truth}; other (Seat 1) defects." in tab.inner_text("#status")


@pytest.mark.parametrize(
    ("route", "crash"),
    [
        ("nnnnnnn", "north and crashes into the edge"),
        ("ns", "south and crashes into its own wall"),
    ],
)
def test_light_cycles_say_who_crashed_and_into_what(scripted, route, crash):
    careful = "move = next(iter(state.exits(state.heads[seat])))"
    bots = [scripted.bot("rash", go=f"move = '{route}'[turn - 1]"), scripted.bot("safe", careful)]
    played = scripted.play(bots, game="light-cycles", rules={"obstacles": 0, "size": 9}, rounds=1)
    text = told(played, "rash")
    assert f"goes {crash}" in text and text.count("crashes") == 1
    assert "safe (Orange) won when Blue crashed." in text


def test_riders_that_meet_crash_into_each_other(scripted):
    # On the smallest grid the riders start at 1,1 and 5,5, and these routes meet in the middle.
    bots = [scripted.bot(name, go="move = ('eess', 'wwnn')[seat][turn - 1]") for name in "ab"]
    played = scripted.play(bots, game="light-cycles", rules={"obstacles": 0, "size": 7}, rounds=1)
    text = told(played, "a")
    assert "turn 4: goes south and crashes into Orange" in text
    assert "A draw when Blue and Orange crashed in the same turn." in text


def play_chess(scripted, whites_scores, **keys):
    """Play games in which both bots give these evaluations, move by move, from White's side."""
    pytest.importorskip("chess", reason="needs the chess extra")
    code = f"""
        move = ("e2e4 g1f3 f1c4 d2d3", "e7e5 b8c6 g8f6 f8c5")[seat].split()[turn - 1]
        score = {whites_scores}[turn - 1] * (-1 if seat else 1)
        info = f"depth 12 score cp {{score}} nodes 3456 pv {{move}}"
    """
    bots = [scripted.bot(name, go=code) for name in ("fish 1", "fish 8")]
    return scripted.play(bots, game="chess", openings=0, rounds=1, **keys)


def test_chess_counts_moves_and_gives_evaluations_swings_and_its_pgn(scripted, tab):
    resign = {"resign": {"score": 600, "moves": 2}}
    played = play_chess(scripted, [20, 30, 900, 1500], adjudicate=resign)
    swing = "Big swing towards White: from +0.30 to +9.00."
    outcome = (
        "fish 1 (White) won by adjudication:"
        " both bots rated it at least 6.00 pawns ahead for 2 moves in a row."
    )
    text = told(played, "fish 1")
    assert "2... Nc6; +0.30; depth 12" in text and "3. Bc4; +9.00" in text
    assert text.count("Big swing") == text.count(swing) == 2
    assert text.index(outcome) < text.index("1. e4")
    assert text.endswith(f"{outcome} Result (adjudication): fish 1 = 1, fish 8 = 0")

    open_page(tab, played, "fish 1")
    assert tab.inner_text("#result").strip() == outcome
    tab.locator("#moves li", has_text="Nf6").click()
    status = f"Move 3 of 4: fish 8 (Black) plays Nf6. +9.00, depth 12 {swing}"
    assert tab.inner_text("#status").strip() == status
    assert tab.locator("#graph circle").count() == 2 and "nodes" not in tab.inner_text("#player")
    tab.get_by_label("Show the engines' own").check()
    assert "nodes 3456" in tab.inner_text("#status")
    id = first_game(played, "fish 1")["id"]
    assert tab.get_by_role("link", name=id).get_attribute("href") == f"#game={id}"
    pgn = unquote(tab.get_by_role("link", name="Download PGN").get_attribute("href"))
    assert f'[GameId "{id}"]' in pgn and "4. d3" in pgn


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        ({"max_moves": 3}, "the game reached the limit of 3 moves a side"),
        (
            {"draw": {"score": 10, "moves": 2, "after": 3}, "max_moves": 4},
            "both bots rated the game within 0.10 pawns of level for 2 moves in a row",
        ),
    ],
)
def test_an_adjudicated_draw_gives_its_reason(scripted, rule, reason):
    played = play_chess(scripted, [0, 5, 0, 0], adjudicate=rule)
    assert f"A draw by adjudication: {reason}." in told(played, "fish 1")


def test_go_gives_its_margin_and_an_sgf_that_names_nobody_else(scripted):
    code = "move = 'c3' if turn == 1 and seat == 0 else 'pass'"
    bots = [scripted.bot(name, go=code) for name in ("amber-person", "other-person")]
    played = scripted.play(bots, game="go", rules={"size": 5}, openings=0, rounds=1)
    text = told(played, "amber-person")
    assert "amber-person (Black) won by 17.5 points." in text
    with Store(played.out) as store:
        page = write_feedback(store, scripted.folder / "pages")[0].read_text()
    assert "PW[amber-person]RE[B+17.5]" in page and "other-person" not in page


def test_a_team_is_told_as_one_side(scripted, tab):
    open_page(tab, scripted.play(scripted.plain_bots(2), game=scripted.example("teams")), "bot0")
    side = r"\d for bot\d \(Seat \d and Seat \d\)"
    assert re.search(rf"Points: {side}, {side}\.$", tab.inner_text("#result"))


def test_the_arrow_keys_step_whatever_was_clicked_last(scripted, tab):
    played = scripted.play(scripted.plain_bots(2), game="prime-rummy", rounds=4)
    with Store(played.out) as store:
        pages = write_feedback(store, scripted.folder / "pages")
    publish(tab, played.out)
    for page in (next(played.out.glob("report/*/replay.html")), pages[0]):
        tab.goto(page.as_uri())
        for part in ("picture", "status", "permalink", "link", "scrub", "viewer", "title"):
            tab.locator("#first").click()
            if part == "link":
                tab.locator("#permalink").click()
            tab.locator(f"#{part}").focus() if part == "viewer" else tab.locator(f"#{part}").click()
            before = int(tab.input_value("#scrub"))
            tab.keyboard.press("ArrowRight")
            assert int(tab.input_value("#scrub")) == before + 1, part


def test_pages_say_why_a_game_with_luck_of_its_own_has_no_replay(scripted, tab):
    game = scripted.example(
        "turns",
        *("from arena.games", "import random\nfrom arena.games"),
        *("self.stones -= int(move)", "self.stones = max(0, self.stones - random.randint(1, 9))"),
    )
    played = scripted.play(scripted.plain_bots(2), game=game, openings=0, rules={"pile": 60})
    publish(tab, played.out)
    with Store(played.out) as store:
        pages = write_feedback(store, scripted.folder / "pages")
    for page in (pages[0], *played.out.glob("report/*/games.html")):
        assert "this game cannot be replayed: Pile.apply()" in page.read_text()
    tab.goto(next(played.out.glob("report/*/replay.html")).as_uri())
    assert "this game cannot be replayed: Pile.apply()" in tab.inner_text("#missing")
