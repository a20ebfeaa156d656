# A round-robin of GTP engines. It needs the Debian package gnugo.
# The random bot never agrees that stones are dead, so GNU Go is told to capture them.
name: Go engines
game: go
rules: {size: 9}
protocol: gtp
time: 10s
rounds: 2
bots:
  - name: gnugo 1
    command: gnugo --mode gtp --chinese-rules --positional-superko --capture-all-dead --level 1
  - name: gnugo 8
    command: gnugo --mode gtp --chinese-rules --positional-superko --capture-all-dead --level 8
  - {path: ../bots/random_bot.py, protocol: arena}
