"""A league can be worked out without a trial and without a write."""

from arena.common.observer import Observer
from arena.config.league import read_league
from arena.runner.changes import describe_workload
from arena.runner.copies import BotCopies
from arena.runner.cups import Cups
from arena.runner.planning import plan_league
from arena.runner.versions import Versions
from arena.store.reader import EmptyStore, Store


def plan_from(store, scripted):
    """Return the plan of the league's only division."""
    league = read_league(scripted.folder / "league.yaml")
    with BotCopies(Observer()) as copies:
        (plan,) = plan_league(
            league, league.seed, store, copies, Versions(store, copies), Cups(store)
        ).values()
    return plan


def test_a_plan_made_without_a_store_is_what_a_run_then_plays(scripted):
    scripted.league(scripted.plain_bots(3))
    with EmptyStore(scripted.folder / "out") as store:
        plan = plan_from(store, scripted)
    assert not (scripted.folder / "out").exists()
    played = scripted.play()
    assert (plan.workload.stored, plan.workload.planned) == (0, len(played.games))
    with Store(played.out) as store:
        [division] = store.manifest().divisions
    # Only a run reads the bots' code, to tell copies.
    entrants = tuple(entrant._replace(code="", code_version="") for entrant in division.entrants)
    assert division._replace(entrants=entrants) == plan.division


def test_a_plan_is_compared_with_the_last_run_without_writing(scripted):
    out = scripted.play(scripted.plain_bots(3)).out
    before = {file: file.read_bytes() for file in out.iterdir()}
    scripted.bot("bot0", go="edited = True")
    with Store(out) as store:
        plan = plan_from(store, scripted)
        assert "(changed: bot0)" in describe_workload(plan.division, 12, 4, store.manifest(), ())
    assert (plan.workload.stored, plan.workload.planned) == (4, 12)
    assert {file: file.read_bytes() for file in out.iterdir()} == before
