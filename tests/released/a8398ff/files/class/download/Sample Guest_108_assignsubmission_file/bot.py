"""A bot for any game that picks each move by its seed and its turn."""

import sys
from zlib import crc32

for line in sys.stdin:
    word, _, rest = line.strip().partition(" ")
    if word == "arena":
        print("ready", flush=True)
    elif word == "game":
        seed, turn = dict(pair.split("=") for pair in rest.split()[1:])["seed"], 0
    elif word == "legal":
        legal = rest.split()
    elif word == "example":
        legal = [rest]
    elif word == "go":
        turn += 1
        if "tired" in sys.argv and turn == 2:
            sys.exit("too tired to go on")
        print(
            "move", legal[crc32(f"{seed} {turn} guest".encode()) % len(legal)], flush=True
        )
    elif word == "quit":
        break
