"""What a hosted game shows and attaches has limits, and passing one costs nobody the game."""

import json
import zlib
from random import Random

import pytest

from arena.common.errors import GameError
from arena.games import Outcome
from arena.referee import attachments
from tests.referee.test_hosted import game_of, highest, play
from tests.scripted import ScriptedPlayer


def unpacked(record):
    return {name: zlib.decompress(packed) for name, packed in record.attachments}


def kept_by(deeds):
    """Return what is kept of a game that does nothing but `deeds`."""

    def run(game, host):
        deeds(host)
        return Outcome.draw(2, "done")

    return unpacked(play(game_of(run), "", ""))


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("Zug 1.json", "Zug 1.json"),
        ("../../etc/x", "_._.._etc_x"),
        ("C:\\x\n\ud800", "C__x__"),
        (".positions", "_positions"),
        ("", "_"),
        ("n" * 500 + ".html", "n" * 95 + ".html"),
    ],
)
def test_a_name_is_never_a_path(name, kept):
    assert kept_by(lambda host: host.attach(name, "é\ud800")) == {kept: "é?".encode()}


def test_a_file_past_a_limit_is_left_out_with_a_note(monkeypatch):
    monkeypatch.setattr(attachments, "MAX_BYTES", 3 * 2**20)
    monkeypatch.setattr(attachments, "MAX_PACKED", 2**20)

    def attach(host):
        for _ in range(3):  # A file that is replaced takes no room.
            host.attach("fits", bytes(2 * 2**20))
        host.attach("long", bytes(2 * 2**20))
        host.attach("noise", Random(0).randbytes(2**20))
        for number in range(100):
            host.attach(str(number), "")

    kept = kept_by(attach)
    assert kept.pop(".notes").decode().splitlines() == [
        "long was not kept, since a game's files may have 3 MB.",
        "noise was not kept, since a game's files may have 1 MB when compressed.",
        "Only the first 20 files of a game are kept.",
    ]
    assert list(kept) == ["fits", *map(str, range(19))]


def test_past_the_limit_on_positions_the_last_is_still_kept():
    kept = kept_by(lambda host: [host.show(f"{n:<30000}") for n in range(2000)])
    texts = [text for _, text in json.loads(kept[".positions"])]
    assert {len(text) for text in texts} == {attachments.MAX_POSITION_TEXT}
    assert [int(text[:9]) for text in texts] == [*range(838), 1999]
    assert b"positions are missing" in kept[".notes"]


@pytest.mark.parametrize(
    "mistake", [lambda host: host.show(None), lambda host: host.attach("a.json", {})]
)
def test_a_wrong_type_is_the_games_error(mistake):
    with pytest.raises(GameError, match=r"must (show|attach)"):
        kept_by(mistake)


def test_only_a_seat_that_makes_a_fault_has_its_input_kept_and_only_of_that_game():
    game, failing = (
        game_of(highest),
        ScriptedPlayer("if turn == 2 and fails: fail('crash')", fails=0),
    )
    assert not play(game, "", failing).attachments
    failing.heard, failing._names["fails"] = "", 1
    kept = unpacked(play(game, "", failing))
    assert failing.heard.startswith("points ") and failing.heard.count("go ") == 2
    assert kept == {".input 1": failing.heard[failing.heard.index("game ") :].encode()}
