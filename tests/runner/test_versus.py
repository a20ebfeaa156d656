from contextlib import closing

import pytest

from arena.commands.arguments import GameOptions
from arena.common.observer import Observer
from arena.records.bots import BotSource
from arena.runner.copies import BotCopies
from arena.runner.duel import open_duel
from arena.runner.runner import Runner
from arena.runner.versions import Versions
from arena.runner.versus import VersusRounds
from arena.stats.sequential import Hypotheses
from tests.scripted import ScriptedPool

GOES_OUT = "move = legal[-1] if 'out' in legal[-1] else move"


def versus(scripted, out, workers, seats, max_rounds=None):
    (terms,) = GameOptions("prime-rummy", seats).candidates([])
    quiet, most = Observer(), max_rounds and max_rounds * seats
    with BotCopies(quiet) as copies:
        files = [scripted.bot("new", go=GOES_OUT), scripted.bot("old")]
        bots = [copies.take(BotSource(file, scripted.folder / file)) for file in files]
        pool = ScriptedPool(workers, copies.folder)
        with closing(Runner(scripted.folder / out, pool, quiet)) as runner:
            versions = Versions(runner.store, copies)
            setup = open_duel(runner.store, terms, versions, quiet, seed="1", book=None)
            manifest, hypotheses = setup.manifest("", *bots), Hypotheses(0, 50)
            played = VersusRounds(setup, *bots, manifest, hypotheses=hypotheses, max_games=most)
            played.resume()
            runner.play(played)
    return played.test.verdict, played.test.llr, scripted.export(out)


@pytest.mark.parametrize("seats", [2, 3])
def test_neither_workers_nor_a_pause_change_a_verdict(scripted, seats):
    verdict, _, games = unbroken = versus(scripted, "alone", 1, seats)
    assert verdict == "accepted"
    assert versus(scripted, "paused", 6, seats, max_rounds=4)[::2] == (
        "undecided",
        games[: 4 * seats],
    )
    assert versus(scripted, "paused", 6, seats) == unbroken
