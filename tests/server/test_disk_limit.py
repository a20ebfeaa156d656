"""These tests fill a ladder's room for uploads, in this process and with no checker."""

import io
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from arena.server import upload_space, versions
from arena.server.ladder import Ladder
from arena.server.publisher import Publisher
from arena.server.web.app import make_app
from arena.store.reader import Store
from tests.server.test_pages import Visitor

KB = 2**10


class Contest:
    """This ladder has room for ten uploads of 10 KB, and Bob's bot is in its standings."""

    def __init__(self, scripted, **keys):
        scripted.write("entries/anirac/Bob.py", "")
        keys = {"submissions": "entries", "upload_size": "30KB", "disk_limit": "100KB"} | keys
        keys = {key: value for key, value in keys.items() if value}
        scripted.play(scripted.plain_bots(1), game="anirac", rounds=1, **keys)
        self.file, self.out = scripted.folder / "league.yaml", scripted.folder / "out"
        self.restart()
        with Store(self.out) as store:
            Publisher(self.ladder, store).publish_edition()
        self.people = {name: Visitor(self.ladder, name) for name in ("Ann", "Bob")}

    def restart(self):
        self.ladder = Ladder(self.file, self.out)
        self.app = make_app(self.ladder)

    def send(self, who, size=10 * KB):
        return self.app.test_client().post(
            "/api/submissions",
            data={"file": (io.BytesIO(b"#" * size), "bot.py")},
            headers={"Authorization": f"Bearer {self.people[who].token}"},
        )

    def add(self, who, status="accepted", games=("anirac",), version="v"):
        """Upload 10 KB, and give it this verdict."""
        answer = self.send(who)
        assert answer.status_code == 202, answer.text
        upload = self.ladder.uploads.with_id(answer.json["id"])
        self.ladder.uploads.mark(upload, status, f"It was {status}.", [version], games)
        return upload

    def has_files(self, *uploads):
        present = [self.ladder.uploads.path_of(upload).exists() for upload in uploads]
        assert present == [not self.ladder.uploads.with_id(one.id).is_gone for one in uploads]
        return present

    def on_disk(self):
        return sum(file.stat().st_size for file in self.ladder.uploads.folder.glob("*/*"))

    def overview(self):
        return Visitor(self.ladder, "Boss", is_organiser=True).read("/organiser")


@pytest.fixture
def contest(scripted):
    return Contest(scripted)


def test_refused_files_go_first_then_a_removed_entrants_and_then_uploads_get_507(contest):
    removed = contest.add("Ann")
    refused = [contest.add("Bob", "refused") for _ in range(2)]
    contest.ladder.accounts.remove(contest.people["Ann"].account)
    kept = [contest.add("Bob") for _ in range(7)]
    assert "Uploads take 100 KB of 100 KB" in contest.overview()
    assert "used up" not in contest.overview()

    kept.append(contest.add("Bob", "queued"))
    assert contest.has_files(*refused, removed) == [False, True, True]
    assert "nearly used up.</strong> There is 20 KB left" in contest.overview()
    answer = contest.send("Bob", 20 * KB + 1)
    assert answer.status_code == 507 and "may take 100 KB" in answer.json["error"]
    assert contest.has_files(*refused, removed) == [False, True, True]

    kept += [contest.add("Bob"), contest.add("Bob", "checking")]
    assert not any(contest.has_files(*refused, removed)) and all(contest.has_files(*kept))
    assert contest.send("Bob", 1).status_code == 507 and contest.on_disk() == 100 * KB
    assert contest.people["Bob"].read("/me").count("It was refused.") == 2

    contest.file.write_text(contest.file.read_text().replace("100KB", "110KB"))
    contest.add("Bob")


def test_uploads_at_the_same_moment_keep_the_limit(contest):
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(contest.send, ["Ann", "Bob"] * 8)
    assert sorted(answer.status_code for answer in answers) == [202] * 10 + [507] * 6
    assert contest.on_disk() == 100 * KB


