"""What students, organisers and designers come to a report for, in a browser."""

import sqlite3
from contextlib import closing
from datetime import date

import pytest

from tests.report.conftest import publish

PHONE = {"width": 360, "height": 640}


def bots_row(page, name):
    return page.locator("table.standings").first.locator("tr", has_text=name)


def is_in_view(page, selector):
    box, size = page.locator(selector).first.bounding_box(), page.viewport_size
    fits_across = box["x"] >= 0 and box["x"] + box["width"] <= size["width"]
    return fits_across and box["y"] >= -1 and box["y"] + box["height"] <= size["height"] + 1


def open_first_replay(page):
    page.get_by_text("Games and replays").first.click()
    page.get_by_role("link", name="Replay").first.click()
    page.locator("#player").wait_for()


def test_the_standings_show_certain_breaks_a_legend_a_date_and_downloads(page):
    rows = page.locator("table.standings").first.locator("tbody tr")
    groups = rows.evaluate_all("(rows) => rows.map((row) => row.dataset.group)")
    assert len(set(groups[1:-1])) == 1 and groups[-1] != groups[-2]
    assert bots_row(page, "leaky").locator("td").nth(3).inner_text() == str(len(groups))
    assert "Above next: the chance" in page.locator(".legend").first.inner_text()
    assert str(date.today().year) in page.locator("main time").inner_text()
    assert is_in_view(page, "a[href$='games.csv']")


def test_what_matters_fits_a_phone(page):
    page.set_viewport_size(PHONE)
    page.locator("a.fault").scroll_into_view_if_needed()
    assert (
        is_in_view(page, "a.fault")
        and page.evaluate("document.querySelector('.scroll').scrollLeft") == 0
    )
    bots_row(page, "loud").locator("a[href*=lost]").click()
    assert is_in_view(page, "#games tbody td:nth-child(2)")
    page.get_by_role("link", name="Replay").first.click()
    page.get_by_label("Next move").click()
    assert is_in_view(page, "#picture") and is_in_view(page, "#next")


def test_the_head_to_head_map_is_one_tab_stop_with_arrow_keys(page):
    heat = page.locator("table.heat").first
    heat.locator("a").first.focus()
    page.keyboard.press("ArrowDown")
    assert page.evaluate("document.activeElement.closest('tr').rowIndex") == 3
    assert heat.locator("[tabindex='0']").count() == 1
    page.keyboard.press("Tab")
    assert not page.evaluate("Boolean(document.activeElement.closest('.heat'))")


def test_a_fault_is_two_clicks_away_and_opens_where_it_happened(page):
    bots_row(page, "leaky").get_by_role("link").first.click()
    assert page.locator("h2").first.inner_text() == "Faults"
    assert "0 in play" in page.inner_text("#losses")
    page.get_by_text("Replay, at the fault").first.click()
    page.locator("#status", has_text="after a fault by leaky").wait_for()


def test_a_loss_is_two_clicks_away_and_the_list_has_only_losses(page):
    losses = bots_row(page, "loud").locator("a[href*=lost]")
    count = int(losses.inner_text())
    losses.click()
    page.locator("#games tbody tr").first.wait_for()
    assert page.locator("#games tbody strong").all_inner_texts() == ["Lost"] * count
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")  # The skip link.
    assert page.locator("#games tbody tr").count() == count and "result=lost" in page.url
    page.locator("#against").select_option(label="loud")
    page.get_by_text("0 listed", exact=True).wait_for()


def test_back_returns_to_the_same_place_in_a_long_list(tab, scripted):
    publish(tab, scripted.play(scripted.plain_bots(2), rounds=150).out)
    tab.get_by_text("Games and replays").click()
    tab.get_by_text("Show more").click()
    tab.get_by_role("link", name="Replay").nth(250).click()
    tab.locator("#player").wait_for()
    tab.go_back()
    tab.locator("#games tbody tr").nth(250).wait_for()
    assert is_in_view(tab, "#games tbody tr:nth-child(251) a")


def test_a_replay_says_what_happened_in_plain_words_and_spares_the_address_bar(page):
    open_first_replay(page)
    title = page.inner_text("#title")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.keyboard.press("ArrowRight")
    assert "no bot chose it" in page.inner_text("#status") and page.inner_text("#title") == title
    page.get_by_text("Link to this move").click()
    assert page.locator("#link").is_visible() and page.input_value("#link").endswith("&move=1")
    changes = page.evaluate(
        """() => { let changes = 0; history.replaceState = () => changes++;
        for (let n = 0; n < 200; n++) document.getElementById(n % 2 ? 'next' : 'back').click();
        return new Promise((done) => setTimeout(() => done(changes), 900)); }"""
    )
    assert changes == 1


