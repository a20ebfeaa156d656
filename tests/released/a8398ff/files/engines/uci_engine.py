"""A UCI engine that knows no rules. It goes for the scholar's mate, or moves one knight to and fro."""

import sys

PLANS = {
    "attack": ["e2e4 f1c4 d1h5 h5f7".split(), "e7e5 f8c5 d8h4 h4f2".split()],
    "wait": [["b1c3", "c3b1"], ["b8c6", "c6b8"]],
}
options = {"Plan": "wait", "Score": "0"}

for line in sys.stdin:
    word, *rest = line.split()
    if word == "uci":
        print("id name Tiny")
        print("option name Plan type combo default wait var wait var attack")
        print("option name Score type spin default 0 min -1000 max 1000")
        print("uciok")
    elif word == "setoption":
        options[rest[1]] = rest[3]
    elif word == "isready":
        print("readyok")
    elif word == "ucinewgame":
        turn = 0
    elif word == "position":  # White is to move in every position of the books.
        seat = len(rest[rest.index("moves") + 1 :]) % 2 if "moves" in rest else 0
    elif word == "go":
        plan = PLANS[options["Plan"]][seat]
        print(f"info depth 1 score cp {options['Score']}")
        print("bestmove", plan[turn % len(plan)])
        turn += 1
    elif word == "quit":
        break
    sys.stdout.flush()
