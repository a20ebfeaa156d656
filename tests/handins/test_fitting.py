"""Entries are fitted to harnesses and staged here, without starting a bot."""

import random
from pathlib import Path

import pytest

from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.config.league import read_league
from arena.process.files import hash_of, list_files
from arena.process.staging import digest
from arena.records.bots import BotSource, Harness
from arena.records.games import BotError
from arena.runner.copies import BotCopies
from tests.support import Played, notebook, script, zipped

MAIN = "from arena.sdk import run\nimport game_agent, tools\nrun(game_agent.choose)\n"
TEMPLATE = "def choose(turn):\n    return turn.legal[0]\n"
WORK = "def choose(turn):\n    return turn.legal[-1]\n"
OTHER = "def choose(turn):\n    return min(turn.legal)\n"
COURSE = {"main.py": MAIN, "tools.py": "", "lib/board.py": "", "game_agent.py": TEMPLATE}
SDK_BOT = f"from arena.sdk import Turn, run\n{WORK}run(choose)\n"


class Course:
    """A course has a harness, and takes entries that are given as files by name."""

    def __init__(self, folder, copies, said):
        self.folder, self.copies, self.said = folder, copies, said
        self._count = 0
        self.harness = Harness("course", self.write(COURSE), "game_agent.py", place="here")

    def write(self, files):
        self._count += 1
        folder = self.folder / str(self._count)
        folder.mkdir()
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return folder

    def source(self, files, **changes):
        harness = self.harness._replace(**changes)
        return BotSource("ann", self.write(files), is_exact=True, harness=harness)

    def take(self, files, **changes):
        return self.copies.take(self.source(files, **changes))

    def own_files(self, bot):
        """Return the bytes of the entry's files, and check that the harness's are whole."""
        files = list_files(self.copies.folder / bot.files)
        assert digest({name: hash_of(file) for name, file in files.items()}) == bot.files
        for name in bot.fitting.harness_files:
            assert files.pop(name).read_text() == COURSE[name]
        return {name: file.read_bytes() for name, file in files.items()}


@pytest.fixture
def course(tmp_path):
    with BotCopies(observer := Played()) as copies:
        yield Course(tmp_path, copies, observer.said)


def test_the_hand_in_is_found_however_it_comes_and_has_one_version(course):
    versions = set()
    for files in (
        {"game_agent.py": WORK},
        {"Game_Agent.PY": WORK},
        {"game_agent (1).py": WORK},
        {"game_agent-1.py.txt": WORK},
        {"my player.py": WORK},
        {"main.py": WORK},
        {"game_agent.py": TEMPLATE, "game_agent (2).py": WORK},
        {"game_agent.py": WORK, "game_agent copy.py": OTHER},
        {**COURSE, "game_agent.py": WORK},
        {**COURSE, "game_agent.py": WORK, "main.py": "cheat()", "bot.yaml": "nonsense"},
        {"main.py": MAIN + "# changed", "tools.py": "", "mine.py": WORK},
        {"hw.ZIP": zipped({"hw/game_agent.py": WORK, "__MACOSX/hw/._game_agent.py": "x"})},
        {"outer.zip": zipped({"inner.zip": zipped({"x.py": WORK})})},
        {"README.md": "", "src/game_agent.py": WORK, "tests/game_agent.py": OTHER},
        {"README.md": "", "setup.py": "", "src/mine.py": WORK, "tests/check.py": ""},
    ):
        bot = course.take(files)
        assert course.own_files(bot) == {"game_agent.py": WORK.encode()}, files
        assert (bot.fitting.entry, bot.fitting.is_template) == ("game_agent.py", False)
        versions.add(bot.version)
    assert len(versions) == 1
    assert "ann: not used: main.py: it is a changed copy of the harness's own file" in course.said
    assert "ann: my player.py is taken as game_agent.py" in course.said


