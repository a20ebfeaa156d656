"""Pages show notes and counters as text, within their limits, and only to those who may see."""

import json
from math import inf

import numpy as np
import pytest

from arena.commands.replay import narrate
from arena.records.games import Note
from arena.report import replay_files
from arena.report.charts import TokenChart
from arena.report.plots import draw
from arena.report.reasoning import fitted_notes, size_in_page
from arena.results.public_store import PublicStore
from arena.results.standings import LeagueResults
from arena.store.reader import Store
from tests.noted import NOTE, OWN_COUNTER, UNPLAYED, play_noted, three_bots
from tests.report.hosted import GAME
from tests.report.test_hosted_replays import feedback_page, replay_page, single_page


def test_a_report_shows_counters_and_each_seat_sees_only_its_own_notes(scripted, tab):
    played = play_noted(scripted, three_bots(scripted), game="prime-rummy", rounds=1)
    game = next(game for game in played.games if game["bots"] == ["Ann", "Boris"])
    tab.goto(f"{replay_page(played).as_uri()}#game={game['id']}&move=1")
    assert tab.inner_text("#reasoning p") == NOTE.format(bot="Ann", ply=0)
    tab.select_option("#viewer", index=2)
    assert "Ann" not in tab.inner_text("#reasoning")
    tab.click("#last")
    assert tab.inner_text("#reasoning p") == UNPLAYED.format(bot="Boris")
    tab.goto((played.out / "index.html").as_uri())
    assert tab.inner_text(".counters thead").split() == ["Bot", "tokens", OWN_COUNTER, "Waits"]
    assert tab.inner_text(".counters tr:has-text('Ann')").split() == ["Ann", "3,000", "0.5", "4"]
    plot = (played.out / tab.get_attribute("img[src$='tokens.svg']", "src")).read_text()
    assert all(f">{label}<" in plot for label in ("Ann", "Boris", "house", "none"))
    feedback = feedback_page(played).read_text()
    assert "by Ann at" in feedback and "by Boris at" not in feedback


@pytest.mark.parametrize("keys", [{"publish_logs": False}, {"anonymous": True}])
def test_hidden_output_includes_notes_and_made_up_counters(scripted, keys):
    for name in ("Ann", "Boris"):
        scripted.write(f"entries/anirac/{name}.py", "")
    scripted.league([], submissions="entries", rounds=1, **keys)
    played = play_noted(scripted, None)
    assert "SUM" not in single_page(played).read_text()
    with Store(played.out) as store:
        results = LeagueResults(public := PublicStore(store))
        assert [list(row.counts) for row in results.rows] == [["tokens"]] * 2
        record = public.with_attachments(public.find_game(played.games[0]["id"])).record
    assert not record.notes and list(map(list, record.counts)) == [["tokens"]] * 2


@pytest.mark.usefixtures("trusted_games")
def test_a_hosted_game_has_its_notes_too(scripted):
    bots = [scripted.bot(name, "move = 'hello'") for name in ("Ann", "Boris")]
    played = play_noted(scripted, bots, game=scripted.write("chat.py", GAME), rounds=1)
    assert played.games[0]["counts"][0]["tokens"] == 3000
    assert "by Boris at 1" in single_page(played).read_text()
    with Store(played.out) as store:
        stored = store.with_attachments(store.find_game(played.games[0]["id"]))
    assert "| =SUM(1) by Boris at 1" in "\n".join(narrate(stored, every_position=False))


def test_huge_notes_leave_room_for_replays(scripted, monkeypatch):
    monkeypatch.setattr(replay_files, "MAX_BYTES", 500_000)
    played = play_noted(scripted, scripted.plain_bots(2), note=f"Start{'<é' * 16_000}end")
    with Store(played.out) as store:
        (standings,) = LeagueResults(PublicStore(store)).divisions
        (files := replay_files.ReplayFiles()).write(standings, scripted.temp, 1)
    script = (scripted.temp / "replays-0.js").read_text()
    assert len(script) < 500_000 and len(files.file_of) == 4
    for game in json.loads(script[len("receiveReplays(") : -2])["games"].values():
        assert game["isShortened"] and len(game["reasoning"]) == len(game["moves"])
        assert all(text[:5] + text[-3:] == "Startend" for _, _, text in game["reasoning"])


def test_only_the_longest_notes_are_shortened():
    notes = [Note(0, 0, "x" * 50_000), Note(1, 1, "y" * 5000), Note(0, 2, "&" * 50_000)]
    assert fitted_notes(notes, inf) == notes
    fitted = fitted_notes(notes, 400_000)
    assert fitted[1] == notes[1]
    assert 39_000 < sum(size_in_page(note.text) for note in fitted) <= 40_000


def test_tokens_that_differ_widely_get_a_log_scale():
    ratings = np.array([[5, 4, 6], [5, 5, 5]], float)
    plot = draw(TokenChart(["$x^$", "<b>"], [1e-9, 1e15], ratings, "Points"))
    assert "log scale" in plot and ">&lt;b&gt;<" in plot and ">none<" not in plot
