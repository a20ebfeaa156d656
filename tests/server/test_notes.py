"""On a ladder, a bot's notes and its own names for counters reach only its owner and organisers."""

import json

from arena.server.ladder import Ladder
from arena.server.publisher import Publisher
from arena.server.web.app import make_app
from arena.store.reader import Store
from tests.noted import CRASH, play_noted
from tests.server.test_pages import Visitor
from tests.server.test_renaming import places_of, public_texts


def test_the_public_sees_tokens_and_none_of_a_bots_words(scripted):
    scripted.write("entries/anirac/Ann.py", "")
    scripted.write("entries/anirac/Boris.py", CRASH)
    # `arena serve` always stores this value of `publish_logs`.
    scripted.league([], game="anirac", submissions="entries", rounds=1, publish_logs=False)
    played = play_noted(scripted, None)
    ladder = Ladder(scripted.folder / "league.yaml", played.out)
    with Store(ladder.out) as store:
        Publisher(ladder, store).publish_if_changed()
    public = make_app(ladder).test_client()
    texts = public_texts(lambda path: public.get(path).text)
    assert any(path.endswith("tokens.svg") and "<svg" in text for path, text in texts.items())
    assert not [word for word in ("sum(1)", "tried z9", "vote-for-me") if places_of(word, texts)]
    assert {row["counts"]["tokens"] for row in json.loads(texts["/api/standings"])} == {
        3000.5,
        5000.5,
    }

    id = played.games[0]["id"]
    for visitor, readable in (
        (Visitor(ladder, "Ann"), [True, False]),
        (Visitor(ladder, "Boss", is_organiser=True), [True, True]),
    ):
        replay = visitor.client.get(f"/replays/{id}").text
        assert [f"by {name} at" in replay for name in ("Ann", "Boris")] == readable
        token = {"Authorization": f"Bearer {visitor.token}"}
        counts = visitor.client.get(f"/api/games/{id}", headers=token).json["counts"]
        assert [len(of_seat) == 2 for of_seat in counts] == readable
