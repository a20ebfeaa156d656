"""No sequence of edits, keeps, freezes, kills and runs loses a game or moves frozen standings."""

import re
import sqlite3
from contextlib import closing, suppress
from random import Random

import pytest

from arena.commands.freeze import set_frozen
from arena.common.errors import ArenaError
from arena.results.standings import LeagueResults
from arena.store.reader import Store
from arena.store.writer import Writer
from tests.support import Played

pytestmark = pytest.mark.usefixtures("trusted_games")
NAMES = ("bot0", "bot1", "bot2", "bot3")
DIVISIONS = [{"name": "Open"}, {"name": "Final", "from": {"Open": 2}, "format": "knockout"}]


class Killed(BaseException):
    """The run dies here."""


class Organiser:
    """An organiser does one thing at a time to a league, at random."""

    def __init__(self, space, monkeypatch, rng):
        self.space, self.monkeypatch, self.rng = space, monkeypatch, rng
        self.out = space.folder / "out"
        self.keys = {"game": space.example("turns"), "divisions": DIVISIONS}
        self.bots = space.plain_bots(4)[:3]
        space.play(self.bots, **self.keys)

    def edit_bot(self):
        self.space.bot(self.rng.choice(NAMES), go=f"# {self.rng.randrange(3)}")

    def edit_game(self):
        comment = ("from arena", f"# {self.rng.randrange(3)}\nfrom arena")
        other_rules = ("(1, 2, 3)", "(1, 2)")
        self.space.example("turns", *self.rng.choice([comment, comment, other_rules]))

    def edit_league(self):
        self.keys["rounds"] = self.rng.randint(1, 3)
        self.bots = [f"{name}.py" for name in self.rng.sample(NAMES, self.rng.randint(3, 4))]
        self.space.league(self.bots, **self.keys)

    def run(self, keep=()):
        """Run the league, and check that it gave warning of all that stopped counting."""
        counted = {game["id"] for game in self.space.export()}
        with suppress(ArenaError):  # A keep is refused if it is untrue, or the folder is frozen.
            played = self.space.play(keep=keep)
            gone = counted - {game["id"] for game in played.games}
            warned = sum(
                map(int, re.findall(r"(\d+) stored games? stops? counting", str(played.said)))
            )
            assert warned >= len(gone), played.said

    def keep(self):
        self.run(self.rng.sample([*NAMES, "stones"], 2))

    def kill(self):
        """Have a run die at one of its writes, with no chance to make another."""
        transaction, writes_left = Writer._transaction, self.rng.randrange(5)

        def until_killed(store):
            nonlocal writes_left
            if (writes_left := writes_left - 1) < 0:
                store._pending_games.clear()
                raise Killed
            return transaction(store)

        with self.monkeypatch.context() as patch, suppress(Killed):
            patch.setattr(Writer, "_transaction", until_killed)
            self.rng.choice([self.run, self.keep])()

    def freeze(self):
        set_frozen(self.out, Played(), frozen=True)

    def reopen(self):
        set_frozen(self.out, Played(), frozen=False)

    def stored_games(self):
        with closing(sqlite3.connect(self.out / "results.db")) as database:
            return set(database.execute("SELECT * FROM games JOIN details USING (id)"))

    def frozen_standings(self):
        with Store(self.out) as store:
            results = LeagueResults(store)
            return (results.rows, self.space.export()) if results.finality.is_frozen else None


@pytest.mark.parametrize("seed", range(8))
def test_stored_games_stay_and_frozen_standings_stand(scripted, monkeypatch, seed):
    rng = Random(seed)
    organiser = Organiser(scripted, monkeypatch, rng)
    edits = [organiser.edit_bot, organiser.edit_game, organiser.edit_league]
    runs = [organiser.run, organiser.keep, organiser.kill]
    for act in rng.choices([*edits, *runs, *runs, organiser.freeze, *[organiser.reopen] * 2], k=30):
        stored, frozen = organiser.stored_games(), organiser.frozen_standings()
        act()
        assert organiser.stored_games() >= stored, act.__name__
        if frozen and act != organiser.reopen:
            assert organiser.frozen_standings() == frozen, act.__name__
