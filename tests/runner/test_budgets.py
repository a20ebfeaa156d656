"""`at_once` and `budget` hold back only their own bot, and an outage loses no finished game."""

import json
import re
import signal
from collections import Counter
from contextlib import closing, contextmanager

import pytest

from arena.commands.run import dry_run
from arena.commands.starters import house_bots
from arena.common.errors import ArenaError, Outage
from arena.common.wrong_setting import WRONG_SETTING
from arena.config.allowances import HOUSE_COUNTERS
from arena.config.league import read_league
from arena.runner import allowances
from arena.runner.copies import BotCopies
from arena.runner.ladder import LadderRounds
from arena.runner.league import LeagueRounds
from arena.runner.runner import Runner
from arena.runner.spending import Spending
from arena.store.reader import Store
from arena.workers.jobs import Reply, Trial
from tests.scripted import ScriptedPool
from tests.support import Played, script, wait_until

pytestmark = pytest.mark.usefixtures("trusted_games")
COST = 100  # The tokens that a game takes, for a bot whose name starts with "paid".


def names_at(table):
    return {bot.name for bot in table.bots}


class Meter:
    """This watches scripted pools, whose workers it lets queue a second batch."""

    def __init__(self, monkeypatch):
        self.down = set()  # The bots whose games end in an outage.
        self.reset()
        submit, collect = ScriptedPool.submit, ScriptedPool.collect

        def free_workers(pool):
            jobs = Counter(worker for _, worker in pool._jobs.values())
            workers = sorted(map(str, range(pool._size)), key=jobs.__getitem__)
            return [worker for worker in workers if jobs[worker] < 2]

        def metered_submit(pool, number, job, worker):
            submit(pool, number, job, worker)
            self.jobs[number] = job
            if isinstance(job, Trial):
                return
            self.late_jobs += self.has_failed
            playing = Counter(name for job, _ in pool._jobs.values() for name in self.names_in(job))
            self.most_at_once |= playing
            self.most_jobs = max(self.most_jobs, len(pool._jobs))

        def metered_collect(pool, timeout):
            self.looks += 1
            assert self.looks < 5000, "the runner spins"
            return [(job, self._metered(job, reply)) for job, reply in collect(pool, timeout)]

        monkeypatch.setattr(ScriptedPool, "free_workers", free_workers)
        monkeypatch.setattr(ScriptedPool, "submit", metered_submit)
        monkeypatch.setattr(ScriptedPool, "collect", metered_collect)

    def reset(self):
        self.jobs, self.most_at_once = {}, Counter()
        self.looks = self.late_jobs = self.most_jobs = 0
        self.has_failed = False

    @staticmethod
    def names_in(job):
        return {name for table, _ in getattr(job, "ranges", ()) for name in names_at(table)}

    def _metered(self, number, reply):
        job = self.jobs[number]
        for name in self.down & self.names_in(job):
            self.has_failed = True
            return Reply(final=True, error=Outage(name, "503"), spent=((name, "tokens", 7),))
        spent, played = [], []
        for index, records, seconds in reply.played:
            bots, counted = job.ranges[index].table.bots, []
            for record in records:
                names = [bots[place].name for place in record.seating]
                spent += [(name, "tokens", COST) for name in names if name.startswith("paid")]
                counts = [{"tokens": COST} if name.startswith("paid") else {} for name in names]
                counted.append(record._replace(counts=counts if any(counts) else ()))
            played.append((index, counted, seconds))
        return reply._replace(played=tuple(played), spent=tuple(spent))


@pytest.fixture
def meter(monkeypatch):
    return Meter(monkeypatch)


def field(space, others=2, **keys):
    return [{"path": space.bot("paid")} | keys, *space.plain_bots(others)]


def used(space, bot="paid"):
    with Store(space.folder / "out") as store:
        return Spending(store).of(bot).get("tokens", 0)


@pytest.mark.parametrize("number", ["2000000", "2_000_000", "2e6", "2,000,000", "2,000,000.0"])
@pytest.mark.parametrize("form", ["{{tokens: {}, usd: .5}}", "\n      tokens: {}\n      usd: 0.50"])
def test_a_budget_is_read_as_people_type_it(scripted, form, number):
    scripted.plain_bots(2)
    text = f"game: anirac\nbots:\n  - bot0.py\n  - path: bot1.py\n    budget: {form.format(number)}"
    (division,) = read_league(scripted.folder / scripted.write("l.yaml", text)).divisions
    assert division.bots[1].allowance.budget == (("tokens", 2e6), ("usd", 0.5))


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"at_once": 0}, "at_once: must be at least 1"),
        ({"budget": 5}, "budget: name the counter"),
        *(
            ({"budget": {"tokens": text}}, "budget: tokens: expected a number")
            for text in ("-1", "nan", "1e999", "2M", "1,5", "0,500", "")
        ),
    ],
)
def test_a_wrong_limit_is_refused(scripted, keys, cause):
    with pytest.raises(ArenaError, match=cause):
        read_league(scripted.folder / scripted.league(field(scripted, **keys)))


