"""This bot looks ahead with alpha-beta search, one ply deeper each time until its time is up.

It plays moves on arena's own positions, so flips, ko, swap and repetition are all understood.
A position is judged by the two sides' shortest routes between their edges. Only moves that touch
one of those routes are searched, which buys two or three more plies.

`--width` and `--narrowness` are there for `arena tune`. `--think MS` caps the time for a move, and
`--nodes N` the positions searched. With `--shuffle`, chance decides between equally good moves.
A set of squares is an int with one bit for each square.
"""

import argparse
import gc
from collections import defaultdict

from arena.games.anirac import AniracState, Board
from arena.sdk import Turn, run

WIN = 10_000  # The value of a win, less one for each ply that it takes.
PER_DISC = 100  # The value of needing one disc fewer than the opponent.
DRAW = -20  # The value of a draw to this bot, which would rather play on in an even position.

parser = argparse.ArgumentParser()
parser.add_argument("--width", type=int, default=9, help="moves searched below the first position")
parser.add_argument(
    "--narrowness", type=float, default=2, help="the cost of a route that is easily cut"
)
parser.add_argument("--think", type=float, default=float("inf"), help="the most ms for a move")
parser.add_argument("--nodes", type=int, default=10**15, help="the most positions for a move")
parser.add_argument("--shuffle", action="store_true", help="vary the play from game to game")
OPTIONS = parser.parse_args(None if __name__ == "__main__" else [])
WIDTH: int = OPTIONS.width


class OutOfTime(Exception):
    """The search raises this to stop at once, however deep it is."""


def route(board: Board, colour: int, own: int, opposing: int) -> tuple[int, int, int]:
    """Find the shortest routes of `colour`, whose discs are `own`, by breadth-first search.

    Return how many discs they still need, all their squares, and their narrowness. That says how
    easily they are cut: the fewer squares a step can choose from, the higher it is.
    """
    start, goal = board.edges[colour]
    empty = board.full ^ own ^ opposing
    reached = board.connected(own & start, own)
    layers = [reached]  # Layer n holds the squares that are first reached by placing n discs.
    while not reached & goal:
        placed = (board.spread(reached) | start) & empty & ~reached
        if not placed:  # The colour is cut off, until a flip opens a way.
            return board.size + 2, 0, 0
        layers.append(board.connected(placed, placed | own & ~reached))
        reached |= layers[-1]
    # Going back from the goal keeps only the squares that lead to it.
    squares = narrowness = 0
    ahead = goal
    for layer in reversed(layers):
        discs = layer & own
        joined = 0
        if ahead & discs:
            joined = board.connected(ahead & discs, discs)
            ahead |= board.spread(joined)
        choices = ahead & layer & empty
        squares |= choices | joined
        if choices:
            narrowness += 12 // choices.bit_count()
        ahead = board.spread(choices)
    return len(layers) - 1, squares, narrowness


