"""These tests follow an entrant and an organiser from start to end, on a phone's screen."""

from tests.server.browsing import drop, fits, follow, open_page, poll, poll_until
from tests.server.site import Site
from tests.support import needs_sandbox, script

pytestmark = needs_sandbox
LONG_NAME = "Wolfeschlegelsteinhausenbergerdorff" * 2
OVERFLOWS = "cells => cells.some((cell) => cell.scrollWidth > cell.clientWidth)"


def test_from_an_invitation_to_the_grades(space, browser):
    site = Site(space, closes="2999-01-01 12:00").start()
    site.invite("Boss", "--organiser")
    trouble = []
    pages = [open_page(browser, trouble) for _ in range(3)]
    boss, entrant, public = pages

    public.goto(site.url)
    boss.goto(site.link("Boss"))
    boss.get_by_label("Invite").fill(f"Ann <b>\n{LONG_NAME}")
    follow(boss.get_by_role("button", name="Make links"))
    link = boss.locator("td code").first.inner_text()
    boss.reload()
    assert "nothing has changed" in boss.inner_text("main") and fits(boss)
    assert boss.locator("td code").first.inner_text() == link
    follow(boss.get_by_role("link", name="Entrants"))
    assert boss.inner_text("#entrants h2") == "2 of 2 entrants without a working bot"
    assert not boss.locator("#entrants :is(th, td)").evaluate_all(OVERFLOWS) and fits(boss)
    poll_until(public, ".standings", "bot0")

    entrant.goto(link)
    assert (entrant.url, entrant.inner_text("h1")) == (f"{site.url}/me", "Ann <b>")
    boss.get_by_label("A notice to every entrant").fill(f"<i>Cake</i>\n{LONG_NAME}")
    follow(boss.get_by_role("button", name="Post"))
    boss.reload()
    poll_until(entrant, "#notices", "<i>Cake</i>")
    assert entrant.locator("#notices article").count() == 1 and fits(entrant) and fits(boss)
    follow(boss.get_by_role("button", name="Delete"))
    poll(entrant)
    assert entrant.inner_text("#notices") == ""
    follow(entrant.get_by_role("link", name="Rules", exact=True))
    assert "python ./bot.py" in entrant.inner_text("#languages")
    assert "Anirac" in entrant.inner_text(".manual") and fits(entrant)
    with entrant.expect_download() as download:
        entrant.get_by_role("link", name="Starter in Python").click()
    download.value.save_as(space.folder / "starter.py")
    follow(entrant.get_by_role("link", name="Your page").first)
    entrant.get_by_label("Upload a bot").set_input_files(space.folder / "starter.py")
    with entrant.expect_event("load"):
        entrant.get_by_role("button", name="Upload", exact=True).press("Enter")
    poll_until(entrant, "#verdict", "starter.py was accepted")
    poll_until(entrant, "#versions", "8 games")

    public.get_by_role("link", name="bot0", exact=True).focus()
    poll_until(public, ".standings", "Ann <b>")
    assert public.evaluate("document.activeElement.tagName") == "A"

    drop(entrant, "broken.py", "1/0")
    poll_until(entrant, "#verdict", "ZeroDivisionError")
    drop(entrant, "loud.py", script(go="print('a <i>remark</i>', flush=True)"))
    poll_until(entrant, "#verdict", "It replaced your earlier bot in anirac.")
    poll_until(entrant, "#versions tbody tr", "8 games")
    poll_until(entrant, "#versions tbody tr", "Playing now")
    poll_until(boss, "#entrants h2", "1 of 2")
    assert all(map(fits, pages))
    follow(entrant.locator("#placings li a").first)
    entrant.locator("#player").wait_for()
    assert "a <i>remark</i>" in entrant.text_content("#logs")
    entrant.keyboard.press("End")
    public.goto(entrant.url)
    public.locator("#player").wait_for()
    assert "remark" not in public.content()

    entrant.goto(f"{site.url}/me")
    follow(entrant.get_by_role("button", name="Go back to this"))
    poll_until(entrant, "#versions tbody tr", "Playing now")
    assert space.stored() == 4 + 8 + 8

    poll_until(boss, "#entrants h2", "1 of 2")
    with boss.expect_download() as download:
        boss.get_by_role("link", name="Download the results").click()
    assert "Ann <b>" in download.value.path().read_text()

    # The deadline passes while the entrant's page is open, and then they are given longer.
    entrant.get_by_label("Upload a bot").set_input_files(space.folder / "starter.py")
    poll(entrant)
    assert entrant.input_value("#file").endswith("starter.py")
    site.organise("entrants/3/closes", closes="3000-01-01 12:00")  # This keeps it from freezing.
    site.configure(closes="2020-01-01 12:00")
    poll_until(entrant, "#deadline", "Uploads closed on 1 January 2020")
    poll_until(entrant, "#notices", "deadline for uploads changed from 1 January 2999, 12:00")
    assert entrant.locator("#notices article").count() == 1  # No upload has added one.
    assert entrant.get_by_role("button").all_inner_texts() == ["Sign out"]
    follow(boss.get_by_role("link", name="Ann <b>"))
    boss.get_by_label("Give longer").fill("2998-01-01T12:00")
    follow(boss.get_by_role("button", name="Save"))
    poll_until(entrant, "#deadline", "You were given longer")
    assert entrant.get_by_label("Upload a bot").is_visible()

    boss.get_by_text("Remove this entrant").click()
    follow(boss.get_by_role("button", name="Remove"))
    site.wait_for_games(4)
    assert trouble == []

    # The removed entrant's page is still open.
    poll(entrant)
    assert "you were removed from the ladder" in entrant.inner_text("#outdated")
    assert entrant.get_by_role("button", name="Upload", exact=True).is_disabled()
    assert entrant.reload().status == 401
    public.goto(site.url)
    public.context.set_offline(True)
    poll(public)
    assert "The server does not answer" in public.inner_text("#outdated")
    public.context.set_offline(False)
    poll(public)
    assert public.locator("#outdated").is_hidden()
    for page in pages:
        page.close()
