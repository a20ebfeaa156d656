"""Monte Carlo tree search for any game, through the `Game` interface alone.

Each playout starts from a new guess at what this seat cannot see. All guesses share one tree,
in which a move is judged only against the times that it was available. Seats that move at once
each choose on their own. There is seldom time for many playouts, so it also notes how each move
has done anywhere in them. That steers the playouts, and decides which moves the tree tries first.
`--think MS` caps the time for a move.
"""

import gc
import sys
from collections.abc import Sequence
from math import inf, log, sqrt
from time import monotonic

from arena.games import IllegalMove, SimultaneousState, State
from arena.sdk import Turn, run

EXPLORATION = 0.7
HABIT = 0.7  # The share of a playout's moves that go by how they have done.
LEARNING_RATE = 0.2
MAX_PLAYOUTS = 20_000
LONGEST_PLAYOUT = 300
THINK = float(sys.argv[sys.argv.index("--think") + 1]) / 1000 if "--think" in sys.argv else inf


class Choice:
    __slots__ = ("available", "total", "visits")

    def __init__(self) -> None:
        self.total = 0.0
        self.visits = 0
        self.available = 1


class Node:
    __slots__ = ("children", "choices")

    def __init__(self) -> None:
        self.choices: dict[int, dict[str, Choice]] = {}  # By seat and move.
        self.children: dict[tuple[str, ...], Node] = {}


def movers(state: State) -> Sequence[int]:
    return state.movers() if isinstance(state, SimultaneousState) else (state.seat,)


def legal_moves(state: State, seat: int) -> list[str]:
    return state.legal_moves(seat) if isinstance(state, SimultaneousState) else state.legal_moves()


def play(state: State, moves: dict[int, str]) -> None:
    if isinstance(state, SimultaneousState):
        state.play(moves)
    else:
        state.play(moves[state.seat])


class Search:
    def __init__(self, turn: Turn) -> None:
        self.turn, self.rng = turn, turn.rng
        self.deadline = monotonic() + min(THINK, turn.time_left())
        self.root = Node()
        self.least, self.most = inf, -inf  # Of the results so far, since points have any scale.
        # By seat and move, how far above the usual its playouts have ended, in this whole game.
        self.merits: list[dict[str, float]] = turn.memory.setdefault(
            "merits", [{} for _ in range(turn.players)]
        )

    def random_move(self, state: State, seat: int) -> str:
        if self.turn.legal:
            moves, merits = legal_moves(state, seat), self.merits[seat]
            liked = (
                [move for move in moves if merits.get(move, 0) > 0]
                if self.rng.random() < HABIT
                else []
            )
            return max(liked, key=merits.__getitem__) if liked else self.rng.choice(moves)
        return state.random_move(seat, self.rng)

    def pick(self, choices: dict[str, Choice], state: State, seat: int) -> str:
        """A move that is new, though ever more seldom, or else the most promising."""
        may_grow = len(choices) ** 2 <= 4 * sum(choice.visits for choice in choices.values())
        if self.turn.legal:
            moves = legal_moves(state, seat)
        else:
            moves = [self.random_move(state, seat)] if may_grow else list(choices)
        if untried := [move for move in moves if move not in choices]:
            if may_grow or untried == moves:
                self.rng.shuffle(untried)
                move = max(untried, key=lambda move: self.merits[seat].get(move, 0))
                choices[move] = Choice()
                return move
            moves = [move for move in moves if move in choices]
        reach = EXPLORATION * ((self.most - self.least) or 1)

        def promise(move: str) -> float:
            choice = choices[move]
            choice.available += 1
            doubt = reach * sqrt(log(choice.available) / choice.visits)
            return choice.total / choice.visits + doubt * (1 + self.rng.random() / 100)

        return max(moves, key=promise)

    def play_out(self, state: State) -> None:
        """Follow the tree until it grows, and then play on without it."""
        node: Node | None = self.root
        path, made = [], set[tuple[int, str]]()
        for _ in range(LONGEST_PLAYOUT if self.turn.game.rank_by != "points" else 10**5):
            if state.outcome or monotonic() > self.deadline:
                break
            if node is None:
                moves = {seat: self.random_move(state, seat) for seat in movers(state)}
                made.update(moves.items())
                play(state, moves)
                continue
            moves = {
                seat: self.pick(node.choices.setdefault(seat, {}), state, seat)
                for seat in movers(state)
            }
            made.update(moves.items())
            path += [(seat, node.choices[seat][move]) for seat, move in moves.items()]
            children, key = node.children, tuple(moves.values())
            node = children.get(key)
            children.setdefault(key, Node())
            try:
                play(state, moves)
            except IllegalMove:  # A free-form move from another guess need not suit this one.
                break
        players, is_known = self.turn.players, self.least <= self.most
        usual = (self.least + self.most) / 2 if is_known else 1 / players
        worth = self.turn.worth(state.outcome) if state.outcome else [usual] * players
        self.least, self.most = min(self.least, *worth), max(self.most, *worth)
        for seat, move in made:
            merit, credit = self.merits[seat].get(move, 0), (worth[seat] - usual) / len(made)
            self.merits[seat][move] = merit + LEARNING_RATE * (credit - merit)
        for seat, choice in path:
            choice.visits += 1
            choice.total += worth[seat]


def wins_at_once(turn: Turn, state: State, move: str) -> bool:
    after = state.copy()
    after.play(move)
    return bool(after.outcome and turn.worth(after.outcome)[turn.seat] == 1)


def choose(turn: Turn) -> str:
    if len(turn.legal) == 1:
        return turn.legal[0]
    if not turn.can_search:
        turn.info("a random move: this game has no sample() to search with")
        return turn.random_move()
    game, search = turn.game, Search(turn)
    if game.rank_by != "points" and not isinstance(turn.state, SimultaneousState):
        for move in turn.legal:
            # Where there is luck, one guess in which a move wins proves little.
            guesses = 20 if game.hidden or game.has_chance else 0
            if wins_at_once(turn, turn.state, move) and all(
                wins_at_once(turn, turn.sample(), move) for _ in range(guesses)
            ):
                return move
    playouts = 0
    while playouts < MAX_PLAYOUTS and monotonic() < search.deadline:
        search.play_out(turn.sample() if game.hidden else turn.state.copy())
        playouts += 1
    choices = search.root.choices.get(turn.seat, {})
    tried = {move: choices[move] for move in turn.legal or choices if move in choices}
    if not tried:
        return turn.random_move()
    best = max(tried, key=lambda move: (tried[move].visits, tried[move].total))
    turn.info(f"{playouts} playouts, expects {tried[best].total / tried[best].visits:.3g}")
    return best


if __name__ == "__main__":
    gc.disable()  # The tree has no cycles, and a collection could overrun a move.
    run(choose)
