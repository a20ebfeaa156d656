"""Events and stages are played from a league file."""

import json
from collections import Counter

import pytest
import yaml

from arena.common.errors import ArenaError
from arena.runner.runner import Runner
from arena.store.reader import Store
from arena.store.writer import Writer
from tests.support import ARENA, EXAMPLES, wait_until

OPEN = {"name": "Open", "format": "swiss", "pairings": 3}
FINALS = {"name": "Finals", "format": "knockout", "from": {"Open": 4}}
FIRST_MOVE = "move = legal[0]"


def ranks(played, division):
    return {row.bot: row.rank for row in played.rows if row.division == division}


def games_in(played, division, stage=None):
    return [
        game
        for game in played.games
        if game["division"] == division and stage in (None, game["stage"])
    ]


def test_the_top_of_a_swiss_meet_in_a_knockout_on_new_deals(scripted):
    played = scripted.play(scripted.plain_bots(7), divisions=[FINALS, OPEN])
    best = list(ranks(played, "Open"))
    semis = {frozenset(game["bots"]) for game in games_in(played, "Finals", 1)}
    assert semis == {frozenset(best[0:4:3]), frozenset(best[1:3])}
    assert list(ranks(played, "Finals").values()) == [1, 2, 3, 4]
    assert Counter(game["stage"] for game in games_in(played, "Open")) == {1: 12, 2: 12, 3: 12}
    assert sum(row.match_points for row in played.rows if row.division == "Open") == 12
    assert set(Counter(game["deal"] for game in played.games).values()) == {2}
    assert scripted.stored() == len(played.games)
    assert all("nothing to play" in line for line in scripted.play().said)


def test_a_stop_at_any_time_changes_nothing(scripted, monkeypatch):
    bots = scripted.plain_bots(6)
    whole = scripted.play(bots, divisions=[OPEN, FINALS], rounds=1, out="whole", workers=1)
    record = Runner._record

    def record_and_stop(runner, source, finished):
        record(runner, source, finished)
        if finished:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Runner, "_record", record_and_stop)
        while scripted.stored() < len(whole.games):
            with pytest.raises(KeyboardInterrupt):
                scripted.play(workers=2 + scripted.stored() % 5)
            assert all(game in whole.games for game in scripted.export())
    resumed = scripted.play()
    assert (resumed.games, resumed.rows) == (whole.games, whole.rows)


def test_several_divisions_feed_one_in_the_order_given(scripted):
    bots = scripted.plain_bots(6)
    groups = [{"name": "B", "bots": bots[:3]}, {"name": "A", "bots": bots[3:]}]
    last = {"name": "Last", "from": {"Finals": 2}}
    played = scripted.play(bots, divisions=[*groups, FINALS | {"from": {"A": 1, "B": 2}}, last])
    semi = {bot for game in games_in(played, "Finals", 1) for bot in game["bots"]}
    assert semi == set(list(ranks(played, "B"))[:2])
    assert set(ranks(played, "Last")) == set(list(ranks(played, "Finals"))[:2])
    assert {game["stage"] for game in games_in(played, "Last")} == {None}


def test_qualifiers_come_from_all_games_while_another_division_is_still_playing(
    scripted, monkeypatch
):
    monkeypatch.setattr(Writer, "is_commit_due", False)
    divisions = [{"name": "Open"}, {"name": "Long", "rounds": 50}, FINALS | {"from": {"Open": 2}}]
    played = scripted.play(scripted.plain_bots(4), divisions=divisions, workers=1)
    assert set(ranks(played, "Finals")) == set(list(ranks(played, "Open"))[:2])


@pytest.mark.parametrize("format", ["swiss", "knockout"])
def test_an_event_is_paired_again_from_where_a_bot_is_left_out(scripted, format):
    bots = [scripted.bot("late"), *scripted.plain_bots(7)]
    before = scripted.play(bots, format=format, rounds=11)
    scripted.bot("late", go="fail('timeout')")
    played = scripted.play(workers=5)
    standing = [game for game in games_in(before, "anirac", 1) if "late" not in game["bots"]]
    assert games_in(played, "anirac", 1) == standing and played.row("late").status != "ok"
    assert played.games_of("late") == [] and played.rows[0].rank == 1
    assert scripted.play(workers=1, out="alone").games == played.games == scripted.play().games


def test_a_slow_tie_holds_up_no_other_division(space):
    waits = f"while not os.path.exists({str(space.folder / 'go')!r}): time.sleep(0.05)"
    slow = {"name": "Slow", "format": "knockout", "bots": [space.bot("slow", go=waits), "bot0.py"]}
    divisions = [slow | {"time": "200s", "rounds": 1}, OPEN, FINALS]
    space.league(space.plain_bots(4), divisions=divisions, workers=3, sandbox=False)
    run = space.start(*ARENA, "run", "league.yaml", "--out", "out")
    wait_until(
        lambda: (
            space.stored()
            and any(game["division"] == "Finals" and game["stage"] == 2 for game in space.export())
        )
    )
    space.write("go", "")
    assert "Final " in run.communicate()[0] and run.returncode == 0


