"""What a language model is told, and how its answer is read."""

import re

import pytest

from arena.games import IllegalMove, lookup
from arena.games.hooks import hooks_of
from arena.sdk.answers import move_in
from arena.sdk.prompts import Question, rules_of
from arena.sdk.replies import as_note, without_key
from tests.bots.turns import first_turn, game_of, turns_of
from tests.support import EXAMPLES

BLOTTO = EXAMPLES / "orders.py"


def game_named(name, **rules):
    if library := {"chess": "chess", "openspiel": "pyspiel"}.get(str(name).partition(":")[0]):
        pytest.importorskip(library, reason=f"needs {library}")
    return game_of(name, **rules)


def read(answer, name="anirac"):
    return move_in(answer, Question(first_turn(game_named(name))))


@pytest.mark.parametrize("name", lookup.built_in_names())
def test_every_option_of_a_built_in_game_shows_in_its_rules(name):
    game = game_named(name)
    assert len(rules_of(game)) > 200
    for key, value in game.rules.items():
        choices = game.options[key].choices
        other = choices[-1] if choices else not value if isinstance(value, bool) else value + 1
        if key != "obstacles":  # The position shows those.
            assert rules_of(game_of(name, **{key: other})) != rules_of(game), key


def test_a_users_game_is_told_by_its_docstring_and_options(tmp_path):
    (tmp_path / "duel.py").write_text(
        "from arena.games import anirac\nclass Duel(anirac.Anirac):\n"
        '    """A duel.\n\n    Corners are poison.\n    """\n    name = "duel"\n'
    )
    rules = rules_of(game_of(tmp_path / "duel.py", size=5))
    assert "5 by 5" in rules and "\nCorners are poison." in rules and "size = 5 (squares" in rules


def test_a_prompt_names_no_card_that_its_seat_has_not_seen():
    for _, turn in turns_of(game_of("prime-rummy"), most=8):
        fields = Question(turn).fields
        told = " ".join(fields[key] for key in ("position", "history", "moves"))
        seen = " ".join([*turn.view.values(), *(move for _, move in turn.history)])
        cards = [set(re.findall(r"\b[2-9ATJQK][CDHS]\b", text)) for text in (told, seen)]
        assert cards[0] == cards[1]


OPENSPIEL = "tic_tac_toe backgammon chess kuhn_poker goofspiel phantom_ttt hanabi matrix_rps"


@pytest.mark.parametrize(
    "name", [*lookup.built_in_names(), *(f"openspiel:{name}" for name in OPENSPIEL.split())]
)
def test_a_move_is_understood_by_the_name_that_the_prompt_gives_it(name):
    game = game_named(name)
    for state, turn in turns_of(game, most=4):
        question = Question(turn)
        assert list(question.moves.values()) == turn.legal
        for told, move in list(question.moves.items())[::7]:
            assert move_in(f"Let me see.\nMove: {told}", question) == move
            if name.startswith("openspiel"):
                assert told == hooks_of(game).move_label(state, turn.seat, move)


@pytest.mark.parametrize(
    "answer",
    [
        "b2",
        "B2.",
        "Move: B2",
        "a1 is weak, and c3 too.\n\n**Move:** `b2`",
        "a1 is weak.\n**Move: b2**\nThat stops c3.",
        "Move: a1\nNo, wait.\nFinal answer: b2",
        "Move: b2 (towards the centre)",
        "Move:\n```\nb2\n```",
        "Not a1.\n```text\nb2\n```",
        '```json\n{"why": "a1 is weak", "move": "b2"}\n```',
        "<think>Move: a1</think>b2",
        "Perhaps a1?</think>\nI like b2.",
        "a1 or c3? $\\boxed{b2}$",
        "Move: <b2>",
        "Move: b2 because it blocks c3",
        "The best square is b2, near the corner.",
        "a1 is tempting, but I will play b2.",
    ],
)
def test_the_move_is_found(answer):
    assert read(answer) == "b2"


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("", "empty"),
        ("<think>Move: a1", "empty"),
        ("Either a1 or b2 is good.", "several moves: a1 and b2"),
        ("Move: a1 or b2", "several"),
        ("My choices:\na1\nb2", "several"),
        ("I won't go to a1. Let me take z9.", "not clearly"),
        ("a1 is good. I go for z9.", "not clearly"),
        ("a1 is tempting, but the centre is better.", "not clearly"),
        ("If I play a1, I lose.", "not clearly"),
        ("a1 is good.\nMove: z9", "'z9'"),
        ("Move: c3-d4", "'c3-d4'"),
        ("Move: a1 or z9", "'a1 or z9'"),
        ("Move: a1 is taken, so z9", "'a1 is taken"),
        ("Move: a1 -> z9", "'a1 -> z9'"),
        ("Going to a1 is fatal. Take the centre.", "not clearly"),
        ("I resign rather than play a1.", "not clearly"),
        ("Move: a10", "'a10'"),
        ("Hello there", "no legal move"),
    ],
)
def test_no_move_is_guessed(answer, reason):
    with pytest.raises(IllegalMove, match=reason):
        read(answer)


@pytest.mark.parametrize(
    ("name", "answer", "move"),
    [
        ("chess", "Move: Nf3", "g1f3"),
        ("chess", "Move: Nf3 (g1f3)", "g1f3"),
        ("chess", "Move: 1. e4", "e2e4"),
        ("prisoners-dilemma", "I'd say C.", "c"),
        ("openspiel:tic_tac_toe", "Move: X(1, 1)", "4"),
        (BLOTTO, "Evenly.\nMove: `20 20 20 20 20`", "20 20 20 20 20"),
        (BLOTTO, "```\n100 0 0 0 0\n```", "100 0 0 0 0"),
    ],
)
def test_other_games_moves_are_found(name, answer, move):
    assert read(answer, name) == move


@pytest.mark.parametrize("filler", ["\n", " ", ".", "1, "])
def test_pages_of_one_character_do_not_hold_up_the_move(filler):
    assert read(f"Well{filler * 30_000}so be it.\nb2") == "b2"


def test_an_openspiel_seat_is_told_that_the_position_has_its_own_cards():
    assert "cards or dice of your own" in rules_of(game_named("openspiel:kuhn_poker"))
    assert "cards" not in rules_of(game_named("openspiel:tic_tac_toe"))


def test_a_free_form_game_gives_its_own_reason():
    with pytest.raises(IllegalMove, match="add up to 100"):
        read("Move: 1 2 3", BLOTTO)


def test_no_part_of_a_key_is_quoted():
    key = "sk-proj-0123456789abcdefWXYZ"
    for quote in (key, "sk-proj-****WXYZ", "...WXYZ", "23456789abc"):
        assert without_key(f"Wrong key: {quote}, sorry", key) == "Wrong key: ***, sorry"


def test_a_long_note_keeps_the_end_of_every_attempt():
    note = as_note([text for n in range(3) for text in ("é" * 90_000 + f"end{n}", "no")], "")
    assert len(note.encode()) < 50_000 and re.findall(r"end\d", note) == ["end0", "end1", "end2"]
