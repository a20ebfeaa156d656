"""A referee's game.yaml, folder, command and result are read without starting any bot."""

import json
import os
import subprocess
from unittest import mock

import pytest

from arena.commands.arguments import GameOptions
from arena.common.errors import ArenaError
from arena.config.league import read_league
from arena.games.referees import files
from arena.games.referees.command import filled_in
from arena.games.referees.result import BadResult, read_result
from arena.games.settling import settle
from arena.games.spec import GameChoice, load_game
from arena.process.forms import command_line
from tests.support import RANDOM

USUAL = "command: ./referee {bots}\n"


def spec_of(space, description=USUAL, players=None, **rules):
    space.write("mine/game.yaml", description)
    return GameChoice("mine", space.folder).specify(players, rules)


def test_a_description_needs_only_a_command_and_gives_its_rules_their_types(space):
    spec = spec_of(space, USUAL + "options: {size: 9, fog: false, map: '7', odds: 0.5}", size="11")
    assert (spec.name, spec.players, spec.rank_by) == ("mine", 2, "elo")
    assert dict(spec.rules) == {"size": 11, "fog": False, "map": "7", "odds": 0.5}
    assert GameChoice("mine/game.yaml", space.folder).source == spec.source


def test_each_mistake_in_a_description_has_its_line(space):
    lines = ["command: ./referee", "seets: 2", "result: xml", "each: -p", "options: {seed: 1}"]
    with pytest.raises(ArenaError) as raised:
        spec_of(space, "\n".join([*lines, "limit: 5", "seats: [0]"]))
    causes = ["{bots}", "seats", "lines", "{bot}", "another name", "needs a unit", "at least 1"]
    for number, (message, cause) in enumerate(
        zip(str(raised.value).splitlines(), causes, strict=True), 1
    ):
        assert f"mine/game.yaml:{number}: " in message and cause in message


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("time: 1s\nbots: [a.py, b.py]", "keeps the clocks itself"),
        ("bots: [a.py, {path: b.py, time: 1s}]", "none has a `time`"),
        ("openings: 2\nbots: [a.py, b.py]", "does not list its moves"),
    ],
)
def test_a_league_may_not_set_what_the_referee_decides(space, keys, cause):
    spec_of(space)
    space.bot("a"), space.bot("b")
    with pytest.raises(ArenaError, match=cause):
        read_league(space.folder / space.write("league.yaml", f"game: mine/\n{keys}"))


def test_a_command_reads_the_folder_once_for_all_its_bots_and_variants(space, monkeypatch):
    spec_of(space)
    monkeypatch.chdir(space.folder)
    options = GameOptions("mine/")
    with mock.patch.object(files, "take", wraps=files.take) as take:
        options.candidates([options.bot(str(RANDOM)), options.bot(str(RANDOM))])
        options.with_flags(memory="2GB").terms("mine/")
    assert take.call_count == 1


def test_a_large_folder_travels_as_an_index_and_its_files_once(space, monkeypatch):
    jar = os.urandom(2**20) * 25
    space.write("mine/lib/referee.jar", jar)
    (space.folder / "mine/logs").mkdir()
    spec = spec_of(space)
    assert len(spec.source) < 1000
    contents = files.contents_of(spec.source)
    monkeypatch.setenv("XDG_CACHE_HOME", str(space.folder / "another machine"))
    assert load_game(spec).name == "mine"  # Stored results can be read without the files.
    files.keep(spec.source, contents.__getitem__)
    assert (files.kept(spec.source) / "lib/referee.jar").read_bytes() == jar
    assert (files.kept(spec.source) / "logs").is_dir()


def test_the_revision_follows_the_files_and_the_command_but_no_log_comment_or_limit(space):
    space.write("mine/referee", "1")
    revision = spec_of(space).revision
    space.write("mine/referee.log", "by hand")
    assert spec_of(space, f"# Slow.\n{USUAL}limit: 1h").revision == revision
    assert spec_of(space, "command: ./referee -q {bots}").revision != revision
    space.write("mine/referee", "22")
    assert spec_of(space).revision != revision


def test_a_game_in_python_may_still_have_a_game_yaml_of_its_own(space):
    space.write("mine/game.py", (space.folder / space.example("turns")).read_text())
    assert not hasattr(load_game(spec_of(space, "anything: 1")), "description")


def printed(space, description, value):
    described = files.description_in(spec_of(space, description).source)
    command, env = filled_in(described, ["/a", "/b"], {"map": value})
    words = command_line(command, (), "python")
    return subprocess.check_output(words, env=os.environ | env, text=True).split("|")[:-1]


@pytest.mark.parametrize("value", ["plain", "", "a  b", "$(echo no); `echo no` '\"\\ * {map}"])
def test_a_rule_stays_text_however_the_command_quotes_it(space, value):
    line = r"""printf '%s|' {map} "<{map}>" '<{map}>' \'{map} '\'{map} {bots}"""
    expected = [value, f"<{value}>", f"<{value}>", f"'{value}", f"\\{value}", "/a", "/b"]
    assert printed(space, f"command: {line}", value) == expected
    words = "command: [printf, '%s|', {map}, {bots}]\neach: -p{n} '{bot} {map}'"
    assert printed(space, words, value) == [value, "-p1", f"/a {value}", "-p2", f"/b {value}"]


def test_braces_that_are_no_rule_are_left_to_the_shell(space):
    line = """map=x; { echo "${map}|{bots}|"; } | awk '{print}'"""
    assert printed(space, f"command: {line}\neach: {{bot}}", "y") == ["x", "/a /b"]


def outcome_of(space, form, output, players):
    game = load_game(spec_of(space, f"{USUAL}seats: {players}"))
    result = read_result(form, output.encode(), players)
    return settle(game, result.outcome(result.faulty), result.faulty)


def test_lines_are_the_first_whole_numbers_and_a_negative_one_is_a_fault(space):
    outcome = outcome_of(space, "lines", "League 4.\n1.5\n 0\r\n-1\n2 2\n7\n9\nseed=3", 3)
    assert (outcome.points, outcome.ending) == ((0, -1, 7), "fault")
    assert outcome.scores == pytest.approx((1 / 3, 0, 2 / 3))


def test_seats_without_a_fault_keep_their_order_above_those_with_one(space):
    last = json.dumps({"ranks": [0, 2, 1], "errors": [True, 0, 0]})
    outcome = outcome_of(space, "json", f'{{"ranks": [1, 1, 1]}}\n{last}\n{{"note": 1}}\nbye', 3)
    assert outcome.points is None and outcome.scores == pytest.approx((0, 1 / 3, 2 / 3))


def test_ranks_decide_the_order_where_there_are_points_too(space):
    outcome = outcome_of(
        space, "json", json.dumps({"ranks": [1, 0], "points": [5, 5]}, indent=1), 2
    )
    assert (outcome.scores, outcome.points) == ((0, 1), (5, 5))


@pytest.mark.parametrize(
    ("form", "output", "cause"),
    [
        ("lines", "", "no result"),
        ("lines", "3\n", "only 1 number"),
        ("lines", '{"ranks": [0, 1]}', "say `result: json`"),
        ("json", "1\n2\n", "no result"),
        ("json", '{"ranks": [0]}', "each of 2 seats"),
        ("json", '{"points": [NaN, 1]}', "as `points`"),
        ("json", '{"ranks": [0, 1], "errors": ["late", ""]}', "as `errors`"),
    ],
)
def test_a_result_that_cannot_be_used_says_why(form, output, cause):
    with pytest.raises(BadResult, match=cause):
        read_result(form, output.encode(), 2)
