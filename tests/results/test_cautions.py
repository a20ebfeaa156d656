import pytest


@pytest.mark.parametrize(("floor", "is_warned"), [("None", True), ("-1000", False)])
def test_a_fault_that_pays_is_pointed_out(scripted, floor, is_warned):
    changes = (
        "[value]",
        "[-value]",
        "    options =",
        f"    lowest_points = {floor}\n    options =",
    )
    bots = [
        scripted.bot("costly", go="move = max(legal, key=lambda n: state.items[int(n)][1])"),
        scripted.bot("crash", go="fail('crash')"),
    ]
    played = scripted.play(bots, game=scripted.example("solo", *changes), rounds=30)
    assert any("`lowest_points`" in text for text in played.warnings) == is_warned
    assert played.row("crash").rank == (1 if is_warned else 2)


@pytest.mark.parametrize(("rounds", "is_warned"), [(3, True), (30, False)])
def test_a_few_rounds_without_spread_are_pointed_out(scripted, rounds, is_warned):
    bots = [scripted.bot("steady", go="fail('crash')"), scripted.bot("lucky")]
    played = scripted.play(bots, game=scripted.example("solo"), rounds=rounds)
    assert played.row("steady").points_low == played.row("steady").points_high
    assert any("points of steady have not varied" in text for text in played.warnings) == is_warned