def test_redo_reaches_a_later_stage(scripted):
    played = scripted.play(scripted.plain_bots(4), divisions=[OPEN, FINALS])
    again = scripted.play(redo=["bot0"])
    assert again.games == played.games
    assert "to play" in again.said[-1] and "nothing" not in again.said[-1]


def test_a_bye_ranks_a_bot_that_has_no_game(scripted):
    played = scripted.play(scripted.plain_bots(3), format="swiss", pairings=1)
    assert (played.row("bot2").match_points, played.row("bot2").games) == (1, 0)
    assert played.row("bot2").rank in (1, 2)


def test_ties_go_by_points_and_teams_are_sides(scripted):
    bots = [
        scripted.bot("kind", go="move = 'cooperate' if 'cooperate' in legal else legal[0]"),
        scripted.bot("mean", go="move = legal[-1]"),
    ]
    assert scripted.play(bots, game="prisoners-dilemma", format="knockout").row("mean").rank == 1
    bots.append(scripted.bot("broken", go="fail('crash')"))
    assert (
        scripted.play(bots[::-2], game="prisoners-dilemma", format="knockout").row("broken").rank
        == 2
    )
    played = scripted.play(
        scripted.plain_bots(4), game=str(EXAMPLES / "teams.py"), format="swiss", pairings=3
    )
    assert sum(row.match_points for row in played.rows) == 6


@pytest.mark.parametrize(
    ("finals", "cause"),
    [
        ("from: {Opn: 2}", "did you mean 'Open'"),
        ("from: {Finals: 2}", "Finals waits for Finals"),
        ("from: {Open: 5}", "only 4 bots"),
        ("from: {Open: 1}", "1 bot cannot fill"),
        ("from: {Open: 0}", "from: Open:"),
        ("from: {}", "as in {Open: 8}"),
        ("format: swiss, pairings: 4", "`format: round-robin`"),
        ("from: {Open: 2}, format: swiss, pairings: 2", "`format: round-robin`"),
        ("from: {Open: 2}, against: [{path: bot0.py, args: [x]}]", "two different bots"),
        ("from: Open", "as in {Open: 8}"),
        ("from: {Open: 2}, bots: [bot0.py]", "takes the place of `bots`"),
        ("from: {Open: 2}, game: prime-rummy", "play anirac"),
        ("from: {Open: 2}, pairings: 2", "needs `format: swiss`"),
        ("game: prime-rummy, players: 3, format: knockout", "needs two sides"),
        (f"game: {EXAMPLES / 'solo.py'}, format: swiss", "bots do not meet"),
    ],
)
def test_an_impossible_event_is_an_error_by_line(scripted, finals, cause):
    scripted.plain_bots(4)
    scripted.write(
        "league.yaml",
        f"game: anirac\nbots: bot*.py\ndivisions:\n- name: Open\n- {{name: Finals, {finals}}}",
    )
    with pytest.raises(ArenaError, match=r"league.yaml:5: ") as error:
        scripted.play()
    assert cause in str(error.value) and scripted.stored() == 0


def test_the_terminal_and_the_report_show_each_tie(space, tab):
    bots = [space.bot(name, go=FIRST_MOVE) for name in ("<b>one", "two", "three")]
    space.league(bots, divisions=[OPEN, FINALS | {"from": {"Open": 3}}])
    said = space.arena("run", "league.yaml", "--out", "out").stdout
    assert "Buchholz" in said and "level after 2 extra rounds, so the higher seed wins" in said
    final = next(line for line in said.splitlines() if line.startswith("  Final "))
    (id,) = (game["id"] for game in space.export() if f" {game['id']} " in final)
    assert (
        "~ 50%" in final
        and "% to " in final
        and "Result" in space.arena("replay", "out", id).stdout
    )
    for place, games in ((".cross a", 4), (".bracket a", 8)):
        tab.goto((space.folder / "out/index.html").as_uri())
        assert "<b>one" in tab.inner_text(place.split()[0]) and "% to " in tab.inner_text(place)
        tab.click(place)
        tab.wait_for_selector("#games tbody tr")
        assert tab.locator("#games tbody tr").count() == games


def test_an_anonymous_event_has_the_same_ties_in_public(scripted):
    for number in range(7):
        scripted.bot(f"entries/anirac/person{number}")
    league = {"game": "anirac", "anonymous": True, "submissions": "entries", "rounds": 2}
    scripted.write("league.yaml", yaml.safe_dump(league | {"divisions": [OPEN, FINALS]}))
    played = scripted.play()
    scripted.arena("report", "out")
    public = json.loads((played.out / "report/standings.json").read_text())
    assert [(row["rank"], row["games"], row["match_points"]) for row in public] == [
        (row.rank, row.games, row.match_points) for row in played.rows
    ]
    assert "person" not in (played.out / "index.html").read_text()
    assert len(json.loads(scripted.arena("grades", "out", "--format", "json").stdout)) == 7 + 4


def test_a_glob_is_seeded_by_lot_in_an_anonymous_league(scripted):
    names = [name.removesuffix(".py") for name in scripted.plain_bots(8)]
    played = scripted.play(["bot*.py"], format="knockout", anonymous=True)
    with Store(played.out) as store:
        seeds = [bot.name for bot in store.manifest().divisions[0].by_seed]
    assert seeds != sorted(seeds) == names
