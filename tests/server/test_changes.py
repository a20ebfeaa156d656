"""These tests change an open ladder's files while it is served."""

import re

from tests.server.site import Site
from tests.support import STONES, needs_sandbox, script, wait_until

pytestmark = needs_sandbox


def game_ids(space):
    return {game["id"] for game in space.export()}


def alert_ids(site):
    """Return the id that each Keep button sends, with the newest first."""
    return re.findall(r'name="notice" value="(\w+)"', site.overview())


def test_an_edit_is_one_prompt_switch_that_the_organiser_can_keep(space):
    space.write("mine/bot.py", script())
    game = space.write("stones.py", STONES)
    site = Site(space, [space.bot("house"), "mine"], game=game)
    site.invite("Ann")
    site.invite("Boss", "--organiser")
    site.start()
    site.enter("Ann", script())
    site.wait_for_games(12)
    site.enter("Ann", script() + "# Her second version")
    wait_until(lambda: space.stored() == 20)
    assert "counting" not in site.log + site.overview()
    first = game_ids(space)

    def switch(file, text):
        """Save a file, and wait until the games that it ends have been played again."""
        before = game_ids(space)
        (space.folder / space.write("draft", text)).replace(space.folder / file)
        wait_until(lambda: (now := game_ids(space)) != before and len(now) == 12)

    # The file is saved twice, and the first alert's games can still be kept after a restart.
    switch(game, re.sub(r'(\(Game\):\s+""")', r"\1Reworded. ", STONES))
    assert "Reworded." in site.ask("/rules").text
    switch(game, f"{STONES}# A comment\n")
    loss = "12 stored games stop counting, because the game stones changed (stones.py differs)"
    assert site.log.count(loss) == 2
    site.stop()
    site.start()
    assert site.overview().count(loss.replace("stop", "stopped")) == 2
    site.organise("keep", notice=alert_ids(site)[-1])
    wait_until(lambda: game_ids(space) == first and not alert_ids(site))

    switch("mine/bot.py", script() + "# An edit inside a listed folder")
    assert "8 stored games stopped counting, because the bot mine changed" in site.overview()
    site.stop()
    stored = space.stored()
    wrong = space.arena("serve", "league.yaml", "--out", "out", "--keep", "mien", status=2)
    assert "did you mean 'mine'" in wrong.stderr
    space.arena("serve", "league.yaml", "--out", "new", "--keep", "mien", status=2)
    assert not (space.folder / "new").exists()
    site.start("--keep", "mine")
    assert (game_ids(space), space.stored(), alert_ids(site)) == (first, stored, [])

    switch(game, STONES.replace("win(self.seat", "win(1 - self.seat"))
    last = game_ids(space)
    site.organise("keep", notice=alert_ids(site)[0])
    wait_until(lambda: "could not be kept: stones: the change affects play" in site.overview())
    assert game_ids(space) == last and "--keep" not in site.overview()

    space.write(game, "This is not Python")
    wait_until(lambda: "stones.py" in site.overview() and "is put right" in site.overview())
    assert site.ask("/rules").status == 200
    switch(game, STONES)
    assert game_ids(space) == first


def test_a_ladder_stays_anonymous_until_its_file_says_otherwise(space):
    site = Site(space, anonymous=True)
    site.invite("Ann Example")
    site.start().enter("Ann Example", script())
    site.wait_for_games(12)
    del site.keys["anonymous"]
    site.configure(rounds=3)
    site.wait_for_games(18)
    assert "Ann Example" not in site.rows() and "Names stay hidden" in site.log
    site.configure(anonymous=False)
    wait_until(lambda: "Ann Example" in site.rows())
