import pytest

from arena.results.dead_stones import dead_stones_caution
from arena.results.notations import sgf
from arena.results.standings import LeagueResults
from arena.store.reader import Store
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


def saying(dead):
    """Return the code of an engine that calls these stones dead. With None, it cannot be asked."""
    if dead is None:
        return ""
    return f'known.append("final_status_list"); reply += " {dead}" * ("dead" in rest)'


@pytest.mark.parametrize(
    ("lists", "result", "note"),
    [
        (("a1", "A1"), "B+73.5", None),
        (("", None), "W+6.5", None),
        (("a1", ""), "W+6.5", "(Black called a1 dead; White called none dead). The result may be"),
        (("a1", None), "W+6.5", "(Black called a1 dead; White gave no list). The result may be"),
        (
            ("z99", "e5 e6"),
            "W+6.5",
            "gave no list; White called e5 and e6 dead). The result is not",
        ),
    ],
)
def test_stones_are_dead_only_if_both_say_so(space, lists, result, note):
    bots = [
        gtp(space, "one", ["= e5", "= e6"], saying(lists[0])),
        gtp(space, "two", ["= a1"], saying(lists[1])),
    ]
    space.play(bots, **GO)
    with Store(space.folder / "out") as store:
        results = LeagueResults(store)
        games = results.divisions[0].games.stored_round(0).values()
        (text,) = (sgf.write(game) for game in games if game.seated[0].name == "one")
        caution = dead_stones_caution(results.divisions[0].games)
    assert f"PB[one]PW[two]RE[{result}]" in text
    if note:
        assert note in text and "not agreed in 2 games" in caution
        (doubtful,) = (game.id for game in games if "may be wrong" in sgf.write(game))
        assert f"1 of them may have the wrong winner ({doubtful})" in caution
    else:
        assert "GC[" not in text and not caution


def test_an_engine_that_lists_kgs_rules_is_told_the_rules_before_the_komi(space):
    kata = gtp(space, "kata", line='known.append("kgs-rules")')
    played = space.play([kata, gtp(space, "two")], **GO)
    game = as_black(played, "kata")
    assert "clear_board\nkgs-rules chinese\nkomi 7.5\n" in played.transcript(game, 0)
    assert all("< kgs-rules chinese" in log for log in played.logs_of("kata"))
    assert "kgs" not in played.transcript(game, 1) + "".join(played.logs_of("two"))
