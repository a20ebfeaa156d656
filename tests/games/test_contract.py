"""What arena keeps about a game never clashes with the game's own attributes."""

import copy
import pickle
import time

import pytest

from arena.common.errors import GameError
from arena.games import Game, blame, lookup
from arena.games.anirac import Anirac
from arena.games.blame import GameStuck, blaming
from arena.games.hooks import Hooks, hooks_for, hooks_of
from arena.games.traits import traits_of
from tests.support import STONES

HOOK_NAMES = [name for name in vars(Hooks) if not name.startswith("__")]
CLASHING_NAMES = [*HOOK_NAMES, "game", "hooks", "_hooks", "_traits", "_teams", "_has_one_side"]


class Endless(Game):
    name = "endless"

    def start(self, setup):
        while True:
            pass


@hooks_for(Endless)
class EndlessHooks(Hooks):
    def legend(self):
        while True:
            pass


@pytest.mark.parametrize(("name", "protocol"), [("anirac", ""), ("chess", "uci"), ("go", "gtp")])
def test_a_subclass_keeps_the_hooks_whatever_its_attributes_are_called(name, protocol):
    if name == "chess":
        pytest.importorskip("chess", reason="needs the chess extra")
    built_in = lookup.load_class(name)
    variant = type("Variant", (built_in,), dict.fromkeys(CLASHING_NAMES, "mine"))()
    vars(variant).update(dict.fromkeys(CLASHING_NAMES, "mine"))
    hooks = hooks_of(variant)
    assert type(hooks) is type(hooks_of(built_in())) is not Hooks
    assert (hooks.engine_protocol, hooks.balance_caveat(2), hooks.legend()) == (protocol, "", [])
    assert traits_of(variant) == traits_of(built_in())
    assert {getattr(variant, attribute) for attribute in CLASHING_NAMES} == {"mine"}


def test_a_game_with_clashing_attributes_plays(scripted):
    attributes = f"{' = '.join(CLASHING_NAMES)} = 'mine'\n\n    def start"
    game = scripted.write("stones.py", STONES.replace("def start", attributes))
    played = scripted.play(scripted.plain_bots(2), game=game)
    assert [game["ending"] for game in played.games] == ["last-stone"] * 4


def test_hooks_follow_their_own_games_rules():
    with_swap, without_swap = Anirac(rules={"swap": True}), Anirac()
    assert "With swap" in hooks_of(with_swap).balance_caveat(1)
    assert hooks_of(without_swap).balance_caveat(1) == ""
    twin = copy.deepcopy(with_swap)
    assert hooks_of(twin).game is twin


@pytest.mark.parametrize(
    "call", [lambda game: game.start(""), lambda game: hooks_of(game).legend()]
)
def test_a_stuck_game_keeps_its_class_of_error_through_an_outer_blaming(monkeypatch, call):
    monkeypatch.setattr(blame, "STUCK_SECONDS", 1)
    with pytest.raises(GameStuck) as caught, blaming("outer"), blaming("endless"):
        call(Endless())
    assert str(caught.value).startswith("the game endless failed; no bot is to blame.\nIt is stuck")
    assert type(pickle.loads(pickle.dumps(caught.value))) is GameStuck


def test_an_error_that_only_says_so_is_not_a_stuck_game():
    with pytest.raises(GameError) as caught, blaming("game"):
        raise RuntimeError("It is stuck")
    assert not isinstance(caught.value, GameStuck)


def test_the_folder_of_adapters_is_not_a_game():
    assert "adapters" not in lookup.built_in_names()


def test_a_game_is_not_charged_for_waiting_for_a_core(monkeypatch):
    class Slow(Game):
        def start(self, setup):
            time.sleep(3.2)
            return "started"

    monkeypatch.setattr(blame, "STUCK_SECONDS", 1)
    monkeypatch.setattr(blame, "own_wait", time.monotonic)  # It seems to wait all the time.
    with blaming("slow"):
        assert Slow().start("") == "started"
