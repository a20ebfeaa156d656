"""A bot that answers each `game` line, and defects while it gets what the protocol promises."""

import sys

for line in sys.stdin:
    word, *rest = line.split()
    if word == "arena":
        assert rest[0] == "1"
        print("ready skip=legal sync=game", flush=True)
    elif word == "game":
        assert {"seat", "players", "seed", "turns"} <= {pair.split("=")[0] for pair in rest[1:]}
        heard = set()
        print("ready", flush=True)
    elif word == "go":
        assert {"time", "increment", "moves"} <= {pair.split("=")[0] for pair in rest}
        assert "view" in heard and "legal" not in heard
        print("move d", flush=True)
    elif word == "result":
        assert {"played", "points"} <= heard
    elif word == "quit":
        break
    else:
        heard.add(word)