def test_a_failed_download_is_not_called_a_missing_game(tab, scripted):
    publish(tab, out := scripted.play(scripted.plain_bots(2)).out)
    next(out.glob("report/*/replays-0.js")).unlink()
    tab.goto(next(out.glob("report/*/replay.html")).as_uri())
    tab.locator("#missing", has_text="could not be downloaded").wait_for()
    tab.trouble.clear()


def test_late_moves_are_counted_and_unpublished_logs_stay_out(tab, scripted):
    late = scripted.bot("late", go="info = 'whisper'; turn > 2 and fail('timeout')")
    publish(tab, scripted.play([late, scripted.bot("plain")], publish_logs=False).out)
    bots_row(tab, "late").get_by_role("link").first.click()
    assert "It was late 4 times. Its other moves" in tab.inner_text("#times")
    assert "does not publish" in tab.inner_text("#faults")
    tab.get_by_text("Replay, at the fault").first.click()
    tab.locator("#player").wait_for()
    assert "whisper" not in tab.content()


def test_a_partial_adaptive_division_says_so(tab, scripted):
    out = scripted.play(scripted.plain_bots(6), format="adaptive", games=8).out
    with closing(sqlite3.connect(out / "results.db")) as database, database:
        database.execute("DELETE FROM games WHERE id = (SELECT max(id) FROM games)")
    publish(tab, out)
    assert "Partial results" in tab.inner_text("main") and "adaptive" in tab.inner_text("main")
    assert "23 of 24 games" in tab.inner_text("main")
    tab.locator("table.heat a").first.click()
    tab.get_by_role("link", name="Replay").first.wait_for()


def test_a_drawn_hand_is_called_a_draw(tab, scripted):
    bots = [scripted.bot(name, go="move = legal[0]") for name in ("one", "other")]
    publish(tab, scripted.play(bots, game="prime-rummy").out)
    open_first_replay(tab)
    tab.keyboard.press("End")
    assert "A draw when the stock ran out" in tab.inner_text("#status")


def test_a_hidden_openspiel_game_names_its_sides_and_moves_and_keeps_secrets(tab, scripted):
    pytest.importorskip("pyspiel", reason="needs the openspiel extra")
    publish(tab, scripted.play(scripted.plain_bots(2), game="openspiel:phantom_ttt").out)
    open_first_replay(tab)
    tab.keyboard.press("ArrowRight")
    assert "Seat 0 (x)" in tab.inner_text("#sides") and "plays x(" in tab.inner_text("#status")
    assert (
        tab.inner_text("#text mark") == "x" and tab.locator("#text").bounding_box()["height"] > 150
    )
    tab.get_by_label("Seen by").select_option(index=2)
    assert "a hidden move" in tab.inner_text("#status") and "x" not in tab.inner_text("#text")


def test_the_balance_page_gives_verdicts_and_no_meaningless_figure(tab, scripted):
    bots = [scripted.bot(name, go="move = legal[0]") for name in ("one", "other")]
    variants = {"Plain": {}, "Ko": {"ko": True}, "Swap": {"swap": True}}
    divisions = [{"name": name, "rules": {"size": 4} | rules} for name, rules in variants.items()]
    publish(tab, scripted.play(bots, divisions=divisions, rounds=25).out)
    tab.get_by_role("link", name="Balance").click()
    plain, ko, swap = tab.locator(".verdicts li").all_inner_texts()
    assert "where 50% is even" in plain and "Against Plain" in ko and "cannot tell" in swap
    text = tab.inner_text("table.balance")
    assert "one and other" in text and "2 random moves" in text
    assert "play each deal alike" in text and "of the variance" not in text


def test_a_replay_shows_a_turns_moves_together_with_stand_ins_and_points(tab, scripted):
    bots = [scripted.bot("frail", go="turn == 2 and fail('crash')"), scripted.bot("sound")]
    publish(tab, scripted.play(bots, game="prisoners-dilemma", rules={"turns": 5}).out)
    assert "Points" in tab.inner_text("table.standings thead") and "mean points" in tab.inner_text(
        "main"
    )
    bots_row(tab, "frail").locator("a.fault").click()
    tab.get_by_text("Replay, at the fault").first.click()
    tab.locator("#status", has_text="Turn 1 of 5").wait_for()
    tab.keyboard.press("ArrowRight")
    assert "a stand-in for frail" in tab.inner_text("#status")
    assert "0 for frail" in tab.inner_text("#result")
    assert tab.locator("#moves [aria-current]").count() == 2


def test_a_replay_shows_the_dice(tab, scripted):
    publish(tab, scripted.play(scripted.plain_bots(2), game=scripted.example("dice")).out)
    open_first_replay(tab)
    tab.keyboard.press("ArrowRight")
    assert "Chance gives" in tab.inner_text("#status")
