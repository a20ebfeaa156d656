"""Hosted games' attachments share a fixed room, and the games that are worth most keep theirs."""

import pickle

import pytest

from arena.commands.replay import narrate
from arena.common import out_folder
from arena.common.errors import ArenaError
from arena.records.identity import Context
from arena.results.playback import transcript
from arena.store import attachments
from arena.store.reader import Store
from arena.store.writer import Writer
from tests.store.test_schema import bot_without_files

FILE_BYTES = 50_000
GAMES_WITH_ROOM = 20
GAME = f"""
from random import Random
from arena.games import HostedGame, Outcome

class Higher(HostedGame):
    name = "higher"
    seats = (2,)

    def run(self, host):
        host.attach("replay.bin", Random(host.seed).randbytes({FILE_BYTES}))
        moves = [int(host.ask(seat, {{}}, list("0123456789"))) for seat in (0, 1)]
        return Outcome.from_points(moves, "compared")
"""


@pytest.fixture
def play(scripted, monkeypatch, trusted_games):
    """Give a function that plays the bots with the given code, in a room for only a few games."""
    monkeypatch.setattr(attachments, "ROOM", GAMES_WITH_ROOM * (FILE_BYTES + 4400))
    monkeypatch.setattr("arena.store.writer._SECONDS_BETWEEN_COMMITS", 0)

    def play(rounds, redo=(), **bots):
        files = [scripted.bot(name, go) for name, go in bots.items()]
        return scripted.play(
            files, game=scripted.write("higher.py", GAME), rounds=rounds, redo=redo
        )

    return play


def whole(played, game):
    with Store(played.out) as store:
        return store.with_attachments(store.find_game(game["id"]))


def with_files(played, games):
    return [game for game in games if whole(played, game).attached.file_names]


def lost_by(played, bot):
    return [game for game in played.games_of(bot) if not game["scores"][game["bots"].index(bot)]]


def test_the_room_is_kept_and_the_stronger_bots_rare_losses_survive(play):
    played = play(150, strong="move = '0' if random.random() < 0.02 else '9'", weak="move = '5'")
    rare, usual = lost_by(played, "strong"), lost_by(played, "weak")
    kept = with_files(played, usual)
    assert 2 <= len(rare) <= 9 and with_files(played, rare) == rare
    assert GAMES_WITH_ROOM - 3 <= len(rare) + len(kept) <= GAMES_WITH_ROOM
    assert kept[:8] == usual[:8]  # The report shows the earliest.
    largest_commit = 40 * FILE_BYTES
    assert (played.out / "results.db").stat().st_size < 1.2 * (attachments.ROOM + largest_commit)
    told = "\n".join(narrate(whole(played, usual[-1]), every_position=False))
    assert "were dropped" in told and "   2. Seat 1" in told


def test_many_crashes_push_out_draws_but_neither_losses_nor_another_kind_of_fault(play):
    faulty = "fail('timeout' if random.random() < 0.01 else 'crash')"
    played = play(30, faulty=faulty, one="move = '5'", same="move = '5'", weak="move = '1'")
    kept = with_files(played, played.games)
    kinds = [game["fault"]["kind"] if game["fault"] else max(game["scores"]) for game in kept]
    timeouts = [fault for fault in played.faults_of("faulty") if fault["kind"] == "timeout"]
    assert kinds.count("timeout") == len(timeouts) > 0
    assert kinds.count("crash") > kinds.count(1) >= 3 and 0.5 not in kinds
    late = next(game for game in reversed(played.games_of("faulty")) if game not in kept)
    with pytest.raises(ArenaError, match="it was dropped"):
        transcript(whole(played, late), late["fault"]["seat"])


def test_the_games_of_a_replaced_version_go_first(play):
    before = play(8, changed="fail('crash')", other="move = '5'")
    assert with_files(before, before.games) == before.games
    after = play(8, changed="move = '5'", other="move = '5'")
    assert with_files(after, after.games) == after.games
    assert len(with_files(after, before.games)) <= GAMES_WITH_ROOM - 16


def test_games_that_are_played_again_get_their_files_again(play):
    bots = {"one": "move = '1'", "two": "move = '2'"}
    play(20, **bots)
    played = play(5, redo=["one"], **bots)
    assert with_files(played, played.games) == played.games
    with Store(played.out) as store:
        counts = "SELECT (SELECT count(*) FROM attachments), count(*) FROM claims"
        assert store.query(counts) == [(10, 10)]


@pytest.mark.parametrize("is_released_format", [False, True])
def test_unsaved_games_are_recovered_and_a_stored_game_gains_no_other_files(
    play, is_released_format
):
    played = play(1, one="move = '1'", two="move = '2'")
    game = whole(played, played.games[0])
    table = Context("1", game.terms).table(map(bot_without_files, game.table.bots))
    record = game.record._replace(attachments=list(game.attached.packed.items()))
    later = game._replace(record=record._replace(number=2))
    bare = game._replace(record=record._replace(number=4))
    with Writer(played.out) as store:
        store.add(table, [bare.record._replace(attachments=())])
        store.add(table, [later.record, bare.record])
    if is_released_format:
        file = played.out / out_folder.UNSAVED
        file.write_bytes(pickle.dumps([entry[:2] for entry in pickle.loads(file.read_bytes())]))
    with Writer(played.out) as store:
        found = [store.with_attachments(store.find_game(each.id)) for each in (later, bare)]
    expected = {} if is_released_format else game.attached.packed
    assert [each.attached.packed for each in found] == [expected, {}]
