"""The standings give their reader the answer first, on a page and in the terminal."""

from itertools import product

import pytest

from arena.cli.tables import show_standings
from arena.measures import MEASURES
from arena.report.pages import with_code
from arena.results.standings import LeagueResults
from arena.store.reader import Store
from tests.report.conftest import publish

pytestmark = pytest.mark.usefixtures("trusted_games")
PHONE = {"width": 375, "height": 700}
# Each seat names a number. The higher wins, except that 0 beats 9.
GAME = """
from arena.games import Game, Outcome, State


class Hands(State):
    def __init__(self):
        self.seat, self.shown = 0, []

    def legal_moves(self):
        return list("0123456789")

    def apply(self, move):
        self.shown.append(int(move))
        self.seat = 1
        if len(self.shown) == 2:
            first, second = self.shown
            lead = second - first if {first, second} == {0, 9} else first - second
            self.outcome = Outcome.from_points([lead, -lead], "shown")

    def view(self, seat):
        return {"turn": str(len(self.shown))}


class Digits(Game):
    name = "digits"

    def start(self, setup):
        return Hands()
"""


def play(scripted, digits, **keys):
    """Play a league in which each bot picks at random from its own digits."""
    bots = [scripted.bot(name, go=f"move = random.choice({own!r})") for name, own in digits.items()]
    return scripted.play(
        bots, game=scripted.write("game.py", GAME), openings=0, seed="fixed", **keys
    )


def printed(played, capsys):
    with Store(played.out) as store:
        show_standings(LeagueResults(store))
    return capsys.readouterr().out


@pytest.mark.parametrize(("form", "rank_by"), [("swiss", "points"), ("knockout", "elo")])
def test_no_break_in_an_event_has_a_bot_below_it_that_may_be_stronger(scripted, form, rank_by):
    digits = dict(zip("abcdefg", ("78", "12", "678", "23", "456", "567", "1"), strict=True))
    played = play(scripted, digits, format=form, rank_by=rank_by, rounds=12)
    with Store(played.out) as store:
        (standings,) = LeagueResults(store).divisions
        order, is_sure = standings.ranking, standings.ratings.is_surely_stronger
    assert [row.separated for row in played.rows[:-1]] == [
        all(is_sure(*pair) for pair in product(order[:cut], order[cut:])) for cut in range(1, 7)
    ]


def test_a_bot_that_has_had_only_a_bye_may_be_as_strong_as_the_champion(scripted, capsys):
    played = play(scripted, {"a": "8", "b": "5", "c": "1"}, format="swiss", pairings=1, rounds=20)
    (idle,) = (row.bot for row in played.rows if not row.games)
    assert f"it is the strongest bot: {idle} may be as strong" in printed(played, capsys)


def test_bots_whose_points_round_to_zero_share_a_rank_and_keep_their_order(scripted):
    """The order decides who qualifies, so it may not change for stages that are stored."""
    game = scripted.write("game.py", GAME.replace("[lead, -lead]", "[1 + first * 1e-15, -1]"))
    bots = [scripted.bot("a", "move = '1'"), scripted.bot("b", "move = '8'")]
    played = scripted.play(bots, game=game, openings=0, rank_by="points")
    assert [(row.bot, row.rank, row.points) for row in played.rows] == [("b", 1, 0), ("a", 1, 0)]


@pytest.mark.parametrize("rank_by", MEASURES)
def test_a_circle_is_named_on_the_page_and_in_the_warnings(scripted, tab, rank_by):
    played = play(scripted, {"low": "0", "mid": "5", "top": "9"}, rounds=20, rank_by=rank_by)
    assert any("low beats top" in warning for warning in played.warnings)
    publish(tab, played.out)
    assert "low beats top" in tab.inner_text(".card") and "`" not in tab.inner_text("main")


