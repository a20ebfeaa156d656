"""A game that is a folder, with a helper, a data file and the hooks that the examples leave out."""

from pathlib import Path

from bids import highest

from arena.games import Drawing, Game, Option, Outcome, SimultaneousState

LOTS = [int(word) for word in (Path(__file__).parent / "lots.txt").read_text().split()]


class Auction(Game):
    """Bid for lots at once. Whoever took the last lot sits out the next."""

    name = "auction"
    seats = (3, 4)
    has_chance = True
    plays_on = True
    lowest_points = -7
    openings = 0
    options = {"all": Option(False, "whether the winner takes all")}

    @property
    def teams(self):
        return ((0, 1), (2, 3)) if self.players == 4 else ()

    def start(self, setup):
        return Sale(self.players, self.rules["all"])


class Sale(SimultaneousState):
    def __init__(self, players, takes_all):
        self.purses, self.takes_all, self.sold, self.resting = [0] * players, takes_all, 0, None
        self.mood = self.chance(["calm", "calm", "100% wild"])

    def movers(self):
        return [seat for seat in range(len(self.purses)) if seat != self.resting]

    def legal_moves(self, seat):
        return ["Low", "Fair", "High"]

    def apply(self, moves):
        self.resting, price = highest(moves)
        self.purses[self.resting] += LOTS[self.sold] + self.chance(range(3)) - price
        self.sold += 1
        if self.sold == len(LOTS):
            self.outcome = Outcome.from_points(self.purses, "sold", winner_takes_all=self.takes_all)

    def view(self, seat):
        return {"purse": str(self.purses[seat]), "mood": self.mood}

    def draw(self, seat):
        picture = Drawing(120, 30)
        picture.text(60, 15, f"{self.sold} lots sold", font_size=12)
        return picture
