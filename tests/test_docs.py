"""The docs' own commands and code, run as a reader would."""

import csv
import json
import os
import re
import shlex
import shutil
import sys
import venv
import zipfile
from pathlib import Path
from typing import NamedTuple

import pytest

from arena.cli import main
from arena.config.division import DIVISION_KEYS
from arena.config.league import LEAGUE_KEYS, read_league
from tests.support import BOTS, ROOT, needs, needs_sandbox

README = ROOT / "README.md"
DOCS = sorted((ROOT / "docs").glob("*.md"))
PAGES = [README, *DOCS]
PROGRAMS = Path(sys.executable).parent


class Block(NamedTuple):
    """A fenced block of a page."""

    file: str  # The name under which the page says to save the block, if it does.
    language: str
    text: str


class Example(NamedTuple):
    """A `$` line of a page, and the output that the page shows for it."""

    command: str
    shown: str


def blocks_of(page):
    """Return a page's fenced blocks, with each continued command joined into one line."""
    fenced = r"(?:[Ss]ave this as\s+`([^`]+)`:\s+)?```(\w+)\n(.*?)```"
    return [
        Block(file, language, text.replace("\\\n", ""))
        for file, language, text in re.findall(fenced, page.read_text(), re.DOTALL)
    ]


def examples_in(block):
    if block.language != "console":
        return []
    pairs = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block.text, re.M)
    return [Example(command, shown) for command, shown in pairs]


def wording(line):
    """Return a line of output without the figures and tokens that differ from run to run."""
    line = re.sub(r"\b[0-9a-f]{40}\b|\b[0-9a-f]{8}\.\.\.", "TOKEN", line)
    return " ".join(re.sub(r"[-+]?\d[\d,.]*( ?m?s\b)?", "N", line).split())


def assert_prints_what_is_shown(example, printed):
    """Check each line that the page shows, up to any `...` that cuts it short."""
    lines = [wording(line) for line in printed.splitlines()]
    for shown in example.shown.splitlines():
        start = wording(shown).partition("...")[0]
        assert any(line.startswith(start) for line in lines), f"{shown!r} is not in:\n{printed}"


def words_to_run(line, programs):
    """Return the command that runs a shell line. This install's arena may need no shell."""
    if programs == PROGRAMS and re.fullmatch(r"arena [\w ./:=,+'-]+", line):
        # With -P, as with the installed script, nothing is imported from the present folder.
        return [sys.executable, "-P", "-m", "arena", *shlex.split(line)[1:]]
    return ["bash", "-c", line]


def follow(space, page, programs=PROGRAMS, skip=(), compare=False, shorten=False):
    """Run a page's `$` lines and save its files, in order, and return the last command's stdout.

    Commands that start with one of `skip` are left out. With `compare`, each command must print
    what the page shows, apart from the figures. With `shorten`, a league plays a tenth of its
    rounds, on a fixed seed.
    """
    folder, output = space.folder / "empty", ""
    folder.mkdir(exist_ok=True)
    env = space.env | {"PATH": f"{programs}:{os.environ['PATH']}"}
    for block in blocks_of(ROOT / "docs" / page):
        if block.file:
            (folder / block.file).parent.mkdir(parents=True, exist_ok=True)
            (folder / block.file).write_text(block.text)
        for example in examples_in(block):
            if example.command.startswith("cd "):
                folder /= example.command.removeprefix("cd ")
                if shorten:
                    league = folder / "league.yaml"
                    text = re.sub(r"(rounds: \d+)0\b", r"\1", league.read_text())
                    league.write_text(f"seed: 1\n{text}")
            elif not example.command.startswith(skip):
                status = 1 if "FAILED" in example.shown else 0
                words = words_to_run(example.command, programs)
                done = space.run(*words, cwd=folder, env=env, status=status)
                output = done.stdout
                if compare:
                    assert_prints_what_is_shown(example, done.stderr + done.stdout)
    return output


def arena_commands_in(page):
    """Return the arguments of each `arena` command in a page's shell blocks."""
    lines = []
    for block in blocks_of(page):
        lines += [example.command for example in examples_in(block)]
        if block.language == "sh":
            lines += block.text.splitlines()
    commands = [re.match(r"(?:\w+=\S+ )?arena ([^>&|]*)", line) for line in lines]
    return [shlex.split(command[1], comments=True) for command in commands if command]


def assert_parses(arguments):
    """Have click read a command's arguments and flags, without running the command."""
    name, *rest = arguments
    main.commands[name].make_context(name, rest)


def jobs_in_readme():
    """Return the command and the guide of each row in the README's table of jobs."""
    section = README.read_text().partition("## Guides\n")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| .*", section, re.M)[1:]
    return [re.search(r"`arena (.*?)`.*\]\((docs/[\w-]+\.md)\) \|$", row).groups() for row in rows]


def test_the_tutorial_works_with_arena_installed_from_a_wheel(space):
    source, environment = space.folder / "source", space.folder / "environment"
    source.mkdir()
    for name in ("arena", "bots", "docs", "examples", "pyproject.toml", "README.md"):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    space.run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", cwd=source)
    venv.create(environment, symlinks=True)
    python = environment / "bin/python"
    wheel = next(source.glob("dist/*.whl"))
    space.run(
        sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-index", wheel
    )
    shutil.rmtree(source)
    # The libraries are borrowed from this environment, to spare a download.
    libraries = Path(pytest.__file__).parent.parent
    next(environment.glob("lib/*/site-packages")).joinpath("borrowed.pth").write_text(
        str(libraries)
    )
    assert str(environment) in space.run(python, "-c", "import arena; print(arena.__file__)").stdout

    standings = follow(space, "tutorial.md", python.parent, shorten=True)
    assert re.search(r"^ +[1-3]  mine ", standings, re.M), standings