class Search:
    """A search holds what is learnt while one move is being chosen."""

    def __init__(self, turn: Turn, root: AniracState) -> None:
        self.turn = turn
        # `--think` may leave so many seconds of the turn unused.
        self.spare_time = max(0, turn.time_left() - OPTIONS.think / 1000)
        self.nodes = 0  # The number of positions searched so far.
        self.board = root.game.board
        # The result of `evaluate`, by the black and the white discs.
        self.evaluations: dict[tuple[int, int], tuple[int, int, int]] = {}
        # The best move so far, by the discs and the seat to move. It is tried first next time.
        self.best_moves: dict[tuple[int, int, int], str] = {}
        # The history heuristic: how well each seat's move has refuted others.
        self.cutoffs: dict[tuple[int, str], int] = defaultdict(int)

    def evaluate(self, state: AniracState) -> tuple[int, int, int]:
        """Return Black's advantage, the squares of Black's routes, and the squares of White's."""
        black, white = key = (state.black, state.white)
        if key not in self.evaluations:
            black_needs, black_squares, black_narrowness = route(self.board, 0, black, white)
            white_needs, white_squares, white_narrowness = route(self.board, 1, white, black)
            lead = PER_DISC * (white_needs - black_needs)
            lead += int(OPTIONS.narrowness * (white_narrowness - black_narrowness))
            self.evaluations[key] = (lead, black_squares, white_squares)
        return self.evaluations[key]

    def candidates(self, state: AniracState) -> list[str]:
        """Return the moves that touch a route, the most promising first, or else all moves."""
        _, *routes = self.evaluate(state)
        own_route = routes[state.seat]
        opposing_route = routes[1 - state.seat]
        opposing_discs = state.black if state.seat else state.white
        near_own_route = self.board.spread(own_route)
        last_best = self.best_moves.get((state.black, state.white, state.seat))
        scored = []
        for move in state.legal_moves():
            squares = state.game.squares_of(move)
            if "-" in move:  # A flip is judged by the disc that it takes from the opponent.
                taken = squares & opposing_discs
                merit = 3 if taken & opposing_route else 0
                if taken & near_own_route:
                    merit += 1
            else:
                merit = 2 if squares & own_route else 0
                if squares & opposing_route:
                    merit += 2
            if merit or move == "swap":
                bonus = 1000 if move == last_best else min(self.cutoffs[state.seat, move], 30) / 10
                scored.append((merit + bonus, move))
        scored.sort(reverse=True)
        return [move for _, move in scored] or state.legal_moves()

    def value_after(self, state: AniracState, move: str, depth: int, alpha: int, beta: int) -> int:
        """Return what `move` is worth to the seat that makes it, looking `depth` plies further.

        Only values between `alpha` and `beta` need to be exact.
        """
        self.nodes += 1
        if self.nodes > OPTIONS.nodes or self.turn.time_left() < self.spare_time:
            raise OutOfTime
        after = state.copy()
        after.play(move)
        if after.outcome:
            score = after.outcome.scores[state.seat]
            if score == 0.5:
                return DRAW if state.seat == self.turn.seat else -DRAW
            return WIN - after.ply if score else after.ply - WIN
        if depth == 0:
            lead, _, _ = self.evaluate(after)
            return (-lead if state.seat else lead) - PER_DISC // 2  # The other side moves next.
        best_reply_value = -WIN
        for reply in self.candidates(after)[:WIDTH]:
            value = self.value_after(after, reply, depth - 1, max(-beta, best_reply_value), -alpha)
            if value > best_reply_value:
                best_reply_value = value
                self.best_moves[after.black, after.white, after.seat] = reply
            if best_reply_value >= -alpha:  # This reply refutes the move, so no other matters.
                self.cutoffs[after.seat, reply] += depth
                break
        return -best_reply_value


def describe(value: int) -> str:
    """Put a search's value into words, for the replay."""
    if abs(value) > WIN // 2:
        return "sees a win" if value > 0 else "sees a loss"
    return f"{value / PER_DISC:+.2f} discs"


def choose(turn: Turn) -> str:
    """Search ever deeper until the time is up or the result is certain, and play the best move."""
    root = turn.state
    assert isinstance(root, AniracState)
    search = Search(turn, root)
    likely = search.candidates(root)
    if OPTIONS.shuffle:
        turn.rng.shuffle(likely)
    moves = likely + [move for move in turn.legal if move not in likely]
    best = moves[0]
    best_value = best_depth = 0
    try:
        for depth in range(1, 40):
            values: dict[str, int] = {}
            alpha = -WIN
            for move in moves:
                values[move] = search.value_after(root, move, depth - 1, alpha, WIN)
                if values[move] > alpha:
                    # The last best goes first, so even an unfinished pass can improve on it.
                    best = move
                    best_value = alpha = values[move]
                    best_depth = depth
            if abs(alpha) > WIN // 2:
                break
            moves.sort(key=lambda move: (move != best, -values[move]))
            moves = moves[: 3 * WIDTH]
    except OutOfTime:
        pass
    turn.info(f"depth {best_depth}, {describe(best_value)}")
    return best


if __name__ == "__main__":
    gc.disable()  # The search makes no cycles, and a collection could overrun a move.
    run(choose)
