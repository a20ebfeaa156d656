"""This bot plays any game by Monte Carlo tree search, through the `Game` interface alone.

It plays the game out many times from the present position, and makes the move that it came to try
most. A playout follows a tree of earlier playouts, favouring moves that have done well or have
seldom been tried (the UCB rule). Where the tree ends, it adds a node and plays on quickly.

Each playout starts from a new guess at what this seat cannot see. All guesses share one tree, in
which a move is judged only against the times that it was available (information-set MCTS). Seats
that move at once each choose on their own.

There is seldom time for many playouts, so the bot also keeps each move's merit: how it has done
anywhere in them. That steers the playouts, and decides which moves the tree tries first.

`--think MS` caps the time for a move, and `--playouts N` the number of playouts. With
`--shuffle`, chance decides between equally good moves.
"""

import argparse
import gc
from collections.abc import Sequence
from math import inf, log, sqrt
from time import perf_counter

from arena.games import IllegalMove, SimultaneousState, State
from arena.sdk import Turn, run

EXPLORATION = 0.7  # A higher value spends more playouts on moves that have seldom been tried.
GREEDY_SHARE = 0.7  # The share of a playout's moves that go by merit, and not by chance.
LEARNING_RATE = 0.2  # How far one playout moves a merit towards its own result.
LONGEST_PLAYOUT = 300  # A playout that has no result after so many steps counts as middling.
LONGEST_PLAYOUT_FOR_POINTS = 100_000  # Points are known only at the end.
GUESSES_AT_A_WIN = 20  # Where there is luck, a move must win in so many guesses to be trusted.

parser = argparse.ArgumentParser(allow_abbrev=False)
parser.add_argument("--think", type=float, default=inf, help="the most ms for a move")
parser.add_argument("--playouts", type=int, default=20_000, help="the most playouts for a move")
parser.add_argument("--shuffle", action="store_true", help="break ties at random")
OPTIONS, _ = parser.parse_known_args(None if __name__ == "__main__" else [])


class Choice:
    """A choice holds the results of one seat's move at one node of the tree."""

    __slots__ = ("available", "total", "visits")

    def __init__(self) -> None:
        self.total = 0.0  # The results of the playouts that chose the move, added up.
        self.visits = 0  # The number of those playouts.
        self.available = 1  # The number of playouts that could have chosen it.


class Node:
    """A node stands for the moves that lead to it from the present position."""

    __slots__ = ("children", "choices")

    def __init__(self) -> None:
        self.choices: dict[int, dict[str, Choice]] = {}  # The choices, by seat and then by move.
        self.children: dict[tuple[str, ...], Node] = {}  # The next nodes, by the movers' moves.


def movers(state: State) -> Sequence[int]:
    """Return the seats that must move, whether the game goes in turns or in joint steps."""
    return state.movers() if isinstance(state, SimultaneousState) else (state.seat,)


def legal_moves(state: State, seat: int) -> list[str]:
    return state.legal_moves(seat) if isinstance(state, SimultaneousState) else state.legal_moves()


def play(state: State, moves: dict[int, str]) -> None:
    """Play one step, given each mover's move by seat."""
    if isinstance(state, SimultaneousState):
        state.play(moves)
    else:
        state.play(moves[state.seat])