def test_at_once_covers_all_divisions_while_other_games_go_on(scripted, meter):
    scripted.workers = 4
    bots = [{"path": scripted.bot("paid2"), "at_once": 1}, *field(scripted, 3, at_once=2)]
    divisions = [{"name": "A"}, {"name": "B", "bots": ["paid.py", "bot0.py"]}]
    played = scripted.play(bots, divisions=divisions, rounds=3)
    assert len(played.games) == 66
    assert (meter.most_at_once["paid"], meter.most_at_once["paid2"]) == (2, 1)
    assert meter.most_jobs == 4  # Every worker had a batch, and none had a second.

    meter.reset()  # The keys are no part of a version.
    scripted.play([scripted.bot("paid2"), *field(scripted, 3)], divisions=divisions, rounds=3)
    assert not meter.jobs


def test_a_budget_holds_over_runs_versions_and_redo(scripted, meter):
    bots = field(scripted, budget={"tokens": 550}, at_once=1)
    played = scripted.play(bots, rounds=10)
    assert (len(played.games_of("paid")), len(played.games)) == (6, 26)
    assert {frozenset(game["bots"]) for game in played.games_of("paid")} == {
        frozenset(("paid", other)) for other in ("bot0", "bot1")
    }
    assert played.said[-2] == "Used over all runs: paid 600 of 550 tokens"
    assert "raise it\nIt has 34 games left" in played.said[-1]
    assert dry_run(scripted.folder / "league.yaml", played.out, Played(), redo=(), keep=())[2:] == [
        "paid has used 600 of 550 tokens, and has 34 games to play",
        "  going by 6 stored games, those take about 3,400 tokens",
        "  to play them all, it needs a budget of about 4,000 tokens",
        "  it has reached its budget, and plays nothing until that is raised",
    ]

    meter.reset()
    assert scripted.play().said[-1] == played.said[-1]
    assert len(scripted.play(redo=["paid"]).games) == 26
    scripted.bot("paid", "# Changed")
    lines = dry_run(scripted.folder / "league.yaml", played.out, Played(), redo=(), keep=())
    assert any("going by 6 stored games of an earlier version, those" in line for line in lines)
    assert not scripted.play().games_of("paid")
    assert not meter.jobs  # There was not even a trial.

    played = scripted.play(field(scripted, budget={"tokens": 4000}), rounds=10)
    assert len(played.games) == 60
    assert played.said[-1] == "Used over all runs: paid 4,000 of 4,000 tokens"
    assert len(scripted.play(redo=["bot0"]).games) == 40


def test_a_budget_ends_a_league_of_endless_rounds(scripted, meter):
    played = scripted.play(field(scripted, 1, budget={"tokens": 300}, at_once=1), rounds=10**6)
    assert len(played.games) == 3


def test_a_table_of_two_limited_bots_gets_its_turns(scripted, meter):
    limits = {"at_once": 1, "budget": {"tokens": 6000}}
    bots = [{"path": scripted.bot("paid2")} | limits, *field(scripted, 1, **limits)]
    played = scripted.play(bots, rounds=100)
    assert sum("paid2" in game["bots"] for game in played.games_of("paid")) >= 10


@pytest.mark.parametrize(
    ("keys", "others"),
    [
        ({"format": "adaptive", "games": 24}, 36),
        ({"format": "swiss"}, 8),
        ({"format": "knockout"}, 8),
    ],
)
def test_a_staged_format_plays_what_it_can_and_later_the_rest(scripted, meter, keys, others):
    size = 4 if "games" in keys else 5
    played = scripted.play(field(scripted, size, budget={"tokens": 100}, at_once=1), **keys)
    assert len(played.games_of("paid")) <= 1
    assert len(played.games) >= others
    assert "raise it" in played.said[-1]
    played = scripted.play(field(scripted, size, budget={"tokens": 1e6}), **keys)
    assert played.said[-1].startswith("Used")
    assert len(played.games_of("paid")) >= (12 if "games" in keys else 4)


