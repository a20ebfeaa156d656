"""Each division is shown in its own measure, even beside one that has the other."""

from click.testing import CliRunner

from arena.cli import main


def test_grades_spell_each_result_in_the_measure_of_its_division(scripted):
    reference = scripted.bot("reference", go="move = legal[0]")
    divisions = [{"name": measure, "rank_by": measure} for measure in ("elo", "points")]
    bots = [scripted.bot("student", go="move = legal[0]")]
    keys = {"game": "prisoners-dilemma", "against": [reference], "openings": 0}
    played = scripted.play(bots, divisions=divisions, **keys)
    lines = CliRunner().invoke(main, ["grades", str(played.out)]).stdout.splitlines()
    last_cells = {line.split()[1]: line.split()[-1] for line in lines[1:3]}
    assert last_cells["elo"] == "50.0%"
    assert float(last_cells["points"]) == round(played.row("student").points, 1) > 1
