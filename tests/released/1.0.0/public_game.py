"""A game that uses every public name of the `Game` interface."""

from typing import ClassVar

from arena.games import Drawing, Game, IllegalMove, Option, Outcome, State


class Guess(Game):
    """Take turns to guess a number. Each seat is told one that it is not."""

    name = "guess"
    revision = 3
    seats = (2, 3)
    hidden = True
    secret_moves = True
    openings = 1
    seat_names = ("North", "East", "West")
    move_help = "Type a guess such as G3."
    view_help = "The view has not and guesses."
    options: ClassVar = {
        "highest": Option(6, "the highest number", low=4, high=9),
        "patience": Option(1.5, "guesses for each number, until a draw"),
        "near": Option(False, "whether one off is good enough"),
        "prize": Option("all", "what the winner gets", choices=("all", "most")),
    }
    # Names that later releases might want for themselves.
    teams = "none"
    has_chance = True

    def deal(self, rng):
        numbers = sorted(range(1, self.rules["highest"] + 1), key=lambda _: rng.random())
        return ",".join(map(str, numbers[: 1 + self.players]))

    def start(self, setup):
        return Guessing(self, [int(number) for number in setup.split(",")])

    def sample(self, seat, view, moves, rng):
        told = int(view["not"])
        others = [number for number in range(1, self.rules["highest"] + 1) if number != told]
        state = Guessing(self, [rng.choice(others), *[told] * self.players])
        state.seat, state.guesses = seat, int(view["guesses"])
        return state


class Guessing(State):
    chance = 0.5

    def __init__(self, game, numbers):
        self.game, self.numbers, self.guesses = game, numbers, 0

    def legal_moves(self):
        return [f"G{number}" for number in range(1, self.game.rules["highest"] + 1)]

    def view(self, seat):
        return {"not": str(self.numbers[1 + seat]), "guesses": str(self.guesses), "a": "5% b"}

    def play(self, move):
        if move == "0":
            raise IllegalMove("the numbers start at 1")
        return super().play(move)

    def apply(self, move):
        rules, players = self.game.rules, self.game.players
        self.guesses += 1
        if abs(int(move[1:]) - self.numbers[0]) <= rules["near"]:
            self.outcome = Outcome.win(self.seat, players, "found")
            if rules["prize"] == "most":
                scores, ending = self.outcome
                self.outcome = Outcome(tuple(s * 0.75 + 0.25 / players for s in scores), ending)
        elif self.guesses >= rules["patience"] * rules["highest"]:
            self.outcome = Outcome.draw(players, "patience")
        self.seat = (self.seat + 1) % players

    def copy(self):
        twin = Guessing(self.game, self.numbers)
        twin.seat, twin.outcome, twin.guesses = self.seat, self.outcome, self.guesses
        return twin

    def describe(self, seat):
        return f"it is {self.numbers[0]}" if seat is None else f"not {self.numbers[1 + seat]}"

    def draw(self, seat):
        picture = Drawing(200, 60)
        picture.rect(0, 0, 200, 60, fill="tan")
        picture.circle(20 + 10 * self.guesses, 15, 5, fill="navy")
        picture.line([(0, 30), (200, 30)], stroke="navy", stroke_width=2)
        picture.text(100, 45, self.describe(seat))
        return picture