def test_a_restart_counts_all_that_is_on_the_disk_and_deletes_what_a_crash_left(contest):
    account = contest.people["Ann"].account
    for _ in range(8):  # These are stored as the last release did, with no note of their size.
        contest.ladder.uploads.add(account, "bot.py", io.BytesIO(b"#" * 10 * KB), None, 50)
    half_deleted = contest.add("Bob")
    contest.ladder.database.query("UPDATE uploads SET is_gone = 1 WHERE id = ?", half_deleted.id)
    (half_saved := contest.ladder.uploads.folder / "0123456789abcdef").mkdir()
    (half_saved / "bot.py").write_bytes(b"#" * 10 * KB)
    contest.restart()
    assert [contest.send("Bob").status_code for _ in range(3)] == [202, 202, 507]
    assert contest.on_disk() == 100 * KB and not half_saved.exists()


def test_an_upload_that_fails_or_is_over_the_daily_limit_costs_no_room(scripted, monkeypatch):
    contest = Contest(scripted, uploads_a_day=9)
    refused = [contest.add("Ann", "refused") for _ in range(9)]
    assert contest.send("Ann", 30 * KB).status_code == 429
    with monkeypatch.context() as patch:
        patch.setattr("arena.server.uploads.flush_to_disk", lambda path: (path / "none").stat())
        assert contest.send("Bob").status_code == 500
    contest.add("Bob")
    assert all(contest.has_files(*refused))


def test_an_entry_beyond_its_share_loses_only_its_oldest_replaced_versions(contest, monkeypatch):
    monkeypatch.setattr(upload_space, "_LEAST_SHARE", 60 * KB)
    with Store(contest.out) as store:
        [division] = store.manifest().divisions
    [version] = [bot.version for bot in division.playing if bot.name == "Bob"]
    anns = contest.add("Ann")
    in_standings = contest.add("Bob", version=version)
    of_other_game = contest.add("Bob", games=["stones"])
    replaced = [contest.add("Bob")]
    at_cup = contest.add("Bob")
    cup = contest.ladder.league.divisions[0]._replace(at=at_cup.time)
    contest.ladder._league = contest.ladder.league._replace(divisions=(cup,))
    replaced += [contest.add("Bob") for _ in range(4)]
    assert contest.has_files(*replaced) == [False, False, True, True, True]
    for _ in range(2):
        contest.add("Bob", "queued")
    assert contest.has_files(*replaced) == [False, False, False, False, True]
    assert all(contest.has_files(anns, in_standings, of_other_game, at_cup))

    bob = contest.people["Bob"]
    assert bob.read("/me").count("Its file was deleted to make room") == 4
    status, page = bob.post(f"/me/uploads/{replaced[0].id}/again", game="anirac")
    assert status == 410 and "Upload it again" in page


def test_without_a_limit_no_file_is_deleted(scripted, monkeypatch):
    monkeypatch.setattr(upload_space, "_LEAST_SHARE", 0)
    contest = Contest(scripted, disk_limit=None)
    uploads = [contest.add("Ann", status) for status in ("refused", *["accepted"] * 3)]
    assert all(contest.has_files(*uploads)) and "Uploads take 40 KB." in contest.overview()


def test_the_queue_and_going_back_have_limits(contest, monkeypatch):
    monkeypatch.setattr(upload_space, "_LEAST_SHARE", 20 * KB)
    earlier = contest.add("Bob")
    assert [contest.send("Ann").status_code for _ in range(3)] == [202, 202, 429]
    monkeypatch.setattr(upload_space, "_LONG_QUEUE", 2)
    monkeypatch.setattr(versions, "_RETURNS_A_DAY", 2)
    statuses = []
    for _ in range(3):
        statuses.append(contest.people["Bob"].post(f"/me/uploads/{earlier.id}/again")[0])
        contest.ladder.uploads.mark(max(contest.ladder.uploads.queue()), "accepted")
    assert statuses == [200, 200, 429]
    assert [contest.send("Bob", 1).status_code for _ in range(2)] == [202, 429]


def test_uploads_leave_the_last_of_the_disk_to_the_games(contest, monkeypatch):
    disk = SimpleNamespace(free=500 * 2**20)
    monkeypatch.setattr("shutil.disk_usage", lambda folder: disk)
    assert "The disk is nearly full" in contest.overview()
    assert contest.send("Ann").status_code == 202
    disk.free = 200 * 2**20
    answer = contest.send("Ann")
    assert answer.status_code == 507 and "disk is nearly full" in answer.json["error"]
