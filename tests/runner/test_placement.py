"""A ladder's adaptive division gives newcomers games at once, and every bot its share."""

from collections import Counter
from contextlib import closing, contextmanager

import pytest

from arena.common.observer import Observer
from arena.config.league import read_league
from arena.records.manifest import Placement
from arena.report.division import DivisionReport
from arena.results.cautions import cautions
from arena.results.public_store import PublicStore
from arena.results.standings import LeagueResults
from arena.runner.copies import BotCopies
from arena.runner.ladder import LadderRounds
from arena.runner.league import LeagueRounds
from arena.runner.runner import Runner
from arena.store.reader import Store
from tests.scripted import ScriptedPool

pytestmark = pytest.mark.usefixtures("trusted_games")
GAMES, SHARE = 48, 24  # A bot's share is the games that its entry adds to the budget.


class Ladder:
    """This plays a ladder's rounds with scripted players, one state of the league at a time."""

    def __init__(self, space):
        self.space = space
        self.out = space.folder / "out"
        self.bots = {}
        self.games = GAMES

    def enter(self, *names, version=1):
        self.bots |= {name: self.space.bot(name, f"# {version}") for name in names}

    @contextmanager
    def _rounds(self):
        file = self.space.league(list(self.bots.values()), format="adaptive", games=self.games)
        league, observer = read_league(self.space.folder / file, playable=False), Observer()
        with (
            BotCopies(observer) as copies,
            closing(Runner(self.out, ScriptedPool(1, copies.folder), observer)) as runner,
        ):
            rounds = LadderRounds(
                league,
                rounds_of=lambda league: LeagueRounds(league, runner, copies, observer),
                news=lambda: None,
                must_stop=lambda: False,
                store=runner.store,
                copies=copies,
            )
            yield runner, rounds

    def plan(self):
        """Have the ladder pick what is due, and play none of it. Return all the picks."""
        with self._rounds() as (runner, rounds):
            rounds.prepare()
            next(rounds.rounds())
            return runner.store.picks(runner.store.manifest().divisions[0].context)

    def play(self):
        """Play all that is due, and return each bot's number of games."""
        with self._rounds() as (runner, rounds):
            runner.play(rounds)
        with Store(self.out) as store:
            (standings,) = LeagueResults(store).divisions
            assert len(standings.games) == standings.planned
            return {row.bot: row.games for row in standings.rows}

    def provisional(self):
        with Store(self.out) as store:
            (standings,) = LeagueResults(PublicStore(store)).divisions
            return DivisionReport(standings, 1, is_live=True).provisional


@pytest.fixture
def ladder(scripted):
    ladder = Ladder(scripted)
    ladder.enter(*"abcdef")
    assert sum(ladder.play().values()) == 6 * GAMES
    return ladder


def test_a_ladder_works_with_one_bot_and_with_two(scripted):
    ladder = Ladder(scripted)
    ladder.enter("a")
    assert ladder.play() == {"a": 0}
    ladder.enter("b")
    assert ladder.play() == {"a": GAMES, "b": GAMES}
    ladder.enter("b", version=2)
    assert ladder.play() == {"a": GAMES, "b": GAMES}


def test_a_newcomer_is_placed_in_mid_wave_against_the_whole_field(ladder):
    ladder.games = 2 * GAMES
    ladder.enter(*"abcdef")
    before = ladder.plan()
    ladder.enter("new")
    picks = ladder.plan()
    placements = picks[len(before) :]
    assert picks[: len(before)] == before
    assert all(isinstance(pick, Placement) for pick in placements)
    rounds = Counter(bot.name for bots, rounds in placements for bot in bots * rounds)
    assert rounds.pop("new") == 10
    assert set(rounds) == set("abcdef")
    assert "new" in ladder.provisional()
    assert ladder.plan() == picks
    assert sum(ladder.play().values()) == 7 * 2 * GAMES
    assert ladder.provisional() == set()


def test_the_next_wave_does_not_wait_for_placements(ladder):
    before = ladder.plan()
    ladder.enter("new")
    assert {isinstance(pick, Placement) for pick in ladder.plan()[len(before) :]} == {True, False}
    assert ladder.provisional() == {"new"}


def test_every_bot_keeps_its_share_as_others_come_and_go(ladder):
    for version in (2, 3, 1):
        ladder.enter("a", version=version)
        assert min(ladder.play().values()) >= SHARE
    del ladder.bots["b"], ladder.bots["c"]
    games = ladder.play()
    assert min(games.values()) >= SHARE
    assert sum(games.values()) <= 4 * (GAMES + SHARE)


def test_going_back_to_a_version_does_not_deal_it_new_games(ladder):
    first = [pick for pick in ladder.plan() if pick.bots[0].name == "a"]
    ladder.enter("a", version=2)
    ladder.plan()
    ladder.enter("a", version=1)
    assert [pick for pick in ladder.plan() if pick.bots[0] == first[0].bots[0]] == first


def test_a_newcomer_gets_its_share_although_the_budget_is_overspent(ladder):
    ladder.games = GAMES // 2
    before = ladder.play()
    ladder.enter("new")
    after = ladder.play()
    assert after["new"] == SHARE // 2
    assert all(after[name] >= games for name, games in before.items())


def test_a_note_of_groups_that_never_met_names_only_a_few(scripted):
    ladder = Ladder(scripted)
    ladder.games = 2
    ladder.enter(*"abcdefgh")
    ladder.play()
    with Store(ladder.out) as store:
        (standings,) = LeagueResults(store).divisions
        groups = dict.fromkeys(range(7), 0) | {7: 7}
        note = next(cautions(standings.games, standings.measure, groups))
    assert note.endswith(": a, b, c, d, e and 2 more; h")
