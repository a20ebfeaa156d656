"""An entrant's and an organiser's whole path, on a phone's screen."""

import pytest

from tests.server.site import Site
from tests.support import needs_sandbox, script

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect
pytestmark = needs_sandbox
SOON = {"timeout": 60_000}
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def test_from_an_invitation_to_the_grades(space, browser):
    site, trouble = Site(space, closes="2999-01-01 12:00").start(), []
    site.invite("Boss", "--organiser")
    boss, entrant, public = pages = [
        browser.new_page(viewport={"width": 375, "height": 700}) for _ in range(3)
    ]
    for page in pages:
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: trouble.append(message.text))

    def fits(page):
        return page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    public.goto(site.url)
    boss.goto(site.link("Boss"))
    boss.get_by_label("Invite").fill("Ann <b>\nBob")
    boss.get_by_role("button", name="Make links").click()
    link = boss.locator("td code").first.inner_text()
    boss.get_by_role("link", name="Entrants").click()
    expect(boss.locator("#entrants h2")).to_have_text("2 of 2 entrants without a working bot")

    entrant.goto(link)
    assert (entrant.url, entrant.inner_text("h1")) == (f"{site.url}/me", "Ann <b>")
    entrant.get_by_role("link", name="Rules", exact=True).click()
    assert "Anirac" in entrant.inner_text(".manual") and fits(entrant)
    with entrant.expect_download() as download:
        entrant.get_by_role("link", name="Starter in Python").click()
    download.value.save_as(space.folder / "starter.py")
    entrant.get_by_role("link", name="Your page").first.click()
    entrant.get_by_label("Upload a bot").set_input_files(space.folder / "starter.py")
    entrant.get_by_role("button", name="Upload", exact=True).press("Enter")
    expect(entrant.locator("#verdict")).to_contain_text("starter.py was accepted", **SOON)
    expect(entrant.locator("#versions")).to_contain_text("8 games", **SOON)

    public.get_by_role("link", name="bot0", exact=True).focus()
    expect(public.locator(".standings")).to_contain_text("Ann <b>", **SOON)
    assert public.evaluate("document.activeElement.tagName") == "A"

    entrant.evaluate(DROP, ["broken.py", "1/0"])
    expect(entrant.locator("#verdict")).to_contain_text("ZeroDivisionError", **SOON)
    entrant.evaluate(DROP, ["loud.py", script(go="print('a <i>remark</i>', flush=True)")])
    expect(entrant.locator("#versions tbody tr").first).to_contain_text("8 games", **SOON)
    assert all(map(fits, pages))
    entrant.locator("#placings li a").first.click()
    expect(entrant.locator("#logs")).to_contain_text("a <i>remark</i>")
    entrant.keyboard.press("End")
    public.goto(entrant.url)
    expect(public.locator("#player")).to_be_visible()
    assert "remark" not in public.content()

    entrant.goto(f"{site.url}/me")
    entrant.get_by_role("button", name="Go back to this").click()
    expect(entrant.locator("#versions tbody tr").first).to_contain_text("Playing now", **SOON)
    assert space.stored() == 4 + 8 + 8

    expect(boss.locator("#entrants h2")).to_contain_text("1 of 2", **SOON)
    with boss.expect_download() as download:
        boss.get_by_role("link", name="Download the grades").click()
    assert "Ann <b>" in download.value.path().read_text()
    boss.get_by_role("link", name="Ann <b>").click()
    boss.get_by_text("Remove this entrant").click()
    boss.get_by_role("button", name="Remove").click()
    site.wait_for_games(4)
    assert trouble == []
    assert entrant.reload().status == 401
    for page in pages:
        page.close()
