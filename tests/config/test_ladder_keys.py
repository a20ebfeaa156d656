"""These tests cover the league keys that only a ladder uses."""

import pytest

from arena.common.errors import ArenaError
from arena.config.ladder import SignUpRules
from arena.config.league import read_league


@pytest.fixture
def read(tmp_path):
    def read(keys, start="game: anirac\nsubmissions: entries\n"):
        (tmp_path / "league.yaml").write_text(start + keys)
        return read_league(tmp_path / "league.yaml", playable=False)

    return read


def test_a_league_takes_no_sign_ups_unless_it_asks(read):
    league = read("team_size: 3")
    assert (league.signup, league.uploads.disk_limit) == (None, None)


def test_sign_up_brings_its_limits(read):
    league = read("signup: Open")
    assert league.signup == SignUpRules(code="", max_entrants=1000, team_size=1)
    assert league.uploads.disk_limit == 20 * 2**30


def test_a_code_stays_as_it_was_typed(read):
    league = read("signup: {code: 007}\nteam_size: 4\nmax_entrants: 50\ndisk_limit: 1 GB")
    assert league.signup == SignUpRules(code="007", max_entrants=50, team_size=4)
    assert league.uploads.disk_limit == 2**30


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("signup: true", "expected open or {code: TEXT}"),
        ("signup: {code: }", "`code` is missing"),
        ("signup: {code: ' '}", "code"),
        ("signup: {cod: x}", "code"),
        ("disk_limit: 0GB", "no room for one upload"),
        ("team_size: 0", "at least 1"),
    ],
)
def test_a_mistake_is_named_with_its_line(read, keys, cause):
    with pytest.raises(ArenaError, match=r"league\.yaml:3") as caught:
        read(keys)
    assert cause in str(caught.value)


def test_sign_up_needs_submissions(read):
    with pytest.raises(ArenaError, match="add `submissions"):
        read("signup: open", start="game: anirac\n")
