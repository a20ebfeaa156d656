"""A referee in psyleague's convention: `referee_game.py STEPS BOT BOT`.

Two bots add digits for 100 turns. STEPS is how long a loop the referee runs on each turn, which
stands for the work of a real game's rules.
"""

import json
import subprocess
import sys

steps = int(sys.argv[1])
bots = [
    subprocess.Popen(command.split(), stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
    for command in sys.argv[2:]
]
totals = [0] * len(bots)
for turn in range(100):
    sum(range(steps))
    for seat, bot in enumerate(bots):
        assert bot.stdin and bot.stdout
        bot.stdin.write(b"%d\n" % turn)
        totals[seat] += int(bot.stdout.readline())
for bot in bots:
    bot.kill()
    bot.wait()
ranks = [sum(other > total for other in totals) for total in totals]
result = {"ranks": ranks, "errors": [0] * len(bots)}
print(json.dumps({**result, "test_data": {}, "player_data": [{} for _ in bots]}))
