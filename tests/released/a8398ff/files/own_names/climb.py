"""A game whose own attributes have plain names that a later release might want for its hooks."""

from arena.games import Game, Option, Outcome, State

# What each of those attributes is: a "method", a "value" of the class, or a "field" of the object.
FORM = "method"

EITHER = """
    parts sides teams_of traits steps check name_of dice luck kind size board turn turns moves
    history points scores winner result setup state title label labels notation protocol dialect
    key id spec hooks extras features settings limits clock render show parse format validate
    reset step settle finish is_over is_plain is_simultaneous evaluate worth book caveat places
    engine_protocol confers hides_move_count has_one_side balance_caveat name_move move_from_text
    book_reader conclude legend
""".split()
OF_THE_GAME = [*EITHER, "describe", "draw", "view", "play", "apply", "copy", "chance", "outcome"]
OF_THE_STATE = [*EITHER, "teams", "game", "rules", "players", "name", "deal", "sample", "movers"]


def own_method(self, password=None, *others, **more):
    assert password == "mine", "arena called a method that is the game's own"
    return True


def with_own(names):
    def decorate(kind):
        for name in names if FORM != "field" else ():
            setattr(kind, name, own_method if FORM == "method" else True)
        return kind

    return decorate


def set_own(thing, names):
    for name in names if FORM == "field" else ():
        setattr(thing, name, "mine")


def require_own(thing, names):
    for name in names:
        found = getattr(thing, name)
        is_own = found("mine") if FORM == "method" else found == {"value": True}.get(FORM, "mine")
        assert is_own, f"arena replaced the game's own {name}"


@with_own(OF_THE_GAME)
class Climb(Game):
    """Each seat makes two secret moves in a row, and whoever reaches the top wins."""

    name = "climb"
    secret_moves = True
    options = {"slippery": Option(False, "whether a die adds to each move")}

    def __init__(self, *arguments, **more):
        super().__init__(*arguments, **more)
        self.has_chance = self.rules["slippery"]
        set_own(self, OF_THE_GAME)

    def start(self, setup):
        require_own(self, OF_THE_GAME)
        return Slope(self.has_chance)


@with_own(OF_THE_STATE)
class Slope(State):
    def __init__(self, is_slippery):
        self.is_slippery, self.height, self.made = is_slippery, 0, 0
        set_own(self, OF_THE_STATE)

    def legal_moves(self):
        return ["1", "2"]

    def apply(self, move):
        self.height += int(move) + (self.chance((0, 1)) if self.is_slippery else 0)
        self.made += 1
        require_own(self, OF_THE_STATE)
        if self.height >= 12:
            self.outcome = Outcome.win(self.seat, 2, "top")
        self.seat = self.made // 2 % 2

    def view(self, seat):
        return {"made": str(self.made)}
