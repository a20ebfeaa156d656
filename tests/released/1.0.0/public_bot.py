"""A bot that uses every public name of the SDK and of the first two games."""

import sys

from arena.games import anirac, prime_rummy
from arena.sdk import Turn, run


def at_anirac(turn):
    game, state, board = turn.game, turn.state, turn.game.board
    assert isinstance(game, anirac.Anirac) and isinstance(state, anirac.AniracState)
    assert (state.ply, state.last) == (len(turn.history), turn.view["last"])
    assert board.full == 2 ** (board.size**2) - 1 and not state.black & state.white
    own = (state.black, state.white)[turn.seat]
    near = board.spread(board.connected(own & board.edges[turn.seat][0], own))

    def worth(move):
        after = state.copy()
        after.play(move)
        return -after.distance(turn.seat), bool(game.squares_of(move) & near), turn.rng.random()

    return max(turn.legal, key=worth)


def at_prime_rummy(turn):
    game, hand = turn.game, turn.view["hand"].split(",")
    red = sum(prime_rummy.value(card) for card in hand if prime_rummy.is_red(card))
    assert set(hand) <= set(prime_rummy.DECK) and (prime_rummy.totals(hand)[0] or 0) == red
    assert 7 in prime_rummy.PRIMES
    if turn.view["phase"] != "discard":
        assert len(hand) == game.hand_size
        return "take" if game.goes_out_with(hand, turn.view["pile"][-2:]) else "draw"
    for move in turn.legal:
        if game.is_prime(game.weigh(hand) - game.weigh([move[-2:]])):
            return f"out:{move[-2:]}"
    return turn.legal[int(turn.rng.random() * len(turn.legal))]


def at_any_game(turn):
    assert turn.sample().legal_moves() == turn.legal and turn.game.rules
    return turn.legal[(len(turn.history) + turn.memory["moves"]) % len(turn.legal)].lower()


def choose(turn: Turn) -> str:
    turn.memory["moves"] = turn.memory.get("moves", 0) + 1
    assert turn.seat < turn.players and turn.time_left() < turn.time
    turn.info(f"move {turn.memory['moves']}, increment {turn.increment}")
    print("thinking")
    if sys.argv[1:] == ["crash"] and turn.memory["moves"] == 2:
        sys.exit("tired")
    players = {"anirac": at_anirac, "prime-rummy": at_prime_rummy}
    return players.get(turn.game.name, at_any_game)(turn)


run(choose)
