"""`new`, `check`, `submit`, `replay` and `play`."""

import shutil
import sys

import pytest

from tests.support import BOTS, RANDOM, needs, script

GREEDY = str(BOTS / "prime_rummy/greedy.py")


@pytest.mark.parametrize(
    "file",
    ["a.py", pytest.param("a.js", marks=needs("node")), pytest.param("a.c", marks=needs("cc"))],
)
def test_a_starter_plays_either_game_as_it_is(space, file):
    space.arena("new", file, "--game", "anirac")
    for game, words in (("anirac", []), ("prime-rummy", ["--game", "prime-rummy"])):
        said = space.arena("check", file, *words).stdout
        for text in ("OK: a played", f"games of {game}", "start-up", "slowest move", "peak memory"):
            assert said.count(text) == 1
    assert "already exists" in space.arena("new", file, "--game", "anirac", status=2).stderr


TAKEN = """
move = "take" if "take" in legal else "discard:" + view["new"]
"""


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (script(go="print(move); continue"), ["> go time=200", "without the word `move`"]),
        (script(go="print('move', move, end=''); continue"), ["no line break"]),
        (script(go="while True: pass"), ["FAILED (timeout)", "too slow"]),
        (script(go="[][1]"), ["Traceback", "IndexError", "> legal draw take"]),
        (script(start="exit()"), ["before saying `ready`", "> arena 1"]),
        (
            script(
                line="if word == 'view': view = dict(pair.split('=') for pair in rest)", go=TAKEN
            ),
            ["> played 0 take", "< move discard:", "just taken from the pile"],
        ),
        ("from arena.sdk import run\nrun(lambda turn: None)", ["must return a move"]),
    ],
    ids=["no word", "no line break", "slow", "exception", "no ready", "taken card", "no return"],
)
def test_check_explains_a_beginners_mistake(space, code, expected):
    words = ("--game", "prime-rummy", "--time", "200ms")
    said = space.arena("check", space.write("bot.py", code), *words, status=1).stdout
    assert all(text in said for text in expected), said


@pytest.fixture
def league(space):
    divisions = "[{game: anirac, rules: {size: 4}}, {game: prime-rummy}]"
    bots = space.plain_bots(2)
    space.write(
        "league.yaml",
        f"submissions: in\ntime: 300ms\nrounds: 2\nbots: {bots}\ndivisions: {divisions}",
    )
    return ("--to", "league.yaml")


def entries(space):
    return sorted(
        str(path.relative_to(space.folder / "in")) for path in space.folder.glob("in/*/*")
    )


def test_a_submission_joins_the_games_it_can_play_and_only_its_games_are_played(space, league):
    space.play()
    assert "Entered greedy for prime-rummy" in space.arena("submit", GREEDY, *league).stdout
    assert entries(space) == ["prime-rummy/greedy.py"]
    assert space.play().said == [
        "anirac: reusing 4 stored games, nothing to play",
        "prime-rummy: reusing 4 stored games, 8 games to play (new: greedy)",
    ]


def test_submitting_a_name_again_replaces_it_even_with_another_form(space, league):
    space.arena("submit", RANDOM, *league, "--name", "mine")
    space.write("folder/main.py", script())
    said = space.arena("submit", "folder", *league, "--name", "mine", "--game", "anirac").stdout
    assert "Replaced the earlier entry of mine for anirac" in said
    assert entries(space) == ["anirac/mine", "prime-rummy/mine.py"]


def test_a_bot_that_fails_the_leagues_own_limits_changes_nothing(space, league):
    space.arena("submit", RANDOM, *league, "--name", "mine", "--game", "anirac")
    said = space.arena("submit", space.bot("mine", go="time.sleep(0.5)"), *league, status=1).stdout
    assert "within 300ms" in said and "Nothing was entered" in said
    assert (space.folder / "in/anirac/mine.py").read_text() == (BOTS / "random_bot.py").read_text()


@pytest.mark.parametrize(
    "name", ["../x", "a/b", ".hidden", "", "-x", "=SUM(1)", "x\n", "__init__", "bot0"]
)
def test_an_unsafe_name_changes_nothing(space, league, name):
    assert "--name" in space.arena("submit", RANDOM, *league, "--name", name, status=2).stderr
    assert not (space.folder / "in").exists()


def test_a_bot_that_fails_the_game_it_is_meant_for_fails_whatever_else_it_plays(space, league):
    bot = space.bot("mine", start="# For Prime Rummy.", go="assert ':' not in move")
    assert "games of anirac" not in space.arena("check", bot, status=1).stdout
    assert "Nothing was entered" in space.arena("submit", bot, *league, status=1).stdout


def test_submissions_that_would_be_missed_get_a_warning(space):
    space.write("entries/loose.py", "")
    bots = space.plain_bots(2)
    assert "did you mean 'entries'" in space.play(bots, submissions="entires").said[0]
    assert "entries/loose.py is ignored" in space.play(bots, submissions="entries").said[0]


def test_a_transcript_makes_a_bot_repeat_its_moves(space):
    game = space.play([GREEDY, RANDOM], game="prime-rummy").games[1]
    transcript = space.arena("replay", "out", game["id"], "--transcript", "0").stdout
    answers = space.run(sys.executable, RANDOM, input=transcript).stdout.split()
    assert game["bots"][0] == "random_bot"
    assert answers[2::2] == [move for seat, move in game["moves"] if seat == 0]
    assert "has no game" in space.arena("replay", "out", "nonsense", status=2).stderr
    space.arena("replay", "out", game["id"], "--transcript", "2", status=2)


def test_a_person_plays_anirac_and_is_helped(space):
    first_move = space.bot("meek", go="move = legal[0]")
    typed = "d9\nhelp\nmoves\nC1\nc2\nc3\n"
    said = space.arena(
        "play", first_move, "--game", "anirac", "--rule", "size=3", input=typed
    ).stdout
    for text in (
        "a move is a square from a1 to c3",
        "a1 b1 c1 a2",
        "meek (White) plays a1",
        "You win (chain)",
    ):
        assert text in said


def test_a_person_sees_only_their_own_hand_with_its_totals(space):
    shutil.copy(RANDOM, space.folder)
    words = ("play", "random_bot.py", "--game", "prime-rummy", "--players", "3", "--seed", "1")
    said = space.arena(*words, input="drwa\nd\n").stdout
    before_the_end = said[: said.rindex("Your move")]
    assert "Did you mean draw?" in said and "you resigned" in said
    assert before_the_end.count("?? " * 6) == 4 and before_the_end.count("  red ") == 2
