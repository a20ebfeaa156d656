"""These tests invite people again, and check that nobody loses a link or a role unawares."""

import json
import re
import sqlite3
from contextlib import closing

import pytest

from arena.common.errors import ArenaError
from arena.server.database import MIGRATIONS, Database
from arena.server.ladder import Ladder
from tests.released.a8398ff.kept import expected_of, unpack
from tests.server.site import Site
from tests.support import needs_sandbox


def test_a_late_student_is_invited_without_touching_the_class(space):
    def invite(*words):
        said = space.arena("invite", "league.yaml", *words, "--out", "out", "--json")
        return [row["name"] for row in json.loads(said.stdout)], said.stderr

    space.write("class.csv", "name\nAnn\nBob\nCat\n")
    Site(space, roster="class.csv")
    accounts = Ladder(space.folder / "league.yaml", space.folder / "out").accounts
    grants = accounts.invite(["ann", "Bob", "Cat", "Lee, Eve"], is_organiser=False)
    grants += accounts.invite(["Fay"], is_organiser=True)
    ann, bob, cat, eve, fay = (grant.token for grant in grants)
    for token in (bob, cat):
        accounts.remove(accounts.with_token(token))

    space.write("class.csv", "name\nAnn\nBob\nCat\nDan\nEve Lee\nFay\n")
    names, said = invite("--new")
    assert names == ["Dan"] and "an organiser removed them: Bob and Cat." in said
    names, said = invite("--new", "bob", "Fay")
    assert (names, said) == (["Bob"], "Passed over, since they already have a link: Fay.\n")
    names, said = invite("--new")
    assert names == [] and "removed them: Cat." in said and "no link was made" in said
    assert all(map(accounts.with_token, (ann, eve, fay))) and accounts.with_token(fay).is_organiser

    names, said = invite()
    assert names == ["ann", "Bob", "Cat", "Dan", "Lee, Eve", "Fay"]
    for warning in ("ended 5 earlier links", "--new", "brought back Cat,", "Fay was an organiser"):
        assert warning in said
    assert not accounts.with_token(ann) and accounts.removed_names() == []
    assert invite("Guest") == (["Guest"], "")


@needs_sandbox
def test_sending_a_form_of_links_again_changes_nothing(space):
    space.write("class.csv", "name\nAnn\nBob\nCoach\n")
    site = Site(space, roster="class.csv").start()
    site.invite("Boss", "Coach", "--organiser")
    cookie, csrf = site.cookie("Boss")

    def page(path="/organiser"):
        return site.ask(path, Cookie=cookie).text

    def key_on(text):
        return re.search(r'name="form_key" value="(.*?)"', text)[1]

    def post(path="/organiser/invitations", **form):
        return site.ask(path, form={"csrf_token": csrf} | form, Cookie=cookie)

    def send(**form):
        text = post(**form).text
        return re.findall(r"token=(\w+)", text), text

    def works(token):
        return site.ask(f"/join?token={token}").headers["Location"] == "/me"

    assert ">Ann\nBob</textarea>" in page()
    form = {"names": "Ann\nBob", "form_key": key_on(page())}
    (ann, bob), text = send(**form)
    assert "No earlier link ended" in text
    assert send(**form)[0] == [ann, bob]

    replacing = {"names": "Ann", "form_key": key_on(page("/organiser/entrants/3"))}
    (anns_second,), text = send(**replacing)
    assert "1 earlier link ended" in text and not works(ann)
    site.process.terminate()
    site.process.wait()
    site.start()
    assert send(**replacing)[0] == [anns_second]
    tokens, text = send(**form)
    assert tokens == [bob] and "nothing has changed" in text and "since been replaced" in text
    assert works(anns_second) and works(bob)

    post("/organiser/entrants/4/remove")
    assert send(**form)[0] == [] and not works(bob)
    assert "></textarea>" in page() and "not filled in: Bob." in page()

    # The organiser goes back to the form, and adds a name.
    (site.tokens["Coach"],), text = send(**form | {"names": "Ann\nBob\ncoach"})
    assert "Only the names that you added" in text
    assert site.ask("/organiser", Cookie=site.cookie("Coach")[0]).status == 200

    # A form without a key makes a new link each time.
    first, second = send(names="Bob")[0] + send(names="Bob")[0]
    assert works(second) and not works(first)
    assert post(names="Bob", form_key="1").status == 400 and works(second)
    kept = (space.folder / "out/ladder/accounts.db").read_bytes() + site.log.encode()
    for secret in (ann, bob, anns_second, form["form_key"], replacing["form_key"]):
        assert secret.encode() not in kept


def test_the_released_accounts_open_whole_and_a_later_format_is_refused(space):
    unpack(space, "ladder")
    folder = space.folder / "ladder/out/ladder"

    def contents(folder):
        """Return the columns and the rows of each table and index."""
        with closing(sqlite3.connect(folder / "accounts.db")) as file:
            return {
                name: (
                    file.execute("SELECT * FROM pragma_table_info(?)", [name]).fetchall(),
                    file.execute(f"SELECT * FROM {name}").fetchall() if kind == "table" else [],
                )
                for kind, name in file.execute("SELECT type, name FROM sqlite_master").fetchall()
            }

    released = contents(folder)
    ladder = Ladder(space.folder / "ladder/league.yaml", folder.parent)
    migrated = contents(folder)
    for name, (columns, rows) in released.items():  # A table may have gained columns.
        new_columns, new_rows = migrated[name]
        assert new_columns[: len(columns)] == columns
        assert [row[: len(columns)] for row in new_rows] == rows
    Database(space.folder / "fresh")
    fresh = contents(space.folder / "fresh")
    assert {name: fresh[name][0] for name in fresh} == {
        name: migrated[name][0] for name in migrated
    }
    for name, token in expected_of("ladder")["tokens"].items():
        assert ladder.accounts.with_token(token).name == name
    ladder.accounts.remove(ladder.accounts.with_id(3))
    assert ladder.accounts.removed_names() == ["Sample Zip"]

    assert ladder.database.query("PRAGMA user_version") == [(len(MIGRATIONS),)]
    ladder.database.query(f"PRAGMA user_version = {len(MIGRATIONS) + 1}")
    with pytest.raises(ArenaError, match="later arena"):
        Database(folder)