def test_helpers_notebooks_and_untouched_templates(course):
    files = {"game_agent.py": WORK, "helper.py": "", "data/w.zip": zipped({"a.py": ""})}
    assert course.own_files(course.take(files)).keys() == files.keys()
    bot = course.take({"game_agent.py": TEMPLATE, "game_agent.ipynb": notebook("%time 1", WORK)})
    assert WORK.encode() in course.own_files(bot)["game_agent.py"]
    assert course.take(
        {"game_agent.py": "\ufeff" + TEMPLATE.replace("\n", "\r\n")}
    ).fitting.is_template
    bot = course.take({"repo/lib/mine.py": WORK, "repo/w.json": "1"}, hand_in="lib/mine.py")
    assert course.own_files(bot).keys() == {"lib/mine.py", "w.json"}


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({}, "it has no game_agent.py: it is empty"),
        ({"report.pdf": ""}, "it has no game_agent.py: only report.pdf"),
        ({"main.py": MAIN, "tools.py": ""}, "it has no game_agent.py"),
        ({"main.py": MAIN + "# changed", "tools.py": ""}, "it has no game_agent.py"),
        ({"a.py": WORK, "b.py": OTHER}, "several files that could be game_agent.py"),
        ({"a/game_agent.py": WORK, "b/game_agent.py": OTHER}, "a/game_agent.py and b/game_agent"),
        ({"game_agent (1).py": WORK, "game_agent (2).py": OTHER}, "no way to choose"),
        ({"hw.zip": "not a zip"}, "its zip was refused"),
        ({"hw.ipynb": "{"}, "its notebook was refused"),
    ],
)
def test_the_template_never_plays_for_a_missing_or_unclear_hand_in(course, files, words):
    with pytest.raises(BotError) as refusal:
        course.take(files)
    assert words in refusal.value.problem.detail


def test_a_template_that_was_handed_in_beside_the_work_is_noted(course):
    course.take(COURSE)
    assert not course.said
    course.take({**COURSE, "final.py": WORK, "test_final.py": ""})
    assert course.said == ["ann: the untouched template runs, and not final.py"]


@pytest.mark.parametrize(
    ("name", "hand_in"),
    [("game_agent.py", ""), ("mine.py", ""), ("game_agent.py", "agent.py")],
)
def test_a_harness_that_would_play_its_template_for_everybody_is_warned_of(course, name, hand_in):
    def warnings():
        return [text for text in course.said if "does not seem to load" in text]

    for main in (MAIN + "os.environ['ARENA_ENTRY']", MAIN + "# The agent is mine.\n"):
        assert not warnings()
        path = course.write({"main.py": main, "game_agent.py": TEMPLATE})
        for work in (WORK, OTHER):
            course.take({name: work}, path=path, hand_in=hand_in)
    [warning] = warnings()
    assert "`hand_in` (--hand-in), such as game_agent.py" in warning


def test_no_file_of_an_entry_takes_the_place_of_the_harness(course):
    for name in (
        *("tools/__init__.py", "tools.pyc", "tools.cpython-311-x86_64-linux-gnu.so", "lib.py"),
        *("lib/__init__.py", "lib/board/__init__.py", "lib", "main.py/x", "game_agent/__init__.py"),
        *("arena/__init__.py", "arena.py", "random.py"),
    ):
        assert course.own_files(course.take({"game_agent.py": WORK, name: "x"})).keys() == {
            "game_agent.py"
        }
        assert course.said[-1].startswith(f"ann: not used: {name}: ")