@pytest.mark.parametrize("faults", [False, True])
def test_a_misspelt_counter_stops_its_bot_until_it_is_mended(scripted, meter, monkeypatch, faults):
    check = allowances.Allowances.check_counters
    if faults:
        monkeypatch.setattr(
            allowances.Allowances,
            "check_counters",
            lambda self, table, games: check(self, table, [g._replace(faults=[0]) for g in games]),
        )
    played = scripted.play(field(scripted, budget={"token": 100}, at_once=1), rounds=5)
    warning = (
        "paid has never counted 'token', so that budget limits nothing; did you mean 'tokens'?"
    )
    assert (len(played.games_of("paid")), len(played.games)) == (1, 11)
    assert played.said[-1].startswith(f"{warning}\nIt starts no more games. Mend its `budget`")
    lines = dry_run(scripted.folder / "league.yaml", played.out, Played(), redo=(), keep=())
    assert lines[-1] == f"  warning: {warning}"
    assert len(scripted.play(field(scripted, budget={"tokens": 1e6}), rounds=5).games) == 30


def test_a_bot_that_counts_nothing_is_only_warned_of(scripted, meter):
    played = scripted.play(
        [{"path": scripted.bot("free"), "budget": {"usd": 1}}, scripted.bot("b")], rounds=2
    )
    assert len(played.games) == 4
    assert sum(line.endswith("it counts nothing") for line in played.said) == 1


def test_counting_zero_is_counting(space):
    text = COUNTING.replace("10)", '10)\n    turn.count("rare", 0)')
    paid = {"path": space.write("paid.py", text), "budget": {"rare": 1}, "at_once": 1}
    played = space.play([paid, space.bot("other")], rounds=1)
    assert len(played.games) == 2 and not any("never counted" in line for line in played.said)


def test_only_the_unedited_model_bot_has_its_counters_checked_by_line(scripted):
    source = (house_bots() / "llm.py").read_text()
    assert set(re.findall(r'turn\.count\("(\w+)"', source)) == set(HOUSE_COUNTERS)
    text = "game: anirac\nbots:\n  - bot0.py\n  - path: m.py\n    budget: {tokens: 1, dollars: 5}"
    scripted.plain_bots(1)
    league = scripted.folder / scripted.write("l.yaml", text)
    for line_end in ("\n", "\r\n"):
        (scripted.folder / "m.py").write_text(source, newline=line_end)
        with pytest.raises(ArenaError, match=r"5: budget: dollars: llm\.py counts only 'tokens'"):
            read_league(league)
    scripted.write("m.py", f"{source}# Edited\n")
    assert ("dollars", 5) in read_league(league).divisions[0].bots[1].allowance.budget


def test_an_outage_lets_paid_games_finish_and_the_next_run_goes_on(scripted, meter):
    scripted.workers = 6
    bots = [*field(scripted, network=True, at_once=1), {"path": scripted.bot("paid2")}]
    bots[-1] |= {"network": True, "budget": {"tokens": 1e6}}
    meter.down = {"paid"}
    played = scripted.play(bots, rounds=4)
    assert "paid stayed unavailable" in played.said[-1] and "goes on" in played.said[-1]
    assert any("to finish; Ctrl-C" in line for line in played.said)
    assert not meter.late_jobs and not played.games_of("paid")
    assert used(scripted) == 7
    assert used(scripted, "paid2") == COST * len(played.games_of("paid2")) > 0

    meter.down = set()
    played = scripted.play()
    assert len(played.games) == 48 and not any(game["faults"] for game in played.games)


def test_counts_do_not_keep_a_failing_game_going_for_ever(scripted, meter, monkeypatch):
    collect = ScriptedPool.collect

    def failing(pool, timeout):
        replies = []
        for job, reply in collect(pool, timeout):
            if isinstance(meter.jobs[job], Trial):
                replies.append((job, reply))
            else:
                replies.append((job, Reply(final=False, spent=(("paid", "tokens", 1),))))
                replies.append((job, Reply(final=True, failure="a worker died")))
        return replies

    monkeypatch.setattr(ScriptedPool, "collect", failing)
    monkeypatch.setattr("arena.runner.runner._SAME_FAILURE_SECONDS", -1)
    with pytest.raises(ArenaError, match="giving up after 10 failures in a row: a worker died"):
        scripted.play(field(scripted, 1, at_once=1))
    assert used(scripted) == 10


