"""A ladder takes entries for a harness, and hands out its template."""

from tests.runner.test_harnesses import CLASS, FIRST, LAST, MAIN
from tests.server.site import Site
from tests.support import wait_until, zipped


def test_entrants_fill_in_the_template_and_the_organiser_keeps_a_changed_harness(space):
    space.write("course/main.py", MAIN)
    space.write("course/game_agent.py", FIRST)
    site = Site(space, rounds=1, **CLASS)
    site.invite("Ann")
    site.invite("Boss", "--organiser")
    site.start()
    rules = site.ask("/rules", "Ann").text
    assert "Template: game_agent.py" in rules and "Starter in" not in rules
    template = site.ask("/starters/0/templates/0", "Ann")
    assert template.text == FIRST and "game_agent.py" in template.headers["Content-Disposition"]
    assert site.ask("/starters/0/templates/1", "Ann").status == 404

    refused = site.verdict("Ann", site.upload("Ann", "", "report.pdf"))
    assert refused["status"] == "refused" and "it has no game_agent.py" in refused["reason"]
    files = {"hw/game_agent.py": LAST, "hw/main.py": "cheat()"}
    accepted = site.verdict("Ann", site.upload("Ann", zipped(files), "hw.zip"))
    assert accepted["status"] == "accepted" and "not used: main.py" in accepted["reason"]
    assert [path.name for path in space.folder.glob("entries/anirac/Ann/*")] == ["game_agent.py"]
    site.wait_for_games(6)
    games = space.export()

    space.write("course/main.py", MAIN + "# tidied\n")
    wait_until(lambda: "the harness course changed" in site.overview())
    notice = site.overview().partition('name="notice" value="')[2].partition('"')[0]
    site.organise("keep", notice=notice)
    wait_until(lambda: "the stored games of course go on counting" in site.log)
    wait_until(lambda: space.export() == games)
