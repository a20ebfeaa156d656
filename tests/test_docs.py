"""The docs' own commands and code, run as a reader would."""

import json
import os
import re
import shutil
import sys
import venv
from pathlib import Path

import pytest

from arena.cli import main
from arena.config.division import DIVISION_KEYS
from arena.config.league import LEAGUE_KEYS, read_league
from tests.support import ROOT, needs

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def follow(space, page, programs):
    """Run a page's `$` lines and save its files, in order. Returns the last command's output."""
    text, folder, output = (ROOT / "docs" / page).read_text(), space.folder / "empty", ""
    folder.mkdir()
    env = space.env | {"PATH": f"{programs}:{os.environ['PATH']}"}
    blocks = r"(?:[Ss]ave this as\s+`(\S+)`:\s+)?```(\w+)\n(.*?)```"
    for name, language, block in re.findall(blocks, text, re.DOTALL):
        if name:
            (folder / name).write_text(block)
        for command in re.findall(r"^\$ (.*)", block, re.M) if language == "console" else ():
            if command.startswith("cd "):
                folder /= command[3:]
            else:
                output = space.run("bash", "-c", command, cwd=folder, env=env).stdout
    return output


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

    standings = follow(space, "tutorial.md", python.parent)
    assert re.search(r"^ +[1-3]  mine ", standings, re.M), standings


def test_the_page_on_own_games_builds_a_working_one(space):
    follow(space, "own-games.md", Path(sys.executable).parent)
    out = "empty/reports/stones"
    rows = json.loads(space.arena("standings", out, "--format", "json").stdout)
    assert [(row["bot"], row["faults"]) for row in rows] == [("mcts", 0), ("random_bot", 0)]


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
        flags = [flag for one in command.params for flag in one.opts if flag.startswith("--")]
        assert [words for words in (f"arena {name}", *flags) if words not in commands] == []


@needs("stockfish", "ethereal-chess", "toga2", "gnugo")
@pytest.mark.parametrize(
    "file", sorted((ROOT / "configs").glob("*.yaml")), ids=lambda file: file.name
)
def test_the_shipped_leagues_are_valid_and_only_the_balance_study_needs_a_compiler(file):
    bots = [bot for division in read_league(file).divisions for bot in division.bots]
    languages = {".py", ".cpp"} if file.stem == "balance" else {".py"}
    assert {bot.path.suffix for bot in bots if not bot.is_installed} == languages


def test_the_page_on_a_class_leads_from_a_download_to_feedback(space):
    assert "Wrote 2 pages" in follow(space, "class.md", Path(sys.executable).parent)
    grades = (space.folder / "empty/my-class/grades.csv").read_text()
    assert (
        re.search(r"Student One,007,Owl,anirac,\d,[\d.]+,[\d.]+,60,0,,", grades)
        and "no bot" in grades
    )