@contextmanager
def ladder(space):
    """Yield a function that plays what a ladder lacks, and returns whether games are held back."""
    observer = Played()
    with (
        BotCopies(observer) as copies,
        closing(Runner(space.folder / "out", ScriptedPool(4, copies.folder), observer)) as runner,
    ):

        def play(bots, **keys):
            rounds = LadderRounds(
                read_league(space.folder / space.league(bots, **keys)),
                rounds_of=lambda league: LeagueRounds(league, runner, copies, observer),
                news=lambda: None,
                must_stop=lambda: False,
                store=runner.store,
                copies=copies,
            )
            runner.play(rounds)
            return rounds.is_held_back

        yield play, runner.allowances


@pytest.mark.parametrize("keys", [{"rounds": 5}, {"format": "adaptive", "games": 30}])
def test_a_ladder_goes_on_past_a_budget_and_an_outage(scripted, meter, monkeypatch, keys):
    with ladder(scripted) as (play, limits):
        assert play(field(scripted, 3, budget={"tokens": 300}, at_once=1), **keys)
        assert (used(scripted), meter.most_at_once["paid"]) == (300, 1)
        assert scripted.stored() >= 33

        meter.down = {"paid"}
        assert play(bots := field(scripted, 3, budget={"tokens": 1e6}), **keys)
        assert limits.why_barred("paid").endswith("is tried again after 5 min: 503")
        assert not limits.end_pauses()

        meter.down = set()
        monkeypatch.setattr(allowances, "perf_counter", lambda: float("inf"))
        assert limits.end_pauses()
        assert not play(bots, **keys)
        assert scripted.stored() == 60


COUNTING = """\
import os, time
from arena.sdk import Unavailable, run
def choose(turn):
    turn.count("tokens", 10)
    if mood := os.environ.get("MOOD"):
        if mood == "down":
            raise Unavailable("503")
        time.sleep(60)
    return turn.random_move()
run(choose)
"""


def test_a_real_run_counts_a_killed_game_and_ends_with_status_1(space):
    def league(mood, budget):
        paid = {"path": space.write("paid.py", COUNTING), "network": True, "env": {"MOOD": mood}}
        space.league([paid | {"budget": {"tokens": budget}}, space.bot("other")], time="100s")

    def total():
        return (space.folder / "out/results.db").exists() and space.stored() == 0 and used(space)

    wrong = {"path": space.write("wrong.py", "raise SystemExit('401: no such key')")}
    space.league([wrong | {"network": True}, space.bot("other")])
    said = space.arena("run", "league.yaml", "--out", "out", status=1).stderr
    assert "401: no such key" in said.partition("nothing to play")[0]

    league("slow", 20)
    process = space.start_run()
    wait_until(total)
    process.send_signal(signal.SIGKILL)
    process.wait()

    league("", 20)
    done = space.arena("run", "league.yaml", "--out", "out", status=1)
    assert "Report: " in done.stdout and "stopped: paid has used" in done.stderr
    (game,) = space.export()
    with Store(space.folder / "out") as store:
        record = store.find_game(game["id"]).record
    own_moves = record.movers[record.opening :].count(game["bots"].index("paid"))
    assert used(space) == 10 + 10 * own_moves

    space.env |= {"ARENA_OUTAGE_SECONDS": "0.1", "MOOD": "down"}
    words = ("--game", "anirac", "--network", "--secret", "MOOD", "--workers", "1")
    said = space.arena("versus", "paid.py", "other.py", *words, status=1).stderr
    assert "stopped: paid stayed unavailable" in said and "--out" in said


def test_a_model_that_is_out_of_reach_at_a_later_stage_is_not_left_out(space):
    space.env["ARENA_OUTAGE_SECONDS"] = "0.1"
    go = f"open({str(down := space.folder / 'down')!r}, 'w').close()"
    check = f"import os, sys\nif os.path.exists({str(down)!r}): sys.exit('{WRONG_SETTING}gone')\n"
    model = {"path": space.write("model.py", check + script(go=go)), "network": True}
    divisions = [
        {"name": "A", "bots": [model, space.bot("other")]},
        {"name": "B", "from": {"A": 2}},
    ]
    league = {"game": "anirac", "rounds": 1, "workers": 1, "sandbox": False, "divisions": divisions}
    space.write("league.yaml", json.dumps(league))
    said = space.arena("run", "league.yaml", "--out", "out", status=1).stderr
    assert "stopped: model stayed unavailable for 100 ms: gone" in said and "left out" not in said
    assert space.stored() == 2