class Search:
    """A search holds the tree that is grown while one move is being chosen."""

    def __init__(self, turn: Turn) -> None:
        self.turn = turn
        self.rng = turn.rng
        self.deadline = perf_counter() + min(OPTIONS.think / 1000, turn.time_left())
        self.root = Node()
        # Points can have any scale, so the range of the results so far is tracked.
        self.worst_result = inf
        self.best_result = -inf
        # A merit says how far above the middle a move's playouts have ended. Each seat has its
        # own merits, and they are kept for the whole game.
        self.merits: list[dict[str, float]] = turn.memory.setdefault(
            "merits", [{} for _ in range(turn.players)]
        )

    def quick_move(self, state: State, seat: int) -> str:
        """Choose a move outside the tree: often the one with most merit, and else at random."""
        if not self.turn.legal:  # The game does not list its moves.
            return state.random_move(seat, self.rng)
        moves = legal_moves(state, seat)
        if self.rng.random() < GREEDY_SHARE:
            merits = self.merits[seat]
            if good_moves := [move for move in moves if merits.get(move, 0) > 0]:
                return max(good_moves, key=merits.__getitem__)
        return self.rng.choice(moves)

    def tree_move(self, choices: dict[str, Choice], state: State, seat: int) -> str:
        """Choose a move at a node of the tree: a new one, or the best by the UCB rule.

        New moves are added ever more seldom (progressive widening), so that the tree grows deep.
        """
        may_grow = len(choices) ** 2 <= 4 * sum(choice.visits for choice in choices.values())
        if self.turn.legal:
            moves = legal_moves(state, seat)
        else:
            moves = [self.quick_move(state, seat)] if may_grow else list(choices)
        if untried := [move for move in moves if move not in choices]:
            if may_grow or untried == moves:
                self.rng.shuffle(untried)
                move = max(untried, key=lambda move: self.merits[seat].get(move, 0))
                choices[move] = Choice()
                return move
            moves = [move for move in moves if move in choices]
        exploration = EXPLORATION * ((self.best_result - self.worst_result) or 1)

        def upper_bound(move: str) -> float:
            """Count the move as available, and return its mean result plus a bonus for doubt."""
            choice = choices[move]
            choice.available += 1
            bonus = exploration * sqrt(log(choice.available) / choice.visits)
            return choice.total / choice.visits + bonus * (1 + self.rng.random() / 100)

        return max(moves, key=upper_bound)

    def play_out(self, state: State) -> None:
        """Play one game from `state`, first in the tree and then beyond it, and learn from it."""
        node: Node | None = self.root
        path: list[tuple[int, Choice]] = []  # The choices made in the tree, with their seats.
        played: set[tuple[int, str]] = set()  # All the moves made, with their seats.
        is_for_points = self.turn.game.rank_by == "points"
        for _ in range(LONGEST_PLAYOUT_FOR_POINTS if is_for_points else LONGEST_PLAYOUT):
            if state.outcome or perf_counter() > self.deadline:
                break
            if node is None:
                moves = {seat: self.quick_move(state, seat) for seat in movers(state)}
                played.update(moves.items())
                play(state, moves)
                continue
            moves = {
                seat: self.tree_move(node.choices.setdefault(seat, {}), state, seat)
                for seat in movers(state)
            }
            played.update(moves.items())
            path += [(seat, node.choices[seat][move]) for seat, move in moves.items()]
            step = tuple(moves.values())
            child = node.children.get(step)
            if child is None:  # The tree grows by one node, and this playout leaves it.
                node.children[step] = Node()
            node = child
            try:
                play(state, moves)
            except IllegalMove:  # A free-form move from another guess need not suit this one.
                break
        self.learn(state, path, played)

    def learn(
        self, end: State, path: list[tuple[int, Choice]], played: set[tuple[int, str]]
    ) -> None:
        """Credit a playout's result to its choices in the tree, and to its moves' merits."""
        players = self.turn.players
        has_results = self.worst_result <= self.best_result
        middle = (self.worst_result + self.best_result) / 2 if has_results else 1 / players
        results = self.turn.worth(end.outcome) if end.outcome else [middle] * players
        self.worst_result = min(self.worst_result, *results)
        self.best_result = max(self.best_result, *results)
        for seat, move in played:
            merit = self.merits[seat].get(move, 0)
            credit = (results[seat] - middle) / len(played)
            self.merits[seat][move] = merit + LEARNING_RATE * (credit - merit)
        for seat, choice in path:
            choice.visits += 1
            choice.total += results[seat]


def has_secrets(turn: Turn) -> bool:
    """Return whether `turn.state` is only a guess, since the deal or the moves are hidden."""
    return turn.game.hidden or turn.game.secret_moves


def wins_at_once(turn: Turn, state: State, move: str) -> bool:
    """Return whether this move ends the game with an outright win for the bot."""
    after = state.copy()
    after.play(move)
    return bool(after.outcome and turn.worth(after.outcome)[turn.seat] == 1)


def winning_move(turn: Turn) -> str | None:
    """Return a move that wins on the spot, if there is one, since playouts could overlook it."""
    game = turn.game
    if game.rank_by == "points" or isinstance(turn.state, SimultaneousState):
        return None
    guesses = GUESSES_AT_A_WIN if has_secrets(turn) or game.has_chance else 0
    for move in turn.legal:
        if wins_at_once(turn, turn.state, move) and all(
            wins_at_once(turn, turn.sample(), move) for _ in range(guesses)
        ):
            return move
    return None


def choose(turn: Turn) -> str:
    """Run as many playouts as the limits allow, and play the move that they visited most."""
    if len(turn.legal) == 1:
        return turn.legal[0]
    if not turn.can_search:
        turn.info("a random move: this game has no sample() to search with")
        return turn.random_move()
    search = Search(turn)
    if (win := winning_move(turn)) is not None:
        return win
    playouts = 0
    while playouts < OPTIONS.playouts and perf_counter() < search.deadline:
        search.play_out(turn.sample() if has_secrets(turn) else turn.state.copy())
        playouts += 1
    choices = search.root.choices.get(turn.seat, {})
    tried = {move: choices[move] for move in turn.legal or choices if move in choices}
    if not tried:
        return turn.random_move()
    order = turn.rng.sample(list(tried), len(tried)) if OPTIONS.shuffle else tried
    best = max(order, key=lambda move: (tried[move].visits, tried[move].total))
    turn.info(f"{playouts} playouts, expects {tried[best].total / tried[best].visits:.3g}")
    return best


if __name__ == "__main__":
    gc.disable()  # The tree has no cycles, and a collection could overrun a move.
    run(choose)
