"""The standings of a large field are sent sparingly, and a bot can be found in them."""

import gzip
from pathlib import Path

import pytest

from arena.report.pages import STATIC
from arena.server.ladder import Ladder
from arena.server.web import app


@pytest.mark.parametrize(
    ("path", "name"), [("/", "pages/index.html"), ("/api/standings", "standings.json")]
)
def test_standings_are_compressed_and_sent_only_when_they_change(scripted, path, name):
    file = scripted.folder / scripted.league([], submissions="entries")
    ladder = Ladder(file, scripted.folder / "out")
    client = app.make_app(ladder).test_client()

    def publish(text):
        (ladder.published / name).parent.mkdir(parents=True, exist_ok=True)
        (draft := ladder.published / "draft").write_text(text)
        draft.replace(ladder.published / name)

    publish("first")
    plain = client.get(path)
    assert plain.text == "first"
    assert gzip.decompress(client.get(path, headers={"Accept-Encoding": "gzip"}).data) == b"first"
    known = {"If-None-Match": plain.headers["ETag"]}
    assert client.get(path, headers=known).status_code == 304
    publish("second")
    assert client.get(path, headers=known).text == "second"


def test_a_bot_can_be_found_in_long_standings_as_they_change(browser):
    def page(bots):
        rows = "".join(f'<tr><th class="name"><a>Bot {n}</a></th></tr>' for n in range(bots))
        table = f'<table class="standings"><tbody>{rows}</tbody></table>'
        return f'<a class="skip"></a><main><section id="all" data-live>{table}</section></main>'

    def refresh(bots):
        parse = "html => refreshParts(new DOMParser().parseFromString(html, 'text/html'))"
        tab.evaluate(parse, page(bots))

    with browser.new_page() as tab:
        tab.set_content(page(5))
        tab.add_script_tag(path=STATIC / "page.js")
        tab.add_script_tag(path=Path(app.__file__).with_name("static") / "live.js")
        assert not tab.get_by_label("Find a bot").count()
        refresh(60)
        tab.get_by_label("Find a bot").fill("bot 6")
        refresh(62)
        assert tab.locator("tr:visible").all_inner_texts() == ["Bot 6", "Bot 60", "Bot 61"]
