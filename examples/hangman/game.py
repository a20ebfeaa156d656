"""This game is a folder. Bots get all of it but `private/`."""

from pathlib import Path
from random import Random
from string import ascii_lowercase

from arena.games import Game, Outcome, State


class Hangman(Game):
    """Two partners guess a word's letters in turn. Each miss costs them a point."""

    name = "hangman"
    teams = ((0, 1),)  # With a single team, the game is cooperative.
    hidden = True  # Knowing the word would help a bot, so no process meets a deal twice.
    move_help = "Type a letter."

    def deal(self, rng: Random) -> str:
        """Return the `setup`: a word from a list that bots cannot read."""
        return rng.choice((Path(__file__).parent / "private/words.txt").read_text().split())

    def start(self, setup: str) -> State:
        return Guesses(setup)


class Guesses(State):
    """This is one game in progress. It ends when every letter of the word has been guessed."""

    def __init__(self, word: str) -> None:
        self.word = word
        self.tried = ""  # The letters that have been guessed.

    def legal_moves(self) -> list[str]:
        return [letter for letter in ascii_lowercase if letter not in self.tried]

    def apply(self, move: str) -> None:
        self.tried += move
        self.seat = 1 - self.seat
        if set(self.word) <= set(self.tried):
            misses = len(set(self.tried) - set(self.word))
            points = 26 - misses
            self.outcome = Outcome.from_points([points, points], "found")

    def view(self, seat: int) -> dict[str, str]:
        """Return all that `seat` may know: the word with `_` for each letter not yet found."""
        shown = "".join(letter if letter in self.tried else "_" for letter in self.word)
        return {"word": shown, "tried": self.tried}
