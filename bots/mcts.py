"""Monte Carlo tree search for any game, through the `Game` interface alone.

Each playout starts from a new guess at what this seat cannot see. All guesses share one tree,
in which a move is judged only against the times that it was available.
"""

import gc
from math import log, sqrt
from random import Random

from arena.games import State
from arena.sdk import Turn, run

EXPLORATION = 0.7
MAX_PLAYOUTS = 20_000
LONGEST_PLAYOUT = 300


class Node:
    __slots__ = ("available", "children", "points", "seat", "visits")

    def __init__(self, seat: int) -> None:
        self.seat = seat  # Who made the move that leads here.
        self.children: dict[str, Node] = {}
        self.points = 0.0
        self.visits = 0
        self.available = 1

    def promise(self) -> float:
        return self.points / self.visits + EXPLORATION * sqrt(log(self.available) / self.visits)


def descend(node: Node, state: State, rng: Random) -> list[Node]:
    """Follow the most promising moves until one is new, and add that one to the tree."""
    path = []
    while not state.outcome:
        legal = state.legal_moves()
        if untried := [move for move in legal if move not in node.children]:
            move = rng.choice(untried)
            path.append(node.children.setdefault(move, Node(state.seat)))
            state.play(move)
            break
        children = node.children
        for move in legal:
            children[move].available += 1
        move = max(legal, key=lambda move: children[move].promise())
        node = children[move]
        path.append(node)
        state.play(move)
    return path


def play_out(state: State, turn: Turn) -> tuple[float, ...]:
    for _ in range(LONGEST_PLAYOUT):
        if state.outcome or turn.time_left() < 0:
            break
        state.play(turn.rng.choice(state.legal_moves()))
    return state.outcome.scores if state.outcome else (1 / turn.players,) * turn.players


def wins_at_once(state: State, move: str) -> bool:
    after = state.copy()
    after.play(move)
    return bool(after.outcome and after.outcome.scores[state.seat] == 1)


def choose(turn: Turn) -> str:
    if len(turn.legal) == 1:
        return turn.legal[0]
    if not turn.can_search:
        turn.info("a random move: this game has no sample() to search with")
        return turn.rng.choice(turn.legal)
    guesses = turn.game.hidden
    for move in turn.legal:
        # Where luck is hidden, one guess in which a move wins proves little.
        if wins_at_once(turn.state, move) and (
            not guesses or all(wins_at_once(turn.sample(), move) for _ in range(20))
        ):
            return move
    root = Node(turn.seat)
    while root.visits < MAX_PLAYOUTS and turn.time_left() > 0:
        state = turn.sample() if guesses else turn.state.copy()
        path = descend(root, state, turn.rng)
        scores = play_out(state, turn)
        for node in (root, *path):
            node.visits += 1
            node.points += scores[node.seat]
    tried = {move: root.children[move] for move in turn.legal if move in root.children}
    if not tried:
        return turn.rng.choice(turn.legal)
    best = max(tried, key=lambda move: (tried[move].visits, tried[move].points))
    turn.info(f"{root.visits} playouts, expects {tried[best].points / tried[best].visits:.0%}")
    return best


if __name__ == "__main__":
    gc.disable()  # The tree has no cycles, and a collection could overrun a move.
    run(choose)
