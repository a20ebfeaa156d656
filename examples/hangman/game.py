"""A game that is a folder. Bots get all of it but `private/`."""

from pathlib import Path
from random import Random
from string import ascii_lowercase

from arena.games import Game, Outcome, State


class Hangman(Game):
    """Two partners guess a word's letters in turn. Each miss costs them a point."""

    name = "hangman"
    teams = ((0, 1),)
    hidden = True
    move_help = "Type a letter."

    def deal(self, rng: Random) -> str:
        return rng.choice((Path(__file__).parent / "private/words.txt").read_text().split())

    def start(self, setup: str) -> State:
        return Guesses(setup)


class Guesses(State):
    def __init__(self, word: str) -> None:
        self.word = word
        self.tried = ""

    def legal_moves(self) -> list[str]:
        return [letter for letter in ascii_lowercase if letter not in self.tried]

    def apply(self, move: str) -> None:
        self.tried += move
        self.seat = 1 - self.seat
        if set(self.word) <= set(self.tried):
            left = 26 - len(set(self.tried) - set(self.word))
            self.outcome = Outcome.from_points([left, left], "found")

    def view(self, seat: int) -> dict[str, str]:
        shown = "".join(letter if letter in self.tried else "_" for letter in self.word)
        return {"word": shown, "tried": self.tried}
