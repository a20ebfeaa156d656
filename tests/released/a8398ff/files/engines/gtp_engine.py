"""A GTP engine that fills a file of its own, and then passes or, if it is `weak`, resigns."""

import sys

COMMANDS = "boardsize clear_board komi play genmove time_settings time_left final_status_list quit"

for line in sys.stdin:
    word, *rest = line.split()
    answer = ""
    if word == "list_commands":
        answer = "\n".join(COMMANDS.split())
    elif word == "clear_board":
        turn = 0
    elif word == "genmove":
        turn += 1
        last = "resign" if "weak" in sys.argv else "pass"
        answer = f"{'C' if rest[0][0].lower() == 'b' else 'D'}{turn}" if turn <= 5 else last
    print(f"= {answer}\n", flush=True)
    if word == "quit":
        break
