import subprocess

import pytest

from arena.commands.arguments import GameOptions
from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.players.setup_warnings import Surroundings, path_warnings
from arena.process.makefiles import with_variables
from arena.runner.copies import BotCopies, entrant_of
from tests.support import RANDOM, needs, script

pytestmark = needs("make")
MAKEFILE = """\
EXE = usual
WORDS = default
all:
\tcat $(EVALFILE) > net.txt
\techo '$(WORDS)' >> net.txt
\tcp engine.txt $(EXE) && cp engine.txt tool && chmod +x $(EXE) tool
"""


def engine(space):
    space.write("engine/src/Makefile", MAKEFILE)
    space.write("engine/COPYING.txt", "")
    space.write("engine/src/unused.c", "")
    code = script(go="print(open('src/net.txt').read(), file=sys.stderr)")
    space.write("engine/src/engine.txt", f"#!/usr/bin/env python3\n{code}")
    return "engine"


def test_variables_reach_make_as_typed_and_a_changed_file_is_built_in_again(space):
    net = space.folder / space.write("nets/big.nnue", "first\n")
    make = {"EVALFILE": str(net), "WORDS": '1.10 "two"; *', "EXE": "mine"}
    bots = [{"path": engine(space), "make": make}, RANDOM]
    assert 'first\n1.10 "two"; *\n' in space.play(bots, rounds=1).logs_of("engine")[0]
    net.write_text("the second\n")
    played = space.play()
    assert "the second\n" in played.logs_of("engine")[0]
    assert any("the mount big.nnue differs" in text for text in played.said)


def test_a_file_that_the_build_cannot_find_is_explained(space):
    space.write("big.nnue", "")
    flags = ("--game", "anirac", "--make", "EVALFILE=big.nnue")
    said = space.arena("versus", engine(space), RANDOM, *flags, status=1)
    assert "EVALFILE=big.nnue" in said.stderr and "whole path" in said.stderr


def test_only_the_values_of_variables_make_a_version(space):
    def version(*make):
        with BotCopies(Observer()) as copies:
            return copies.take(GameOptions("anirac", make=make).bot(path)).version

    path = str(space.folder / engine(space))
    assert version() != version("A=1", "B=") == version("B=", "A=1") != version("A=2", "B=")


@pytest.mark.parametrize(
    ("make", "cause"),
    [("A=1", "has no makefile"), ("pgo", "takes KEY=VALUE"), ("-j=2", "name of a variable")],
)
def test_a_variable_that_cannot_be_given_is_an_error(make, cause):
    with pytest.raises(ArenaError, match=cause), BotCopies(Observer()) as copies:
        copies.take(GameOptions("anirac", make=[make]).bot(RANDOM))


@pytest.mark.parametrize("build", ["cd . && make -s A=own", ("make", "-s", "A=own")])
def test_a_bots_own_build_gets_them_after_its_arguments(tmp_path, build):
    (tmp_path / "Makefile").write_text("all:\n\techo $(A)\n")
    command = with_variables(build, [("A", "given")])
    words = ["bash", "-c", command] if isinstance(command, str) else command
    assert subprocess.check_output(words, cwd=tmp_path, text=True) == "given\n"


def test_paths_among_a_compilers_flags_are_found_but_not_published(space):
    nets = space.folder / "nets"
    nets.mkdir()
    make = [f"FLAGS=-I{nets} -O1 -Wl,-rpath,{nets}"]
    options = GameOptions("chess", protocol="uci", make=make)
    with BotCopies(Observer()) as copies:
        bot = copies.take(options.bot(str(space.folder / engine(space))))
        assert not list(path_warnings(bot, Surroundings(copies.folder, (), True, lambda _: True)))
    assert "made with 'FLAGS=-I…/nets -O1 -Wl,-rpath,…/nets'" in entrant_of(bot).runs
