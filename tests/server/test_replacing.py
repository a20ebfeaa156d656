"""These tests check which of an entrant's bots an upload replaces, in a league of two games."""

import re

import pytest

from arena.commands import starters
from arena.commands.marks import marked_games
from arena.common.observer import Observer
from arena.games.spec import GameChoice
from arena.records.bots import BotSource
from arena.runner.copies import BotCopies
from tests.server.site import Site
from tests.support import STONES, needs_sandbox, notebook, script, wait_until, zipped

MARK = "A bot for anirac."


@needs_sandbox
def test_a_starter_replaces_only_the_bot_of_its_own_game(space):
    space.write("stones.py", STONES)
    divisions = [{"rules": {"size": 3}}, {"game": "stones.py"}]
    site = Site(space, space.plain_bots(1), game="anirac", divisions=divisions, rounds=1)
    site.start().invite("Ann")
    assert "replaces your earlier bot in each game" in (
        site.ask("/me", Cookie=site.cookie("Ann")[0]).text
    )

    def verdict(*upload, **form):
        return site.verdict("Ann", site.upload("Ann", *upload, **form))["reason"].splitlines()

    def entry(game):
        return (space.folder / "entries" / game / "Ann/bot.py").read_text()

    good = script(start="# This was first tried at anirac.")
    assert verdict(good) == ["It is entered for anirac and stones."]
    starter = site.ask("/starters/0/bot.py").text
    entered, marked, *rest = verdict(zipped({"work/bot.py": starter}), "work.zip")
    assert entered == "It is entered for anirac." and "marked as a bot for anirac" in marked
    assert rest == ["It replaced your earlier bot in anirac.", "Your earlier bot stays in stones."]
    assert (entry("anirac"), entry("stones")) == (starter, good)
    assert verdict(f"# {MARK}\n1/0")[-1] == "Your earlier bot stays in anirac and stones."
    assert verdict(starter, game="stones") == [
        "It is entered for stones.",
        "It replaced your earlier bot in stones.",
        "Your earlier bot stays in anirac.",
    ]

    # Ann goes back to her first upload in one game, and that leaves her the fifth for below.
    site.configure(uploads_a_day=5)
    cookie, csrf = site.cookie("Ann")

    def wait_for_versions(*expected):
        def states():
            rows = site.ask("/me", Cookie=cookie).text.partition("<h2>Versions")[2].split("<tr>")
            return [re.findall(r"(?:Playing now|Go back to this) in \w+", row) for row in rows[2:]]

        wait_until(lambda: states() == list(expected))

    def go_back(upload, game):
        form = {"csrf_token": csrf, "game": game}
        return site.ask(f"/me/uploads/{upload}/again", form=form, Cookie=cookie).status

    back_in_anirac, back_in_stones = "Go back to this in anirac", "Go back to this in stones"
    in_anirac, in_stones = "Playing now in anirac", "Playing now in stones"
    wait_for_versions([in_stones], [], [in_anirac], [back_in_anirac, back_in_stones])
    assert (go_back(2, "stones"), go_back(3, "anirac"), go_back(1, "stones")) == (400, 400, 303)
    wait_for_versions([back_in_stones], [], [in_anirac], [back_in_anirac, in_stones])
    assert (entry("anirac"), entry("stones")) == (starter, good)

    (space.folder / "anirac").mkdir()
    (space.folder / "anirac/bot.py").write_text(site.ask("/starters/1/bot.py").text)
    space.env |= {"ARENA_TOKEN": site.tokens["Ann"], "no_proxy": "*"}
    said = space.arena("submit", "anirac", "--to", site.url).stdout
    assert said.startswith("accepted: It is entered for stones.\n")
    said = space.arena("submit", "anirac/bot.py", "--to", "league.yaml", "--name", "Ann")
    assert "marked as a bot for stones" in said.stderr
    assert "Replaced the earlier entry of Ann for stones" in said.stdout
    assert "entries/anirac/Ann stays" in said.stdout and entry("anirac") == starter


def marked(space, path, games=("anirac", "prime-rummy")):
    with BotCopies(Observer()) as copies:
        bot = copies.take(BotSource(name="bot", path=space.folder / path, is_exact=True))
        return marked_games(bot, copies.folder / bot.files, games)


@pytest.mark.parametrize(
    ("files", "games"),
    [
        ({"mine.js": f"\ufeff// {MARK}\r\n"}, ["anirac"]),
        ({"mine.c": f"/* {MARK} */ int main() {{}}", "bot": "\0"}, ["anirac"]),
        ({"mine.ipynb": notebook(f'"""{MARK}"""')}, ["anirac"]),
        ({"bot.yaml": "command: lua src/a.lua", "src/a.lua": f"-- {MARK}"}, ["anirac"]),
        ({"bot.yaml": f"# {MARK}\ncommand: ./engine", "engine": "\0"}, ["anirac"]),
        ({"Makefile": "", "src/engine.c": f"// {MARK}"}, ["anirac"]),
        ({"main.py": f"# {MARK}\n# A bot for Prime Rummy."}, ["anirac", "prime-rummy"]),
        ({"main.py": "import old", "old.py": f"# {MARK}"}, []),
        ({"Makefile": "", "engine.c": "", "README.md": f"# {MARK}"}, []),
        ({"main.py": f'class Part:\n    """{MARK}"""'}, []),
        ({"main.py": "# A bot for anirac and more. It is good at anirac."}, []),
        ({"main.py": "# A bot for chess."}, []),
    ],
)
def test_only_a_mark_in_the_main_program_counts(space, files, games):
    for name, text in files.items():
        space.write(f"prime-rummy/bot/{name}", text)
    assert marked(space, "prime-rummy/bot") == games


@pytest.mark.parametrize("game", ["own.py", "own/"])
def test_the_starters_of_a_leagues_own_game_are_marked_whatever_its_words(space, game):
    odd_words = r'''    name = "stones.v2"
    move_help = 'Type """\\N,\nor not.'
    view_help = "It ends with \\"'''
    code = STONES.replace('    name = "stones"', odd_words)
    space.write("own.py" if game == "own.py" else "own/game.py", code)
    spec = GameChoice(game, space.folder).specify(None, {})
    for file in ("bot.py", "bot.js", "bot.c"):
        starters.new_for_game(space.folder / file, spec)
        assert marked(space, file, ["stones", "stones.v2"]) == ["stones.v2"]
    compile((space.folder / "bot.py").read_text(), "bot.py", "exec")
    assert "\\\n" not in (space.folder / "bot.c").read_text()
