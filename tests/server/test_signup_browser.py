"""This test follows an entrant and a team-mate from sign-up to leaving, on a phone's screen."""

from tests.server.browsing import drop, fits, follow, open_page, poll_until
from tests.server.site import Site
from tests.support import needs_sandbox, script, wait_until

pytestmark = needs_sandbox


def press(page, name):
    follow(page.get_by_role("button", name=name, exact=True))
    assert fits(page)


def test_from_sign_up_to_leaving_the_team(space, browser):
    site = Site(space, space.plain_bots(1), rounds=1, signup={"code": "Blue Otter"}, team_size=2)
    site.start()
    trouble = []
    ann = open_page(browser, trouble, permissions=["clipboard-read", "clipboard-write"])
    bob = open_page(browser, trouble)

    ann.goto(site.url)
    follow(ann.get_by_role("link", name="Sign up", exact=True).first)
    ann.get_by_label("Team name").fill("Ночные совы")
    ann.get_by_label("Your own name").fill("Ann")
    ann.get_by_label("Sign-up code").fill("blue")
    press(ann, "Sign up")
    assert "not the sign-up code" in ann.inner_text("#error")
    ann.get_by_label("Sign-up code").fill("blue otter ")
    press(ann, "Sign up")
    link = ann.inner_text("#own-link")
    ann.reload()
    ann.get_by_role("button", name="Copy").click()
    ann.get_by_role("button", name="Copied").wait_for()
    assert ann.evaluate("navigator.clipboard.readText()") == link

    follow(ann.get_by_role("link", name="Go to your page"))
    drop(ann, "first.py", script())
    poll_until(ann, "#verdict", "first.py was accepted")
    site.wait_for_text("Ночные совы")

    # Behind HTTPS an invitation has this form, which the page's script posts.
    bob.goto(ann.inner_text("#invitation").replace("?", "#"), wait_until="commit")
    bob.get_by_label("Your own name").fill("Bob")
    press(bob, "Join the team")
    lost = bob.inner_text("#own-link")
    space.env["ARENA_TOKEN"] = lost.partition("token=")[2]
    space.write("second.py", script() + "# Bob's\n")
    assert "accepted" in space.arena("submit", "second.py", "--to", site.url).stdout
    poll_until(ann, "#versions", "by Bob")
    assert "by Ann" in ann.inner_text("#versions") and "is full" in ann.inner_text("#team")

    bob.context.clear_cookies()
    ann.locator("#team summary", has_text="Bob").click()
    press(ann, "Make a new link")
    new = ann.inner_text("#new-link")
    assert bob.goto(lost).status == 401
    bob.goto(new)
    assert bob.inner_text("h1") == "Ночные совы"
    bob.locator("#team summary", has_text="Bob (you)").click()
    press(bob, "Leave the team")
    assert bob.goto(new).status == 401
    follow(ann.get_by_role("link", name="Back to the team"))
    assert ann.locator("#team summary").all_inner_texts() == ["Ann (you)"] and fits(ann)
    wait_until(lambda: "Ночные совы" in site.rows())
    assert [line for line in trouble if "status of 40" not in str(line)] == []

    # The loopback is the trusted proxy, and only the last address is its own word.
    def status_from(addresses):
        return site.ask("/join?token=wrong", **{"X-Forwarded-For": addresses}).status

    statuses = [status_from(f"10.0.0.{number}, 2001:db8::{number}") for number in range(101)]
    assert statuses == [303] * 100 + [429] and status_from("2001:db8:1::1") == 303
    statuses = [status_from(f"::ffff:10.0.0.{number}") for number in range(101)]
    assert statuses == [303] * 101
    for page in (ann, bob):
        page.close()
