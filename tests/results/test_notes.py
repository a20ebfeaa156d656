"""Notes, counters and waits are stored, and reach the exports, the standings and the terminal."""

import csv
import io
import json

import pytest

import arena
from arena.cli.tables import show_standings
from arena.commands.replay import narrate
from arena.records.games import Note
from arena.records.identity import Context
from arena.results.counters import counter_columns
from arena.results.grades import grades_of
from arena.results.standings import LeagueResults
from arena.store.reader import Store
from arena.store.writer import Writer
from tests.noted import NOTE, OWN_COUNTER, play_noted, three_bots
from tests.results.test_export import exported
from tests.scripted import ScriptedWorkspace
from tests.store.test_schema import bot_without_files


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    space = ScriptedWorkspace(tmp_path_factory.mktemp("noted"))
    return play_noted(space, three_bots(space), rounds=1)


def test_games_have_counts_by_seat_and_standings_their_mean_without_reading_notes(played):
    game = next(game for game in played.games if game["bots"] == ["house", "Ann"])
    assert game["counts"] == [{}, {"tokens": 3001, OWN_COUNTER: 0.5}]
    with Store(played.out) as store:
        store._database.set_trace_callback((statements := []).append)
        rows = LeagueResults(store).rows
    assert statements and not any("notes" in statement for statement in statements)
    assert {row.bot: (row.counts, row.waits) for row in rows} == {
        "Ann": ({"tokens": 3000.5, OWN_COUNTER: 0.5}, 4),
        "Boris": ({"tokens": 5000.5, OWN_COUNTER: 0.5}, 0),
        "house": ({}, 0),
    }
    results = arena.load(played.out)
    assert list(results.standings.counts) == [row.counts for row in rows]
    assert "tokens/game" in results._repr_html_() and OWN_COUNTER not in results._repr_html_()


def test_a_note_keeps_its_lines_and_is_no_formula(played):
    rows = list(map(json.loads, exported(played.out, "jsonl", by_move=True).splitlines()))
    notes = ["" if row["bot"] == "house" else NOTE.format(**row) for row in rows]
    assert [row["note"] for row in rows] == list(arena.load(played.out).moves.note) == notes
    for form in ("csv", "excel"):
        cells = csv.DictReader(io.StringIO(exported(played.out, form, by_move=True)))
        assert [row["note"] for row in cells] == [note and f"'{note}" for note in notes]


def test_the_terminal_shows_counters_only_if_there_are_any(played, scripted, capsys):
    plain = scripted.play(scripted.plain_bots(2))
    for out, ending in ((played.out, f"{OWN_COUNTER}/game  waits\n"), (plain.out, "above next\n")):
        with Store(out) as store:
            show_standings(LeagueResults(store))
            assert store.has_any("notes") == store.has_any("counts") == (out == played.out)
        assert ending in capsys.readouterr().out
    assert plain.games[0]["counts"] == [{}, {}]


def test_the_terminals_replay_has_each_note_and_that_of_the_fault(played):
    game = next(game for game in played.games if game["bots"] == ["Ann", "Boris"])
    with Store(played.out) as store:
        stored = store.with_attachments(store.find_game(game["id"]))
    text = "\n".join(narrate(stored, every_position=False))
    assert "\n      | =SUM(1) by Ann at 0\n      |   </script>" in text
    assert "not played:\n      | Boris tried z9\n      | and then z9 again\n" in text


def test_notes_and_counters_come_and_go_with_their_game(scripted):
    played = play_noted(scripted, scripted.plain_bots(2), rounds=1)
    assert [row.counts for row in scripted.play(redo=["bot0"]).rows] == [{}, {}]
    with Writer(played.out) as store:
        game = store.find_game(played.games[0]["id"])
        table = Context("1", game.terms).table(map(bot_without_files, game.table.bots))
        store.add(table, [game.record._replace(notes=[Note(0, 0, "again")], waits=[1, 0])])
        store.commit()
        assert not store.has_any("notes") and not store.has_any("counts")


def test_grades_carry_a_rosters_own_counts_and_waits(scripted):
    scripted.write("class.csv", "name,counts,waits\nAnn,7,yes\n")
    scripted.write("entries/anirac/Ann.py", "")
    keys = {"submissions": "entries", "roster": "class.csv", "rounds": 1}
    with Store(play_noted(scripted, [scripted.bot("house")], **keys).out) as store:
        columns, (row,) = grades_of(LeagueResults(store))
    assert [row[columns.index(name)] for name in ("counts", "waits")] == ["7", "yes"]


def test_a_bot_that_makes_up_names_has_only_so_many_counters_in_the_standings():
    totals = {f"game{number}": number for number in range(1, 5001)} | {"tokens": 1}
    counts = counter_columns(totals, games=1)["counts"]
    assert len(counts) == 100 and counts["tokens"] == 1 and counts["game5000"] == 5000
