"""A ladder shows a hosted game's own page in a sandbox, and only to those who may have it."""

from tests.report.hosted import CONTAINED, GAME, PROBE
from tests.server.site import Site


def test_a_games_page_is_sandboxed_in_its_frame_and_at_its_own_address(space, browser):
    moves = {"probe": PROBE, "polite": "hello", "rude": "rude"}
    bots = [space.bot(name, start=f"legal = [{move!r}]") for name, move in moves.items()]
    game = space.write("chat.py", GAME)
    site = Site(space, bots, game=game, rounds=1).start()
    site.invite("Boss", "--organiser")
    site.wait_for_games(6)
    site.wait_for_pages()
    games = {tuple(game["bots"]): game["id"] for game in site.ask("/api/games").json["games"]}
    clean, faulty = games["probe", "polite"], games["probe", "rude"]
    page = next((space.folder / "out/ladder/published/pages").glob("report/*/replay.html"))
    address = f"{site.url}/report/{page.parent.name}/replay.html#game="

    with browser.new_context() as context:
        tab = context.new_page()
        tab.goto(address + clean)
        assert tab.frame_locator("iframe").locator("#probe").inner_text() == CONTAINED
        tab.goto(site.url + tab.get_attribute("iframe", "src"))
        assert tab.inner_text("#probe") == CONTAINED
        tab.goto(address + faulty)
        tab.get_by_text("may hold a bot's output").wait_for()
        tab.goto(site.link("Boss"))
        tab.goto(address + faulty)
        assert tab.frame_locator("iframe").locator("#probe").inner_text() == CONTAINED

    file = site.ask(f"/replays/{clean}/files/chat.html")
    assert file.text == f"<h1>Chat</h1>{PROBE}hello"
    assert file.headers["Content-Disposition"] == "attachment; filename=chat.html.txt"
    assert file.headers["Content-Security-Policy"].startswith("sandbox")
    for path, status in (
        (f"{faulty}/files/chat.json", 403),
        (f"{faulty}/pages/0", 403),
        (f"{clean}/pages/1", 404),
        (f"{clean}/files/.positions", 404),
    ):
        assert site.ask(f"/replays/{path}").status == status
