"""This module drives a ladder's pages in a browser, on a phone's screen.

A ladder's page polls the server on a timer. Left to itself, it could replace a link in the middle
of a click, or ask for something that the test has just removed. So the pages' timers are held, and
a page polls only when the test calls `poll`.
"""

from tests.support import wait_until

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


def open_page(browser, trouble, **options):
    """Open a page with cookies of its own, and add its errors and console lines to `trouble`."""
    page = browser.new_page(viewport={"width": 375, "height": 700}, **options)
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
