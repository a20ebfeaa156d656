"""What follows from the games that count."""


def test_deterministic_bots_get_a_warning_that_names_openings(scripted):
    bots = [scripted.bot(name, go="move = legal[0]") for name in ("a", "b")]
    assert "`openings`" in scripted.play(bots, openings=0, rounds=5).warnings[0]
    assert scripted.play(bots, openings=2, rounds=5).warnings == []
