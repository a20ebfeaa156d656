"""Iterative-deepening alpha-beta search.

It plays moves on arena's own positions, so flips, ko, swap and repetition are all understood.
A position is judged by the two sides' shortest routes, and only moves that touch one of those
routes are searched, which buys two or three more plies. `--width` and `--narrowness` are there
for `arena tune`, and `--think MS` caps the time for a move.
"""

import argparse
import gc
from collections import defaultdict

from arena.games.anirac import AniracState, Board
from arena.sdk import Turn, run

WIN = 10_000
PER_DISC = 100
DRAW = -20  # For this bot: it would rather play on in an even position.

parser = argparse.ArgumentParser()
parser.add_argument("--width", type=int, default=9, help="moves searched below the first position")
parser.add_argument(
    "--narrowness", type=float, default=2, help="the cost of a route that is easily cut"
)
parser.add_argument("--think", type=float, default=float("inf"), help="the most ms for a move")
OPTIONS = parser.parse_args(None if __name__ == "__main__" else [])
WIDTH: int = OPTIONS.width


class OutOfTime(Exception):
    pass


def route(board: Board, colour: int, own: int, other: int) -> tuple[int, int, int]:
    """The discs that `colour` still needs, all squares on its shortest routes, and how easily
    those routes are cut: the fewer squares a step can choose from, the higher."""
    start, goal = board.edges[colour]
    empty = board.full ^ own ^ other
    reached = board.connected(own & start, own)
    layers = [reached]
    while not reached & goal:
        placed = (board.spread(reached) | start) & empty & ~reached
        if not placed:
            return board.size + 2, 0, 0
        layers.append(board.connected(placed, placed | own & ~reached))
        reached |= layers[-1]
    squares = narrowness = 0
    ahead = goal
    for layer in reversed(layers):
        discs = layer & own
        joined = board.connected(ahead & discs, discs) if ahead & discs else 0
        step = (ahead | board.spread(joined) if joined else ahead) & layer & empty
        squares |= step | joined
        narrowness += 12 // step.bit_count() if step else 0
        ahead = board.spread(step)
    return len(layers) - 1, squares, narrowness


class Search:
    def __init__(self, turn: Turn, root: AniracState) -> None:
        self.turn = turn
        self.spare_time = max(0, turn.time_left() - OPTIONS.think / 1000)
        self.board = root.game.board
        self.routes: dict[tuple[int, int], tuple[int, int, int]] = {}
        self.best_moves: dict[tuple[int, int, int], str] = {}
        self.cutoffs: dict[tuple[int, str], int] = defaultdict(int)

    def survey(self, state: AniracState) -> tuple[int, int, int]:
        """Black's advantage, and the squares on each side's routes."""
        key = (state.black, state.white)
        if key not in self.routes:
            black, black_squares, black_narrow = route(self.board, 0, state.black, state.white)
            white, white_squares, white_narrow = route(self.board, 1, state.white, state.black)
            lead = PER_DISC * (white - black) + int(
                OPTIONS.narrowness * (white_narrow - black_narrow)
            )
            self.routes[key] = (lead, black_squares, white_squares)
        return self.routes[key]

    def candidates(self, state: AniracState) -> list[str]:
        """The moves that touch a route, the likeliest first."""
        _, *routes = self.survey(state)
        own_route, other_route = routes[state.seat], routes[1 - state.seat]
        other = state.black if state.seat else state.white
        near_own = self.board.spread(own_route)
        first = self.best_moves.get((state.black, state.white, state.seat))
        scored = []
        for move in state.legal_moves():
            squares = state.game.squares_of(move)
            if "-" in move:
                merit = 3 * bool(squares & other & other_route) + bool(squares & other & near_own)
            else:
                merit = 2 * bool(squares & own_route) + 2 * bool(squares & other_route)
            if merit or move == "swap":
                bonus = 1000 if move == first else min(self.cutoffs[state.seat, move], 30) / 10
                scored.append((merit + bonus, move))
        scored.sort(reverse=True)
        return [move for _, move in scored] or state.legal_moves()

    def value_after(self, state: AniracState, move: str, depth: int, alpha: int, beta: int) -> int:
        """What `move` is worth to the seat that makes it, looking `depth` plies further."""
        if self.turn.time_left() < self.spare_time:
            raise OutOfTime
        after = state.copy()
        after.play(move)
        if after.outcome:
            score = after.outcome.scores[state.seat]
            if score == 0.5:
                return DRAW if state.seat == self.turn.seat else -DRAW
            return WIN - after.ply if score else after.ply - WIN
        if depth == 0:
            lead = self.survey(after)[0]
            return (-lead if state.seat else lead) - PER_DISC // 2  # The other side moves next.
        best = -WIN
        for reply in self.candidates(after)[:WIDTH]:
            value = self.value_after(after, reply, depth - 1, max(-beta, best), -alpha)
            if value > best:
                best = value
                self.best_moves[after.black, after.white, after.seat] = reply
            if best >= -alpha:
                self.cutoffs[after.seat, reply] += depth
                break
        return -best


def choose(turn: Turn) -> str:
    root = turn.state
    assert isinstance(root, AniracState)
    search = Search(turn, root)
    likely = search.candidates(root)
    moves = likely + [move for move in turn.legal if move not in likely]
    best, best_value, best_depth = moves[0], 0, 0
    try:
        for depth in range(1, 40):
            values: dict[str, int] = {}
            alpha = -WIN
            for move in moves:
                values[move] = search.value_after(root, move, depth - 1, alpha, WIN)
                if values[move] > alpha:
                    # The last best goes first, so even an unfinished pass can improve on it.
                    alpha = values[move]
                    best, best_value, best_depth = move, alpha, depth
            if abs(alpha) > WIN // 2:
                break
            moves.sort(key=lambda move: (move != best, -values[move]))
            moves = moves[: 3 * WIDTH]
    except OutOfTime:
        pass
    outlook = f"{best_value / PER_DISC:+.2f} discs"
    if abs(best_value) > WIN // 2:
        outlook = "sees a win" if best_value > 0 else "sees a loss"
    turn.info(f"depth {best_depth}, {outlook}")
    return best


if __name__ == "__main__":
    gc.disable()  # The search makes no cycles, and a collection could overrun a move.
    run(choose)