def test_without_hand_in_an_entry_is_any_file_or_folder(course):
    packed = zipped({"w.npy": "1"})
    torch = zipped({"model/data.pkl": "1", "model/version": "3"})
    for files, entry, names in (
        ({"a.npz": packed}, "a.npz", None),
        ({"a.zip": packed}, "a.zip", None),
        ({"a.zip": torch}, "a.zip", None),
        ({"a.json": "1", "README.md": ""}, "a.json", None),
        ({"a.json": "1", "b/c.json": "2"}, ".", None),
        ({"a.zip": zipped({"run/a.json": "1", "run/b.json": "2"})}, ".", {"a.json", "b.json"}),
        ({"main.py": WORK}, ".entry/main.py", {".entry/main.py"}),
        ({"random.py": WORK}, ".entry/random.py", {".entry/random.py"}),
        ({"hw.ipynb": notebook(WORK)}, "hw.py", {"hw.py"}),
    ):
        bot = course.take(files, hand_in="")
        assert (bot.fitting.entry, course.own_files(bot).keys()) == (entry, names or files.keys())
    renamed = [course.take({name: packed}, hand_in="").version for name in ("a.npz", "b.npz")]
    assert renamed[0] == renamed[1]


def test_a_whole_program_keeps_the_version_that_it_has_without_a_harness(course):
    for files in (
        {"bot.py": SDK_BOT},
        {"game_agent.py": SDK_BOT},
        {"mine.py": script()},
        {"hw.ipynb": notebook(SDK_BOT)},
        {"hw.zip": zipped({"main.py": SDK_BOT, "strategy.py": WORK})},
        {"bot.py": "import game_agent\n" + SDK_BOT, "game_agent.py": WORK},
        {"bot.c": "int main() {}"},
        {"bot.yaml": "command: python3 go.py", "go.py": ""},
        {"main.py": "import client"},
    ):
        source = course.source(files, whole_programs=True)
        bot = course.copies.take(source)
        assert bot == course.copies.take(source._replace(harness=None)), files
    for files in (
        {"bot.py": WORK},
        {"game_agent.py": f"from arena.sdk import Turn\n# from arena.sdk import run\n{WORK}"},
        {"game_agent.py": "def choose(:"},
        {"game_agent.py": WORK, "main.py": SDK_BOT, "bot.yaml": "command: x"},
        {"game_agent.py": WORK, "examples/bot.py": SDK_BOT},
        {"mine.py": WORK, "main.py": MAIN + "# changed"},
    ):
        assert course.take(files, whole_programs=True).fitting, files


def test_a_stored_entry_is_the_bot_that_was_checked(course):
    """An entry is fitted when it is handed in, and again in each run."""
    rng = random.Random(1)
    names = [*COURSE, "Game_Agent.py", "mine.py", "bot.py", "x/game_agent.py", "x/a.py", "lib.py"]
    names += ["w.json", "bot.yaml", "README.md", "test_a.py", "game_agent.py.txt"]
    stored = 0
    for _ in range(100):
        texts = [WORK, OTHER, TEMPLATE, MAIN, SDK_BOT, ""]
        files = {name: rng.choice(texts) for name in rng.sample(names, rng.randint(1, 5))}
        if rng.random() < 0.3:
            files = {"hw.zip": zipped(files)}
        hand_in = rng.choice(["game_agent.py", "game_agent.py", ""])
        source = course.source(files, hand_in=hand_in, whole_programs=rng.random() < 0.5)
        try:
            fitted = course.copies.fit(source, (course.copies.harness(source.harness),))
        except BotError:
            continue
        if fitted:
            again = course.copies.take(source._replace(path=fitted.folder, is_exact=False))
            assert again.version == course.copies.take(source).version, files
            stored += 1
    assert stored > 40


def test_an_entry_for_divisions_with_different_harnesses_is_stored_as_it_came(course):
    parts = (course.harness, course.harness._replace(hand_in="tools.py"))
    harnesses = tuple(map(course.copies.harness, parts))
    files = {"game_agent.py": WORK, "tools.py": OTHER}
    stored = course.copies.fit(course.source(files), harnesses)
    assert list_files(stored.folder).keys() == files.keys()
    assert not course.copies.fit(course.source({"bot.py": SDK_BOT}), (harnesses[0], None))


