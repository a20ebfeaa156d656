"""This module puts a turn into words for a language model, from only what its seat may know."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from inspect import cleandoc

from arena.common.errors import ArenaError
from arena.games import Game
from arena.games.hooks import Wording, hooks_of
from arena.games.traits import traits_of
from arena.protocol import spell
from arena.sdk.turn import Turn

FIELDS = ("rules", "seat", "history", "position", "moves")
_MOST_TOLD = 200  # The history is cut to so many moves, or a long game would outgrow any context.


class Question:
    """A question is a turn in words.

    Attributes:
        fields: The text for each name in `FIELDS`.
        moves: Each legal move, under the name that the text gives it. A free-form game has none.
    """

    def __init__(self, turn: Turn) -> None:
        self.turn = turn
        try:
            game = turn.game
        except (ArenaError, OSError):  # Such as a referee command, whose rules no bot can load.
            game = None
        wording = game and hooks_of(game).wording(turn.seat, turn.view, turn.legal, turn.history)
        wording = wording or Wording(_position(turn, game), turn.legal, list(turn.history))
        self.moves = _by_name(wording.names, turn.legal)
        self.fields = {
            "rules": rules_of(game) if game else "Work out the rules from the position.",
            "seat": _seat(turn, game),
            "history": _history(turn, game, wording.history),
            "position": wording.position.rstrip(),
            "moves": _moves(turn, self.moves),
        }


@cache
def rules_of(game: Game) -> str:
    """Return a game's rules with its options. Those of a user's game are its docstrings."""
    hooks = hooks_of(game)
    paragraphs = hooks.rules_in_words()
    classes = [kind for kind in reversed(type(game).__mro__) if issubclass(kind, Game)]
    others = [kind for kind in classes if not kind.__module__.startswith("arena.games.")]
    paragraphs += [cleandoc(kind.__doc__ or "") for kind in others]
    if game.rules and others:  # A built-in game's rules have their options in them.
        paragraphs.append("The options are:")
        for key, value in game.rules.items():
            meaning = game.options[key].help if key in game.options else ""
            paragraphs.append(f"- {key} = {spell(value)}" + (f" ({meaning})" if meaning else ""))
    if traits_of(game).ranks_by_points:
        paragraphs.append("Your aim is to get as many points as you can.")
    if not hooks.numbers_moves:
        paragraphs.append(game.move_help)
    return "\n".join([f"The game is {game.name}.", *filter(None, paragraphs)])


def _name(game: Game | None, seat: int) -> str:
    return game.seat_name(seat) if game else f"Seat {seat}"


def _seat(turn: Turn, game: Game | None) -> str:
    """Say who the model is, and who its partners are."""
    text = f"seat {turn.seat} of {turn.players}, counting from 0"
    if game and game.seat_names:
        text = f"{_name(game, turn.seat)}, in {text}"
    teams = traits_of(game).teams if game else ()
    partners = [seat for team in teams if turn.seat in team for seat in team if seat != turn.seat]
    if partners:
        text += f", in a team with {' and '.join(_name(game, seat) for seat in partners)}"
    return text


def _history(turn: Turn, game: Game | None, moves: Sequence[tuple[int | None, str]]) -> str:
    """List the latest moves, and what chance has chosen."""
    lines = []
    if len(moves) > _MOST_TOLD:
        lines.append(f"({len(moves) - _MOST_TOLD} earlier moves are left out.)")
    for seat, move in moves[-_MOST_TOLD:]:
        who = "Chance" if seat is None else "You" if seat == turn.seat else _name(game, seat)
        lines.append(f"{who}: {'(hidden)' if move == '?' else move}")
    if turn.chances:
        lines.append(f"Chance, in order: {', '.join(turn.chances[-_MOST_TOLD:])}")
    if game and not traits_of(game).is_hosted:
        return "\n".join(lines) or "(none)"
    return "(This game does not list them.)"


def _position(turn: Turn, game: Game | None) -> str:
    """Return the seat's view, under the game's own picture of it if there is one."""
    view = "\n".join(f"{key}: {value}" for key, value in turn.view.items())
    picture = turn.state.describe(turn.seat) if game and turn.can_search else ""
    # A game that describes more than the seat knows would pass off a guess as a fact.
    if picture and any(turn.sample().describe(turn.seat) != picture for _ in range(3)):
        picture = ""
    parts = ("" if picture == view else picture, game.view_help if game else "", view)
    return "\n".join(filter(None, parts))


def _by_name(names: Sequence[str], legal: Sequence[str]) -> dict[str, str]:
    """Return the moves by name. Those that share a name are told apart by their numbers."""
    uses = Counter(names)
    return {
        name if uses[name] == 1 else f"{name} #{move}": move
        for name, move in zip(names, legal, strict=True)
    }


def _moves(turn: Turn, moves: Mapping[str, str]) -> str:
    """List the legal moves, or give an example where the game lists none."""
    if moves:
        return "\n".join(["Your legal moves are:", *moves])
    example = turn.random_move()
    return "Your move is one line of text." + (f" One legal move is:\n{example}" if example else "")
