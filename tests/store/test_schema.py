"""The store opens every released format, and refuses what it cannot use."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from arena.common.errors import ArenaError
from arena.records.bots import Bot
from arena.records.identity import Context
from arena.store import schema
from arena.store.reader import Store
from arena.store.writer import Writer
from tests.support import as_released


def execute(path, sql):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(sql)


def bot_without_files(id):
    return Bot(
        name=id.name,
        version=id.version,
        files="",
        command="",
        build=None,
        args=(),
        env=(),
        time=None,
        neighbours=None,
    )


def test_results_of_a_newer_release_are_refused_and_untouched(space):
    space.play(space.plain_bots(2))
    file = space.folder / "out/results.db"
    execute(file, "PRAGMA user_version = 99")
    before = file.read_bytes()
    for words in (["run", "league.yaml", "--out", "out"], ["standings", "out"], ["report", "out"]):
        assert "newer release" in space.arena(*words, status=2).stderr
    assert file.read_bytes() == before


def test_other_files_are_refused(tmp_path):
    execute(tmp_path / "results.db", "CREATE TABLE theirs (x)")
    with pytest.raises(ArenaError, match="another program's"):
        Writer(tmp_path)
    (tmp_path / "results.db").write_text("not a database at all" * 50)
    with pytest.raises(ArenaError, match="damaged"):
        Store(tmp_path)
    with pytest.raises(ArenaError, match="it is a file"):
        Writer(tmp_path / "results.db")


def test_a_folder_that_is_emptied_during_a_commit_is_not_taken_for_a_full_disk(tmp_path):
    with (
        Writer(tmp_path) as store,
        pytest.raises(ArenaError, match="was deleted"),
        store._transaction(),
    ):
        store._set_fact("any", "thing")
        (tmp_path / "results.db-journal").unlink()


def test_a_migration_is_whole_or_not_at_all(scripted, monkeypatch):
    games = scripted.play(scripted.plain_bots(2)).games
    step = "ALTER TABLE facts RENAME COLUMN value TO held"
    with monkeypatch.context() as patch:
        patch.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, (step, "NONSENSE")))
        with pytest.raises(ArenaError):
            Writer(scripted.folder / "out")
    monkeypatch.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, ("CREATE TABLE later (x)",)))
    assert scripted.play().games == games


def test_a_batch_that_comes_twice_is_stored_once(scripted):
    played = scripted.play(scripted.plain_bots(2))
    with Writer(played.out) as store:
        game = store.find_game(played.games[0]["id"])
        table = Context("1", game.terms).table(map(bot_without_files, game.table.bots))
        store.add(table, [game.record._replace(ending="other")])
        store.commit()
    assert (scripted.stored(), scripted.export()) == (4, played.games)


@pytest.mark.parametrize("number", range(1, len(schema.MIGRATIONS) + 1))
def test_a_league_stored_in_any_format_opens_whole_and_deals_as_it_did(space, number):
    shutil.copytree(Path(__file__).parent / f"formats/{number}", space.folder, dirs_exist_ok=True)
    (space.folder / "out").mkdir()
    execute(space.folder / "out/results.db", (space.folder / "results.sql").read_text())
    games = [json.loads(line) for line in (space.folder / "games.jsonl").read_text().splitlines()]
    assert as_released(space.export(), games) == games
    assert "turn 1" in space.arena("replay", "out", games[0]["id"]).stdout
    space.arena("report", "out")
    assert [text.endswith("nothing to play") for text in space.play().said] == [True, True]
    assert as_released(space.play(redo=["one", "two"]).games, games) == games


def test_an_older_format_is_read_without_writing(scripted, monkeypatch):
    games, file = scripted.play(scripted.plain_bots(2)).games, scripted.folder / "out/results.db"
    before = file.read_bytes()
    monkeypatch.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, ("CREATE TABLE later (x)",)))
    with Store(file.parent) as store:
        assert store.query("SELECT * FROM later") == []
    assert (scripted.export(), file.read_bytes()) == (games, before)