def test_the_page_on_own_games_builds_a_working_one(space):
    follow(space, "own-games.md", skip=("arena balance",))
    out = "empty/reports/stones"
    rows = json.loads(space.arena("standings", out, "--format", "json").stdout)
    assert [(row["bot"], row["faults"]) for row in rows] == [("mcts", 0), ("random_bot", 0)]


def test_the_page_on_hosted_games_prints_what_it_shows(space):
    assert "nearest (40 games)" in follow(space, "hosted-games.md", compare=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert heading in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]


def test_every_key_command_and_flag_is_documented():
    keys = (ROOT / "docs/league-file.md").read_text()
    assert [key for key in (*LEAGUE_KEYS, *DIVISION_KEYS) if f"`{key}`" not in keys] == []
    commands = (ROOT / "docs/commands.md").read_text()
    for name, command in main.commands.items():
        flags = [flag for param in command.params for flag in param.opts if flag.startswith("--")]
        assert [words for words in (f"arena {name}", *flags) if words not in commands] == []


@needs("stockfish", "ethereal-chess", "toga2", "gnugo")
@pytest.mark.parametrize(
    "file", sorted((ROOT / "configs").glob("*.yaml")), ids=lambda file: file.name
)
def test_the_shipped_leagues_are_valid_and_only_the_balance_study_needs_a_compiler(file):
    bots = [bot for division in read_league(file).divisions for bot in division.bots]
    languages = {".py", ".cpp"} if file.stem == "balance" else {".py"}
    assert {bot.path.suffix for bot in bots if not bot.is_installed} == languages


def test_the_page_on_a_class_leads_from_the_template_to_the_gradebook(space):
    follow(space, "class.md", compare=True)
    course = space.folder / "empty/my-class"
    marks = [row["Grade"] for row in csv.DictReader((course / "marks.csv").open())]
    assert float(marks[0]) > 0 and marks[1] == "0"
    assert len(zipfile.ZipFile(course / "feedback.zip").namelist()) == 2
    command = re.search("Try it with: (.*)", (course / "harness/agent.py").read_text())[1]
    assert f"$ {command}\n" in (ROOT / "docs/class.md").read_text()


def test_the_guide_to_versus_prints_what_it_shows(space):
    shutil.copytree(BOTS, space.folder / "empty/bots")
    assert "Accepted" in follow(space, "versus.md", compare=True)


def test_the_bot_of_the_guide_to_tuning_takes_its_parameter(space):
    assert "Accepted" in follow(space, "tuning.md", skip=("arena tune",), compare=True)


@needs_sandbox
def test_the_guide_to_a_contest_enters_the_sound_bot_and_refuses_the_broken_one(space):
    follow(space, "contest.md", skip=("cp ", "arena run"), compare=True)
    entries = space.folder / "empty/contest/submissions/prime-rummy"
    assert [entry.name for entry in entries.iterdir()] == ["owl.py"]


def test_the_guide_to_a_ladder_makes_a_contest_and_its_kit_and_invites_a_class(space):
    links = follow(space, "ladder.md", skip=("arena serve", "ARENA_TOKEN="), compare=True)
    assert len(links.splitlines()) == 3
    assert zipfile.is_zipfile(space.folder / "empty/contest/kit.zip")


def test_the_guide_to_final_results_prints_what_it_shows(space):
    assert "These standings are final" in follow(space, "final-results.md", compare=True)


def test_the_league_of_the_guide_to_events_is_valid(tmp_path):
    shutil.copytree(BOTS / "prisoners_dilemma", tmp_path / "entries")
    shutil.copytree(BOTS / "light_cycles", tmp_path / "entries", dirs_exist_ok=True)
    league = next(block for block in blocks_of(ROOT / "docs/events.md") if block.language == "yaml")
    (tmp_path / "event.yaml").write_text(league.text)
    assert len(read_league(tmp_path / "event.yaml").divisions) == 2


@needs("stockfish")
def test_the_league_of_the_guide_to_engines_is_valid(tmp_path):
    pytest.importorskip("chess", reason="needs the chess extra")
    for folder in ("bots", "configs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    league = next(block for block in blocks_of(ROOT / "docs/engines.md") if block.file)
    (tmp_path / league.file).write_text(league.text)
    assert len(read_league(tmp_path / league.file).divisions[0].bots) == 3


def test_each_job_leads_to_its_own_guide_that_starts_with_a_command_and_its_output():
    jobs = jobs_in_readme()
    assert len({guide for _, guide in jobs}) == len(jobs) >= 9
    for command, guide in jobs:
        assert_parses(shlex.split(command))
        first_block = blocks_of(ROOT / guide)[0]
        assert first_block.text.startswith("$ arena "), guide
        assert examples_in(first_block)[0].shown.strip(".\n"), guide


def test_the_readme_lists_every_page():
    assert [page.name for page in DOCS if f"](docs/{page.name})" not in README.read_text()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_of_a_page_parse(page):
    for arguments in arena_commands_in(page):
        assert_parses(arguments)


def test_the_small_referee_of_its_guide_plays(space):
    skipped = ("arena versus",)
    assert "against itself" in follow(space, "referees.md", skip=skipped, compare=True)