@pytest.mark.parametrize(("rival", "could_be_luck"), [("456", False), ("678", True)])
def test_an_event_opens_on_its_champion_with_one_answer(
    scripted, tab, capsys, rival, could_be_luck
):
    finals = {"name": "Finals", "format": "knockout", "from": {"Open": 2}}
    digits = {"best": "678", "rival": rival, "weak": "1", "poor": "2"}
    played = play(scripted, digits, rounds=20, divisions=[{"name": "Open"}, finals])
    first, second = (row.bot for row in played.rows if row.division == "Finals")
    publish(tab, played.out)
    terminal = printed(played, capsys)
    assert terminal.strip().startswith(f"{first} is the champion.\n  It beat {second} in the final")
    assert tab.inner_text("main p").startswith(f"{first} is the champion")
    through = " and ".join(row.bot for row in played.rows[:2])
    assert f"Through to Finals: {through}." in terminal and through in tab.inner_text(".card")
    assert tab.locator(".tag").all_inner_texts() == ["through"] * 2
    assert ("The win stands, but" in tab.inner_text(".champion")) == could_be_luck
    assert ("could be luck" in tab.inner_text(".bracket")) == could_be_luck
    assert ("could be luck" in terminal) == could_be_luck
    assert "above next" not in terminal.partition("\nFinals")[2]


def test_a_cut_that_could_be_luck_says_so(scripted, tab, capsys):
    finals = {"name": "Finals", "format": "knockout", "from": {"Open": 2}}
    digits = {"best": "678", "twin": "3", "double": "3", "weak": "1"}
    played = play(scripted, digits, rounds=20, divisions=[{"name": "Open"}, finals])
    publish(tab, played.out)
    (out,) = {"twin", "double"} - {row.bot for row in played.rows if row.division == "Finals"}
    caution = f"The cut could be luck: {out} may be as strong."
    assert caution in printed(played, capsys) and caution in tab.inner_text(".card")
    assert "That match was won by too much to be luck" in tab.inner_text(".champion")


def test_a_narrow_win_does_not_look_level():
    elo = MEASURES["elo"]
    assert elo.spell_tally(101 / 200, 200) == "101\N{EN DASH}99"
    assert [elo.spell_tie_figure(share) for share in (0.505, 0.5, 0.58)] == ["50.5%", "50%", "58%"]


def test_a_hopeless_bot_does_not_make_the_others_look_level(scripted, tab, capsys):
    played = play(scripted, {"good": "4567", "fair": "3456", "hopeless": "1"}, rounds=200)
    good, fair, _ = played.rows
    assert good.low < fair.high and good.separated
    assert "overlap, but good is stronger than fair: +" in printed(played, capsys)
    publish(tab, played.out)
    assert "good is stronger than fair" in tab.inner_text(".hidden-lead")
    (plot,) = played.out.glob("report/*/ratings.svg")
    assert "off the scale" in plot.read_text() and plot.read_text().count("dasharray") == 2


def test_a_name_of_very_wide_letters_leaves_room_for_the_plot(scripted):
    played = scripted.play([{"path": scripted.bot("a"), "name": "‱" * 20}, scripted.bot("b")])
    scripted.arena("report", "out")
    (plot,) = played.out.glob("report/*/ratings.svg")
    assert "‱" in plot.read_text()


def test_tables_can_be_read_on_a_phone_and_by_keyboard(scripted, tab, capsys):
    digits = {"random_bot": "8"} | {f"copy number {number}": "5" for number in range(12)}
    divisions = [{"name": "All"}, {"name": "Test", "format": "gauntlet"}]
    played = play(scripted, digits, rounds=1, divisions=divisions)
    assert "Reference bot: random_bot" in printed(played, capsys)
    publish(tab, played.out)
    assert tab.locator(".tag").all_inner_texts() == ["reference"]
    heat = tab.locator("table.heat").first
    assert heat.locator("thead th").all_inner_texts()[:4] == ["1", "2a", "2b", "2c"]
    assert "Points: the mean" in tab.inner_text(".legend")
    for size in (tab.viewport_size, PHONE):
        tab.set_viewport_size(size)
        assert tab.get_by_role("link", name="random_bot").first.bounding_box()["height"] < 30
    assert "Points: the mean" not in tab.inner_text(".legend")
    heat.locator("tbody tr").first.locator("a").last.focus()
    for _ in range(11):
        tab.keyboard.press("ArrowLeft")
        pinned = heat.locator("tbody th").first.bounding_box()
        assert tab.locator(":focus").bounding_box()["x"] >= pinned["x"] + pinned["width"]


def test_backticks_become_code_and_markup_stays_text():
    assert with_code("raise `<b>` & \x1b") == "raise <code>&lt;b&gt;</code> &amp; \\x1b"
