"""These tests follow an entrant and an organiser from start to end, on a phone's screen.

A ladder's page polls the server on a timer. Left to itself, it could replace a link in the middle
of a click, or ask for something that the test has just removed. So the pages' timers are held, and
a page polls only when the test calls `poll`.
"""

from tests.server.site import Site
from tests.support import needs_sandbox, script, wait_until

pytestmark = needs_sandbox
HOLD_TIMERS = """
  window.heldTimers = [];
  window.setTimeout = (callback) => heldTimers.push(callback);
"""
RUN_HELD_TIMERS = "Promise.all(heldTimers.splice(0).map((callback) => callback()))"
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def open_page(browser, trouble):
    """Open a page with cookies of its own, and add its errors and console lines to `trouble`."""
    page = browser.new_page(viewport={"width": 375, "height": 700})
    page.add_init_script(HOLD_TIMERS)
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    return page


def poll(page):
    """Let the page poll the server once, and return when it has dealt with the answer."""
    page.evaluate(RUN_HELD_TIMERS)


def poll_until(page, selector, text):
    """Let the page poll until the first element that matches `selector` contains `text`."""

    def has_text():
        poll(page)
        return any(text in shown for shown in page.locator(selector).all_text_contents()[:1])

    wait_until(has_text)


def follow(control):
    """Click a link or a button, and wait until the page that it leads to has loaded."""
    with control.page.expect_event("load"):
        control.click()


def drop(page, name, text):
    """Drop a file on the page, and wait until the upload's answer has loaded."""
    with page.expect_event("load"):
        page.evaluate(DROP, [name, text])


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_from_an_invitation_to_the_grades(space, browser):
    site = Site(space, closes="2999-01-01 12:00").start()
    site.invite("Boss", "--organiser")
    trouble = []
    pages = [open_page(browser, trouble) for _ in range(3)]
    boss, entrant, public = pages

    public.goto(site.url)
    boss.goto(site.link("Boss"))
    boss.get_by_label("Invite").fill("Ann <b>\nBob")
    follow(boss.get_by_role("button", name="Make links"))
    link = boss.locator("td code").first.inner_text()
    boss.reload()
    assert "nothing has changed" in boss.inner_text("main") and fits(boss)
    assert boss.locator("td code").first.inner_text() == link
    follow(boss.get_by_role("link", name="Entrants"))
    assert boss.inner_text("#entrants h2") == "2 of 2 entrants without a working bot"
    poll_until(public, ".standings", "bot0")

    entrant.goto(link)
    assert (entrant.url, entrant.inner_text("h1")) == (f"{site.url}/me", "Ann <b>")
    follow(entrant.get_by_role("link", name="Rules", exact=True))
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
        boss.get_by_role("link", name="Download the grades").click()
    assert "Ann <b>" in download.value.path().read_text()
    follow(boss.get_by_role("link", name="Ann <b>"))
    boss.get_by_text("Remove this entrant").click()
    follow(boss.get_by_role("button", name="Remove"))
    site.wait_for_games(4)
    assert trouble == []

    # The removed entrant's page is still open. Its next poll is refused, and it stays as it was.
    with entrant.expect_console_message() as refusal:
        poll(entrant)
    assert "401" in refusal.value.text and trouble == [refusal.value.text]
    assert "Playing now" in entrant.inner_text("#versions")
    assert entrant.reload().status == 401
    for page in pages:
        page.close()
