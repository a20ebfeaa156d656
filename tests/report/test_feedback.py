"""What a feedback page and a bot's page tell the bot's author."""

import html
import re

import pytest

from arena.commands.freeze import set_frozen
from arena.common.observer import Observer
from arena.report.feedback import other_pages, write_feedback
from arena.store.reader import Store
from tests.report.test_files import rewrite

pytestmark = pytest.mark.usefixtures("trusted_games")

# In this game each seat names a number once, and gets that many points.
NUMBERS = """
from arena.games import Game, Outcome, SimultaneousState

class Numbers(Game):
    name = "numbers"
    seats = (1, 2, 4)
    openings = 0

    def start(self, setup):
        return Call(self.players)

class Call(SimultaneousState):
    def __init__(self, players):
        self.players = players

    def movers(self):
        return list(range(self.players))

    def legal_moves(self, seat):
        return list("123456789")

    def apply(self, moves):
        self.outcome = Outcome.from_points([int(moves[seat]) for seat in sorted(moves)], "called")

    def view(self, seat):
        return {}
"""


def words_of(page):
    markup = re.sub(r"(?s)<(script|style).*?</\1>", "", page.read_text())
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def feedback(out):
    with Store(out) as store:
        return {page.stem: page for page in write_feedback(store, out.parent / "pages")}


def play_numbers(scripted, players, **calls):
    bots = [scripted.bot(name, go=f"move = str({call})") for name, call in calls.items()]
    game = scripted.write("numbers_game.py", NUMBERS)
    return scripted.play(bots, game=game, players=players, rounds=1).out


def test_somebody_with_no_bot_is_told_so_with_what_to_do_and_whether_it_is_final(scripted):
    scripted.write("class.csv", "name,alias\nAnn,Owl\nBob,Wren\n")
    scripted.write("entries/anirac/Ann.py", "")
    keys = {"submissions": "entries", "roster": "class.csv", "anonymous": True}
    scripted.league(None, against=[scripted.bot("reference")], **keys)
    pages = feedback(out := scripted.play().out)
    ann, bob = words_of(pages["Ann"]), words_of(pages["Bob"])
    assert "In the standings you are Owl" in ann and "These results are not final" in ann
    assert "In the standings you are" not in bob and "You have no rank in the standings" in bob
    assert "What to do next Hand in a bot" in bob and "as it was played here" not in bob
    assert "may not have been matched to you" in bob and "arena check YOUR_BOT --game" in bob
    set_frozen(out, Observer(), frozen=True)
    bob = words_of(feedback(out)["Bob"])
    assert "These results are final" in bob and "only if the organiser allows it" in bob


def test_with_four_seats_a_loss_says_who_won_and_who_finished_where(scripted):
    pages = feedback(play_numbers(scripted, 4, top=9, mid=5, twin=5, low=1))
    alias = {}
    for name in ("top", "twin", "low"):  # A page lists every alias but its own.
        (alias[name],) = {f"Entrant {n}" for n in "1234"} - set(
            re.findall(r"Entrant \d", words_of(pages[name]))
        )
    page = words_of(pages["mid"])
    finish = "behind {top}; level with {twin}; ahead of {low}.".format_map(alias)
    assert f"{alias['top']} won. Your bot finished {finish}" in page
    assert "Points: 5 for your bot, and 9 for the winner" in page
    assert "Ahead Level Behind" in page and "Lost against" not in page
    assert "Rank 2 of 4; shared with 1 other" in page and "Your 4 losses in play" in page
    assert "shared" not in words_of(pages["low"])


def test_a_single_loss_at_a_game_for_one_names_who_did_better(scripted):
    page = words_of(feedback(play_numbers(scripted, 1, top=9, low=1))["low"])
    assert "Your one loss in play" in page and "1 losses" not in page
    assert re.search(r"On deal 1, Entrant \d did best. Points: 1 for your bot, and 9 for", page)


def test_pages_of_people_who_are_no_longer_in_the_results_are_named_and_kept(scripted):
    feedback(scripted.play([scripted.bot("ann"), scripted.bot("bob")]).out)
    scripted.write("pages/notes.html", "mine")
    pages = feedback(scripted.play([scripted.bot("ann"), scripted.bot("robert")]).out)
    folder = scripted.folder / "pages"
    assert other_pages(folder, list(pages.values())) == [folder / "bob.html"]
    assert "1 older page" in (said := scripted.arena("feedback", "out", "pages").stderr)
    assert "bob.html" in said and (folder / "bob.html").exists()


def test_a_points_leagues_bot_page_gives_the_points_of_each_lost_game(scripted):
    bots = [scripted.bot(name, go=f"move = '{name[0]}'") for name in ("cat", "cow", "dog", "doe")]
    rewrite(out := scripted.play(bots, game="prisoners-dilemma", rules={"turns": 10}).out)
    page = words_of(next(out.glob("report/*/bot-cat-*.html")))
    assert "Winner's points This bot's points" in page and "shared with 1 other" in page
    assert re.search(r"dog 50 0 Seat \d finished, after 10 turns", page)
