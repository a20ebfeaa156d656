import json
import re
import signal
from pathlib import Path

import pytest

from arena.commands.parameter_file import read_parameter_file
from arena.commands.parameters import read_parameters
from arena.common.errors import ArenaError
from arena.records.tuning import Parameter
from tests.commands.in_process import without_report
from tests.support import ARENA, wait_until

PLAIN = "Pawn Value, int, 100, -50, 150, 5, 0.002\nlmr[0], float, 0.75, 0, 2, 0.1, 0.002\n"
EXPECTED = [
    Parameter("Pawn Value", 100, -50, 150, True, 5, 0.002),
    Parameter("lmr[0]", 0.75, 0, 2, False, 0.1, 0.002),
]


def read(folder, contents):
    file = folder / "params.txt"
    file.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return read_parameter_file(file)


@pytest.mark.parametrize(
    "contents",
    [
        PLAIN,
        PLAIN.replace("100, -50, 150", "100.0, -50.0, 150.0"),
        PLAIN.replace(" int,", "").replace(" float,", "").replace(", ", ","),
        PLAIN.replace("\n", "\r\n").encode("utf-16"),
        PLAIN.replace("\n", "\r").encode("utf-8-sig"),
        PLAIN.replace(", ", ";").replace(".", ","),
        PLAIN.replace(", ", "\t"),
        PLAIN.replace(", ", ",\t"),
        PLAIN.replace("Pawn Value, int", '"Pawn Value", "INT"').replace("\n", ",,\n,,,,\n"),
        "# search\n\n" + PLAIN.replace("\n", "  // as before\n"),
        "Name, Type, Start, Min, Max, C_end, R_end\n" + PLAIN,
    ],
)
def test_a_file_is_read_as_people_save_it(tmp_path, contents):
    assert read(tmp_path, contents) == EXPECTED


def test_lines_may_be_as_for_the_flag_and_flags_may_add_more(tmp_path):
    flags = ["depth=3:1:6", "a b=0.5:0:1"]
    assert read(tmp_path, "\n".join(flags)) == read_parameters(flags)
    assert read_parameters(flags, EXPECTED) == EXPECTED + read_parameters(flags)
    with pytest.raises(ArenaError, match="which --params has too"):
        read_parameters(["Pawn Value=1:0:2"], EXPECTED)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("x, int, 1, 0, 9, 1", "has 6 fields"),
        ("x, float, 0,5, 0, 9, 1, 0.002", "has 8 fields"),
        ("x, 1, 0, 9, 1, 0,002", "has 7 fields"),
        ("x, spin, 1, 0, 9, 1, 0.002", "the second field is 'spin'"),
        ("x, int, 1.5, 0, 9, 1, 0.002", "an int needs whole numbers"),
        ("x, int, 10, 0, 9, 1, 0.002", "the start, 10, is outside its range"),
        ("x, int, 1, 1, 1, 1, 0.002", "min must be below max"),
        ("x, int, nan, 0, 9, 1, 0.002", "its start must be a number"),
        ("x, float, 1, 0, 9, 0, 0.002", "c_end must be above 0"),
        ("x, int, 1, 0, 9, 0.002, 2", "r_end must be above 0 and at most 1"),
        ("x;int;1,000;0;9000;1;0,002", "can be read in two ways"),
        ("name, type, min, max, start, c_end, r_end", "the second field is 'type'"),
        (", int, 1, 0, 9, 1, 0.002", "the name is missing"),
        ("x=1:0", "expected NAME=START:LOW:HIGH"),
        ("lmr[0]=1:0:2", "is already on line 2"),
    ],
)
def test_each_mistake_is_named_with_its_line(tmp_path, line, cause):
    with pytest.raises(ArenaError) as error:
        read(tmp_path, f"{PLAIN}\n{line}\noops\n")
    first, second = str(error.value).splitlines()
    assert "params.txt:4: " in first and cause in first and "params.txt:5: " in second


def test_a_file_has_from_1_to_300_parameters(tmp_path):
    lines = [f"p{number}=1:0:2\n" for number in range(301)]
    assert len(read(tmp_path, "".join(lines[:300]))) == 300
    for contents, cause in (("".join(lines), "at most 300"), ("# none\n", "has no parameters")):
        with pytest.raises(ArenaError, match=cause):
            read(tmp_path, contents)


# It defects as often as `p0` says, and reads no other parameter.
DEFECTS = """
import sys
chance = int(sys.argv[sys.argv.index("--p0") + 1]) / 100
"""


def test_a_large_tuning_climbs_resumes_and_is_shown_briefly(space):
    bot = space.bot("mine", start=DEFECTS, go="move = 'cd'[random.random() < chance]")
    lines = [f"p{number}, int, 50, 0, 100, 10, 0.002\n" for number in range(60)]
    file = space.write("params.txt", "".join(lines))
    words = ("tune", bot, "--game", "prisoners-dilemma", "--params", str(file), "--games", "1000")
    words += ("--seed", "1", "--rule", "turns=5")
    with space.servers.turned_off():
        run = space.start(*ARENA, *words, "--out", "out", "--workers", "1")
    wait_until(lambda: space.stored() > 520)
    run.send_signal(signal.SIGINT)
    run.communicate()
    resumed = space.arena(*words, "--out", "out", "--workers", "1")
    assert "warning" not in resumed.stderr and space.stored() == 1000
    assert len(resumed.stdout) < 1000
    tuned = Path(re.search("As a file: +(.*)", resumed.stdout)[1])
    best = json.loads(without_report(space, *words, "--workers", "3", "--json").stdout)["best"]
    assert tuned.read_text().splitlines() == [f"{name}, {value}" for name, value in best.items()]
    assert len(best) == 60 and max(best, key=best.get) == "p0"
    plots = {plot.name for plot in tuned.parent.glob("parameter-*.svg")}
    assert len(plots) == 12 and "parameter-1.svg" in plots
    assert (
        set(re.findall(r"parameter-\d+.svg", (tuned.parents[1] / "index.html").read_text()))
        == plots
    )
