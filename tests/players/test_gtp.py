import pytest

from tests.players.engines import gtp

GO = {"game": "go", "rules": {"size": 9}, "rounds": 1, "openings": 0}


def as_black(played, bot):
    return next(game for game in played.games if game["bots"][0] == bot)


def test_replies_in_every_form_and_only_listed_commands(space):
    one = gtp(space, "one", ["= D4", "=1 j9", "thinking\n= e5\nand more", "= resign"])
    played = space.play([one, gtp(space, "two", ["= a1", "= a2", "= a3", "= a4"])], **GO)
    game = as_black(played, "one")
    assert [move for _, move in game["moves"]] == ["d4", "a1", "j9", "a2", "e5", "a3"]
    assert (game["ending"], game["scores"], game["faults"]) == ("resignation", [0, 1], [])
    sent = played.transcript(game, 0)
    assert "boardsize 9\nclear_board\nkomi 7.5\ngenmove black\nplay white A1\n" in sent
    assert "time_" not in sent + "".join(played.logs_of("one"))


def test_an_engine_without_list_commands_plays(space):
    old = gtp(
        space, "old", line='reply = "? unknown command" if word == "list_commands" else reply'
    )
    played = space.play([old, gtp(space, "two")], **GO)
    assert [(game["ending"], game["scores"]) for game in played.games] == [("score", [0, 1])] * 2


def test_a_refusal_is_told_in_the_engines_own_words(space):
    small = gtp(space, "small", line='reply = "? only 19 lines" if word == "boardsize" else reply')
    fussy = gtp(space, "fussy", line='reply = "? not there" if word == "play" else reply')
    played = space.play([small, fussy, gtp(space, "two", ["= d4", "= e5"])], **GO)
    assert "only 19 lines" in played.row("small").problem
    faults = played.faults_of("fussy")
    assert [(fault["kind"], "not there" in fault["detail"]) for fault in faults] == [
        ("illegal", True)
    ] * 2


@pytest.mark.parametrize(("second_list", "result"), [("A1", "B+73.5"), ("", "W+6.5")])
def test_stones_are_dead_only_if_both_say_so(space, second_list, result):
    def saying(dead):
        return f'known.append("final_status_list"); reply += " {dead}" * ("dead" in rest)'

    bots = [
        gtp(space, "one", ["= e5", "= e6"], saying("a1")),
        gtp(space, "two", ["= a1"], saying(second_list)),
    ]
    space.play(bots, **GO)
    games = space.arena("export", "out", "--format", "sgf").stdout
    assert f"PB[one]PW[two]RE[{result}]" in games
