"""The organiser's page says what has become of the games that each change ended."""

import re

from tests.server.site import Site
from tests.support import STONES, needs_sandbox, wait_until

pytestmark = needs_sandbox


def test_each_of_two_edits_can_be_kept_and_an_undone_one_offers_nothing(space):
    site = Site(space, game=space.write("stones.py", STONES))
    site.invite("Boss", "--organiser")
    site.start().wait_for_games(4)

    def game_ids():
        return {game["id"] for game in space.export()}

    def offers():
        return re.findall(r'name="notice" value="(\w+)"', site.overview())

    def save(text):
        """Save the game's file, and return the games that count once it has been played."""
        before = game_ids()
        (space.folder / space.write("draft", text)).replace(space.folder / "stones.py")
        wait_until(lambda: (now := game_ids()) != before and len(now) == 4)
        return game_ids()

    first = game_ids()
    save(f"{STONES}# Taken back\n")
    assert save(STONES) == first
    assert not offers() and "That undid an earlier change" in site.overview()

    second = save(f"{STONES}# One\n")
    save(f"{STONES}# Two\n")
    assert "There have been 2 changes" in site.overview()
    newer, older = offers()
    site.organise("keep", notice=newer)
    wait_until(lambda: game_ids() == second and offers() == [older])
    assert "You kept them" in site.overview()
    site.organise("keep", notice=older)
    wait_until(lambda: game_ids() == first and not offers())
    assert "take their place" not in site.overview()
