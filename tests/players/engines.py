"""These mock engines let a test change any of their answers."""

from textwrap import dedent, indent

_UCI = """\
import random, sys, time
import chess
def say(text):
    print(text, flush=True)
say("Mock 1.0 by nobody\\n")
for line in sys.stdin:
    word, *rest = line.split()
    print("<", line.strip()[:200], file=sys.stderr, flush=True)
{line}
    if word == "uci":
        say("id name Mock")
        say("option name Move Overhead type spin default 10 min 0 max 5000")
        say("option name Threads type spin default 1 min 1 max 8")
        say("option name Clear Hash type button")
        say("option name Ponder type check default false")
        say("option name Style type combo default Solid var Solid var Very Wild")
        say("uciok")
    elif word == "isready":
        say("readyok")
    elif word == "position":
        board = chess.Board(" ".join(rest[1:7]) if rest[0] == "fen" else chess.STARTING_FEN)
        for move in rest[rest.index("moves") + 1 :] if "moves" in rest else ():
            board.push_uci(move)
    elif word == "go":
        move = random.Random(board.fen()).choice(sorted(map(str, board.legal_moves)))
{go}
        say(f"bestmove {{move}}")
    elif word == "quit":
        break
"""

_GTP = """\
import sys
known = "boardsize clear_board komi play genmove list_commands quit".split()
moves = {moves!r}
for line in sys.stdin:
    word, *rest = line.split()
    print("<", line.strip(), file=sys.stderr, flush=True)
    reply = "="
    if word == "clear_board":
        left = list(moves)
    elif word == "genmove":
        reply = left.pop(0) if left else "= PASS"
{line}
    if word == "list_commands" and reply == "=":
        reply = "= " + "\\n".join(known)
    print(reply + "\\n", flush=True)
    if word == "quit":
        break
"""


def uci(space, name, line="", go="", **keys):
    """Write a UCI engine that also runs `line` on every line, and `go` before every move."""
    code = _UCI.format(line=indent(dedent(line), " " * 4), go=indent(dedent(go), " " * 8))
    return {"path": space.write(f"{name}.py", code), "protocol": "uci"} | keys


def gtp(space, name, moves=(), line=""):
    """Write a GTP engine that plays `moves` and then passes, and runs `line` on each line."""
    code = _GTP.format(moves=moves, line=indent(dedent(line), " " * 4))
    return {"path": space.write(f"{name}.py", code), "protocol": "gtp"}
