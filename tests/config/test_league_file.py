"""League files as people write them."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.common.errors import ArenaError
from arena.config.league import read_league
from arena.config.units import parse_time
from arena.records.time_control import TimeControl

CLEAN = "name: Été\ngame: anirac\nrounds: 3\nbots:\n  - a.py\n  - my bots/café.py\n"
TWO = "game: anirac\nbots: [a.py, b.py]\n"


@pytest.fixture
def read(scripted):
    for name in ("a.py", "b.py", "my bots/café.py"):
        scripted.write(name, "")

    def read(text, encoding="utf-8"):
        (scripted.folder / "league.yaml").write_bytes(text.encode(encoding))
        return read_league(scripted.folder / "league.yaml")

    return read


@pytest.fixture
def errors(read, scripted):
    def errors(text, encoding="utf-8"):
        with pytest.raises(ArenaError) as caught:
            read(text, encoding)
        return str(caught.value).replace(f"{scripted.folder}/", "").splitlines()

    return errors


def names(league):
    return [bot.name for bot in league.divisions[0].bots]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        (CLEAN.replace("\n", "\r\n"), "utf-16"),
        ("\ufeff" + CLEAN, "utf-16-be"),
        (CLEAN.replace("\n", " \r\n"), "utf-8"),
        (CLEAN.replace("é", "e\u0301"), "utf-8"),
        (f"---\n{CLEAN}  -\n---\n", "utf-8"),
        (CLEAN.replace("3", '"3"') + "time:\nanchor: ~\nrules:\n", "utf-8"),
    ],
)
def test_a_file_as_it_is_really_saved_equals_a_clean_one(read, text, encoding):
    # `groups` is an index over the roster and the bots, and those are compared.
    assert read(text, encoding)._replace(groups=None) == read(CLEAN)._replace(groups=None)


def test_defaults(read):
    league = read(TWO)
    (division,) = league.divisions
    assert (league.name, league.seed, league.hosting.sandbox) == ("league", None, None)
    assert (division.terms.division, division.terms.openings) == ("anirac", 2)
    assert (division.format, division.rounds, division.games) == ("round-robin", 10, 200)
    assert division.terms.limits == (TimeControl(1000), 10_000, 2**30, 1)
    assert read(TWO + "rules: {swap: yes}").divisions[0].terms.openings == 1


@pytest.mark.parametrize(
    ("text", "control"),
    [
        ("100 ms", (100, None)),
        ("0.1s", (100, None)),
        ("10s + 0.1s", (10_000, 100)),
        ("1 Min+0s", (60_000, 0)),
    ],
)
def test_times(text, control):
    assert parse_time(text).stored == control


@pytest.mark.parametrize("game", ["Prime Rummy", "prime_rummy", "PRIME-RUMMY"])
def test_spellings(read, game):
    terms = read(f"game: {game}\nmemory: 512 MB\nbots: [a.py, b.py]").divisions[0].terms
    assert (terms.game.name, terms.limits.memory, terms.openings) == ("prime-rummy", 2**29, 0)


def test_text_stays_as_typed(read):
    entries = "".join(
        f"  - {{name: {name}, path: a.py, args: [--depth, 3, 1.50, no], env: {{X: 010}}}}\n"
        for name in ("no", "007", "1.10", "null")
    )
    league = read(f"game: anirac\nbots:\n{entries}")
    assert names(league) == ["no", "007", "1.10", "null"]
    bot = league.divisions[0].bots[0]
    assert (bot.args, bot.env) == (("--depth", "3", "1.50", "no"), (("X", "010"),))


def test_anchors_merges_and_top_level_defaults(read):
    league = read(
        "shared: &shared {game: anirac, rounds: 7, bots: [a.py, b.py]}\n"
        "time: 2s\nrules: {ko: true}\n"
        "divisions:\n  - {<<: *shared, name: One}\n"
        "  - {name: Two, rounds: 9, time: 3s, rules: {size: 5}, <<: *shared}\n"
    )
    one, two = league.divisions
    assert (one.rounds, str(one.terms.limits.time), dict(one.terms.game.rules)["ko"]) == (
        7,
        "2s",
        True,
    )
    assert (two.rounds, str(two.terms.limits.time), dict(two.terms.game.rules)["ko"]) == (
        9,
        "3s",
        False,
    )


def test_globs(read, scripted):
    for name in ("ann/bot.py", "bob/bot.py", "all/x.py", "all/y/main.py", "[z].py"):
        scripted.write(name, "")
    for name in (".hidden.py", "README.md", "__pycache__/x.pyc", "x.py~", "notes.txt"):
        scripted.write(f"all/{name}", "")
    league = read('game: anirac\nbots: [all/x.py, "*/bot.py", all/*, "[z].py"]')
    assert names(league) == ["x", "ann", "bob", "y", "[z]"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TWO + "time: 100", "3: time: 100 needs a unit, as in 100ms"),
        (TWO + "time: 0,5s", "3: time: expected something like 100ms or 2s, not '0,5s'; write"),
        (TWO + "divisions: [{seed: 1}]", "3: `seed` belongs at the top"),
        ("game: anirac\nbots: a.py, b.py", "2: there is no bot at 'a.py, b.py'; write a list as"),
        (TWO + "memory: 512", "3: memory: 512 needs a unit"),
        (TWO + "round: 5", "3: unknown key 'round'; did you mean 'rounds'?"),
        (TWO + "game: anirac", "3: the key 'game' is repeated; it is also on line 1"),
        (TWO + "rounds: many", "3: rounds: expected a whole number, not 'many'"),
        (TWO + "rounds: 1.000", "3: rounds: expected a whole number"),
        (TWO + "rounds: 0", "3: rounds: must be at least 1"),
        (TWO + "rounds: [1]", "3: rounds: expected a single value, not a list"),
        (TWO + "format: cup", "3: format: unknown format 'cup'; choose from round-robin"),
        (TWO + "rules: {sise: 5}", "3: unknown anirac option 'sise'; did you mean 'size'?"),
        (TWO + "rules: {size: 20}", "3: size: must be at most 19"),
        (TWO + "rules: ko", "3: `rules` must be `key: value` pairs"),
        (TWO + "players: 3", "3: players: anirac is for 2 players, not 3"),
        (TWO + "anchor: c", "3: anchor: unknown bot 'c'"),
        (TWO + "anchor: {c: 2800}", "3: anchor: unknown bot 'c'"),
        (TWO + "anchor: {a: high}", "3: anchor: a: expected a rating"),
        (TWO + "anchor: {a: 1, b: 2}", "3: anchor: name one bot"),
        (TWO + "python: nowhere/python", "3: python: there is no program"),
        (TWO + "---\nrounds: 2", "4: a second document"),
        (
            "game: anirak\nbots: [a.py, b.py]",
            "1: game: unknown game 'anirak'; did you mean 'anirac'?",
        ),
        ("game: anirac\nbots:\n\t- a.py", "3: a tab cannot indent"),
        ("game: anirac\nbots:\n- a.py\n- b.p", "4: there is no bot at 'b.p'; did you mean 'b.py'?"),
        ("game: anirac\nbots:\n- a.py\n- x/*.py", "4: no bot matches 'x/*.py'"),
        ("game: anirac\nbots:\n- *.py", "3: a value that starts with * needs quotes"),
        (
            "game: anirac\nbots:\n- a.py\n- my bots\\x.py",
            "4: there is no bot at 'my bots\\\\x.py'; write",
        ),
        ("game: anirac\nbots:\n- a.py\n- a.py", "4: two bots are named 'a'"),
        (
            "game: prime-rummy\nplayers: 3\nbots: [a.py, b.py]",
            "3: bots: 2 bots cannot fill 3 seats",
        ),
        ("gmae: anirac\nbots: [a.py, b.py]", "1: unknown key 'gmae'; did you mean 'game'?"),
        (TWO + "divisions: [{}, {}]", "3: two divisions are named 'anirac'"),
        ("- a.py", "1: a league file must be `key: value` pairs, not a list"),
    ],
)
def test_a_mistake_gets_its_file_line_and_cause(errors, text, message):
    (error,) = errors(text)
    assert error.startswith(f"league.yaml:{message}")


def test_another_encoding_is_named(errors):
    (error,) = errors(TWO + "name: Été\n", "cp1252")
    assert error.startswith("league.yaml:3: is not UTF-8")


def test_all_mistakes_come_at_once_with_exit_2_and_nothing_written(space):
    space.write("bad.yaml", "game: anirac\ntime: 5\nround: 2\nbots: [absent.py]\n")
    done = space.arena("run", "bad.yaml", status=2)
    assert [f"bad.yaml:{line}:" in done.stderr for line in (2, 3, 4)] == [True] * 3
    assert "Traceback" not in done.stderr
    assert not (space.folder / "reports").exists()


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("# " + "x" * 1_000_000, "limit of 1 MB"),
        ("bots: " + "[" * 100_000, "limit of 20 levels"),
        (
            "a0: &a0 [x, x]\n"
            + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)),
            "50,000",
        ),
        ("bots: &loop [*loop]", "no &loop comes before"),
    ],
    ids=["size", "nesting", "aliases", "cycle"],
)
def test_a_limit_is_stated(errors, text, limit):
    assert limit in errors(text)[0]


def test_an_endless_file_is_refused():
    with pytest.raises(ArenaError, match="limit of 1 MB"):
        read_league(Path("/dev/zero"))


WORDS = "name game bots rules players divisions path args env time anirac size << 3 ~ * \0".split()
values = st.recursive(
    st.sampled_from([*WORDS, "", "x" * 300]).map(lambda word: f'"{word}"'.replace("\0", "\\0")),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{', '.join(items)}]")
        | st.lists(st.tuples(inner, inner), max_size=4).map(
            lambda pairs: "{" + ", ".join(f"{key}: {value}" for key, value in pairs) + "}"
        )
    ),
)


@given(
    st.dictionaries(st.sampled_from(WORDS[:6]), values).map(
        lambda keys: "".join(f"{k}: {v}\n" for k, v in keys.items())
    )
    | st.text()
)
def test_nonsense_gets_a_message_that_names_the_file(tmp_path_factory, text):
    file = tmp_path_factory.mktemp("nonsense") / "league.yaml"
    file.write_text(text, "utf-8")
    with pytest.raises(ArenaError, match=r"league\.yaml:\d+: "):
        read_league(file)


@pytest.mark.parametrize("args", ["[!fast, x]", "[&fast, x]"])
def test_an_argument_that_yaml_would_swallow_needs_quotes(scripted, args):
    bots = ", ".join(f"{{path: {bot}, args: {args}}}" for bot in scripted.plain_bots(2))
    scripted.write("league.yaml", f"game: anirac\nbots: [{bots}]\n")
    with pytest.raises(ArenaError, match=r"league.yaml:2: .*needs quotes"):
        scripted.play()