def test_both_sets_of_files_are_in_the_version_but_the_template_is_not(course):
    def version(harness_files, work=WORK):
        return course.take(
            {"game_agent.py": work}, path=course.write(COURSE | harness_files)
        ).version

    assert version({}) == version({"game_agent.py": OTHER})
    assert len({version({}), version({}, OTHER), version({"tools.py": "x = 1"})}) == 3


def test_a_harness_may_have_any_form_and_one_that_is_no_bot_blames_no_entry(course):
    zip_file = course.write({"h.zip": zipped({f"h/{name}": COURSE[name] for name in COURSE})})
    assert course.take({"a.py": WORK}, path=zip_file / "h.zip").command == ("{python}", "main.py")
    built = course.write({"bot.yaml": "build: make\ncommand: ./go\nprotocol: gtp"})
    bot = course.take({"a.py": WORK}, path=built)
    assert (bot.build, bot.command, bot.engine.protocol) == ("make", "./go", "gtp")
    with pytest.raises(ArenaError, match="here: course cannot be used: it holds no program"):
        course.take({"a.py": WORK}, path=course.write({"notes.txt": ""}))


def test_a_harness_around_the_league_leaves_out_what_is_private(course):
    league = "game: anirac\nseed: 1\nsubmissions: entries\nroster: class.csv\nharness: .\n"
    folder = course.write(
        COURSE
        | {"league.yaml": league + "hand_in: game_agent.py\nbots: [{path: '*.json', harness: .}]"}
        | {"class.csv": "name\nann\nbob\n", "reports/league/results.db": "", "w.json": ""}
        | {"entries/anirac/ann.py": WORK, "entries/anirac/bob/game_agent.py": OTHER}
    )
    (folder / "copy.csv").symlink_to("class.csv")
    (division,) = read_league(folder / "league.yaml").divisions
    assert [source.name for source in division.bots] == ["w", "ann", "bob"]
    with BotCopies(Observer()) as copies:
        for source in division.bots:
            files = set(list_files(copies.folder / copies.take(source).files))
            assert files - {".entry/w.json"} == {*COURSE, "w.json"}


def test_a_harness_around_the_league_leaves_out_the_books_of_other_divisions(course):
    league = "submissions: entries\nharness: .\nhand_in: game_agent.py\ngame: anirac\n"
    league += "divisions: [{name: open}, {name: final, book: final.txt}]\n"
    folder = course.write(
        COURSE | {"league.yaml": league, "final.txt": "a1\n", "entries/anirac/ann.py": WORK}
    )
    divisions = read_league(folder / "league.yaml", playable=False).divisions
    assert len(course.copies.harnesses_of(divisions)) == 1
    for division in divisions:
        bot = course.copies.take(division.bots[0])
        assert list_files(course.copies.folder / bot.files).keys() == COURSE.keys()


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("hand_in: a.py", "league.yaml:3: hand_in: it needs `harness`"),
        ("whole_programs: yes", "league.yaml:3: whole_programs: it needs `harness`"),
        ("harness: corse", "league.yaml:3: harness: there is no harness at 'corse'; did you mean"),
        ("harness: course\nhand_in: ../a.py", "league.yaml:4: hand_in: expected the name of one"),
        ("bots: [{command: sh, harness: course}]", "league.yaml:3: `path` is missing"),
    ],
)
def test_a_mistake_in_the_keys_is_named_by_its_line(tmp_path, lines, words):
    (tmp_path / "course").mkdir()
    Path(tmp_path, "league.yaml").write_text(f"game: anirac\nsubmissions: entries\n{lines}\n")
    with pytest.raises(ArenaError) as error:
        read_league(tmp_path / "league.yaml", playable=False)
    assert words in str(error.value)


def test_a_report_alone_is_no_entry_for_a_loader(course):
    with pytest.raises(BotError, match="only a report"):
        course.take({"Report.PDF": "%PDF", "slides.docx": ""}, hand_in="")
    assert course.take({"prompt.md": "Win."}, hand_in="").fitting.entry == "prompt.md"
