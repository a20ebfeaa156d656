"""These tests use a written report in a real browser."""

from tests.report.conftest import HOSTILE

# These are the replay's delays, in milliseconds.
STEP_MS = 600
ADDRESS_MS = 400


def game_in(league, division):
    return next(game for game in league.export() if game["division"] == division)


def follow(link):
    """Click a link, and wait until its page has loaded, so that no request is cut short."""
    with link.page.expect_event("load"):
        link.click()


def open_replay(page, league, game, more=""):
    """Go from the standings to a game's replay. `more` is added to the replay's address."""
    heading = page.get_by_role("heading", name=game["division"], exact=True)
    follow(page.locator("section.card", has=heading).get_by_text("Games and replays"))
    page.locator("#games tbody tr").first.wait_for()
    page.goto(page.url.replace("games.html", f"replay.html#game={game['id']}{more}"))
    page.locator("#player").wait_for()


def test_a_table_sorts_by_mouse_and_keyboard(page):
    table = page.locator("table.standings").first
    assert table.locator("tbody th").first.inner_text() == "runner"
    table.get_by_role("button", name="Elo").click()
    ratings = [int(text) for text in table.locator("tbody td:nth-child(3)").all_inner_texts()]
    assert ratings == sorted(ratings) and ratings[0] < 1000 < ratings[-1]
    page.keyboard.press("Enter")
    assert table.locator("tbody th").first.inner_text() == "runner"
    assert table.locator("th[aria-sort=descending]").count() == 1


def test_a_heat_map_cell_leads_to_those_games_and_their_replays(page):
    runners_row = page.locator("table.heat").first.locator("tr", has_text="runner")
    follow(runners_row.get_by_title("Against loud"))
    page.locator("#games tbody tr").first.wait_for()
    rows = page.locator("#games tbody tr").all_inner_texts()
    assert len(rows) == 4 and all("runner" in row and "loud" in row for row in rows)
    follow(page.get_by_role("link", name="Replay").first)
    page.locator("#player").wait_for()
    assert page.inner_text("#title") == "loud v runner"
    assert "<b>deep</b>" in page.inner_text("#moves") and "<img src=x" in page.text_content("#logs")


def test_an_anirac_replay_steps_scrubs_plays_and_changes_sides(page, league):
    game = next(game for game in league.export() if game["ending"] == "chain")
    moves = [move for _, move in game["moves"]]
    # A playing replay shows each move only briefly, so the test moves the page's clock itself.
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    open_replay(page, league, game, "&move=2")
    discs = page.locator("#picture circle[r='16']")
    assert discs.count() == 2
    page.keyboard.press("ArrowRight")
    assert f" {moves[2]}." in page.inner_text("#status")
    page.clock.run_for(ADDRESS_MS)
    page.wait_for_url("**&move=3")
    page.get_by_label("Previous move").click()
    assert discs.count() == 2
    page.locator("#scrub").fill(str(len(moves)))
    assert discs.count() == sum("-" not in move for move in moves)
    assert page.locator("#picture polyline[stroke-width='6']").count() == 1  # The winning chain.
    page.get_by_role("button", name="Play").click()
    page.clock.run_for(2 * STEP_MS)
    assert "Move 2 of" in page.inner_text("#status")
    page.get_by_text("Same deal").click()
    page.locator("#status", has_text="The start").wait_for()
    assert game["deal"] in page.url and game["id"] not in page.url


def test_a_rummy_replay_is_seen_from_all_seats_or_from_one(page, league):
    game = game_in(league, "Rummy")
    open_replay(page, league, game)
    faces = page.locator("#picture rect[fill='#fdfdf8']")
    assert faces.count() == 21
    page.get_by_label("Seen by").select_option(index=2)
    assert faces.count() == 11
    page.wait_for_url("**&seat=1")
    assert f"Seat 1: {game['bots'][1]}" in page.text_content("#picture")
    page.get_by_label("Next move").click()
    assert f"{game['bots'][0]} (Seat 0) {game['moves'][0][1]}s " in page.inner_text("#status")
    page.keyboard.press("End")
    picture = page.text_content("#picture")
    assert "went out" in picture and "(prime)" in picture


def test_a_game_without_a_drawing_gets_a_text_replay(page, league):
    open_replay(page, league, game_in(league, "Stones"))
    assert page.inner_text("#text") == "stones: 21"
    page.keyboard.press("End")
    assert page.inner_text("#text") == "stones: 0"


def test_any_game_can_be_one_page(page, league):
    game = game_in(league, "Rummy offer")
    league.arena("replay", "out", game["id"], "--html", "one.html")
    page.goto((league.folder / "one.html").as_uri())
    page.keyboard.press("End")
    assert f"discards {game['moves'][-1][1][-2:]}" in page.inner_text("#status")
    assert page.get_by_text("Same deal").count() == 1


def test_a_game_that_is_not_in_the_report_names_the_command(page, league):
    page.goto(next(league.out.glob("report/*/replay.html")).as_uri() + "#game=abc-1-1")
    assert "arena replay OUT abc-1-1 --html" in page.inner_text("#missing")


def test_names_stay_text_and_faults_are_explained(page):
    names = page.locator("table.standings").first.locator("tbody th").all_text_contents()
    assert {name.replace("\x1b", "\\x1b") for name in HOSTILE} < set(names)
    assert "grumble" in page.inner_text(".left-out")
    follow(page.locator("a.fault"))
    faults = page.inner_text("#faults")
    assert "ZeroDivisionError" in faults and "go time=" in faults


def test_every_page_loads_and_fits_the_screen(page, league):
    widths = [360, 1280]
    page.set_viewport_size({"width": widths[0], "height": 740})
    for file in sorted(league.out.rglob("*.html")):
        page.goto(file.as_uri())
        if file.name == "replay.html":
            page.locator("#player").wait_for()
        for width in widths:
            page.set_viewport_size({"width": width, "height": 740})
            assert page.evaluate("document.documentElement.scrollWidth") <= width, file
        assert page.evaluate("[...document.images].every((image) => image.naturalWidth)"), file
        widths.reverse()  # The next page loads at the width that the screen now has.
